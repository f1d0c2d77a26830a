"""What a client of the memoir's assistant needs besides the chat's own operations."""

from typing import Any
from uuid import UUID

import orjson
import strawberry

from relevo.actions.reading import get_action
from relevo.identity.actor import Actor
from relevo.packs.memoir.assistant import duplicates
from relevo.packs.memoir.assistant.briefing import TURNS_PER_CONVERSATION
from relevo.packs.memoir.assistant.commands import SHORTCUTS
from relevo.packs.memoir.assistant.listing import duplicates_in
from relevo.packs.memoir.assistant.reach import Reach, scope_of
from relevo.packs.memoir.profiles import get_profile
from relevo.packs.memoir.visibility import MEMOIR_USE
from relevo.runtime import Work
from relevo.tools.gate import Call, call_tool
from schema.access import mutation, query
from schema.actions import Action
from schema.copying import copy

MemoirLikeness = strawberry.enum(duplicates.Likeness, name="MemoirLikeness")


@strawberry.type
class MemoirAssistant:
    name: str = strawberry.field(description="Ámbar, or the name that the caller chose.")
    turns_per_conversation: int = strawberry.field(description="From this many turns on, offer a new conversation.")
    shortcuts: list[str] = strawberry.field(description="Search, edit, who and when, in the caller's language.")


@strawberry.type(description="Two names that are likely one person. `name` would be merged into `into`.")
class MemoirDuplicate:
    name: str
    into: str
    likeness: duplicates.Likeness
    entry_count: int = strawberry.field(description="The two names' entries, added up.")


@query(MEMOIR_USE)
async def memoir_assistant(work: Work, actor: Actor) -> MemoirAssistant:
    return MemoirAssistant(
        name=(await get_profile(work, actor)).details.assistant_name,
        turns_per_conversation=TURNS_PER_CONVERSATION,
        shortcuts=[f"/{es if actor.language == 'es' else en}" for es, en in SHORTCUTS],
    )


@query(MEMOIR_USE)
async def memoir_duplicates(work: Work, actor: Actor, book_id: UUID | None = None) -> list[MemoirDuplicate]:
    """Up to 20 that the caller could merge, the most mentioned first."""
    return [copy(MemoirDuplicate, one) for one in await duplicates_in(Reach(work, actor, book_id))]


@mutation(MEMOIR_USE)
async def propose_memoir_merge(work: Work, actor: Actor, name: str, into: str, book_id: UUID | None = None) -> Action:
    """Changes nothing: the action waits for `applyAction`."""
    arguments = orjson.dumps({"persons": [name], "into": into}).decode()
    outcome = await call_tool(work, actor, Call("merge_persons", arguments, "panel", scope=scope_of(book_id)))
    if outcome.error:
        raise outcome.error
    return Action.of(await get_action(work, actor, UUID(outcome.result["id"])), actor)


FIELDS: dict[str, list[Any]] = {"Query": [memoir_assistant, memoir_duplicates], "Mutation": [propose_memoir_merge]}
