"""An assistant decides a conversation's prompt and tools."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from uuid import UUID

from infra.errors import NotFound
from infra.models.types import Endpoint
from relevo.identity.actor import Actor
from relevo.runtime import Work
from relevo.tools.tool import Source
from relevo.usage.rules import Limits

CHAT_USE = "chat.use"


class Lookup(NamedTuple):
    """A tool call that code chose, and no model."""

    tool: str
    arguments: dict[str, Any]


@dataclass(frozen=True)
class Occasion:
    """The step that is about to be taken."""

    turn_id: UUID
    earlier: Sequence[UUID]
    scope: str | None
    # None in direct mode.
    model: Endpoint | None


@dataclass(frozen=True)
class Confidence:
    """For an assistant that handles what no administrator, and not every provider, may see.

    The audit keeps none of its calls' arguments, its ratings carry no text, and agents get none of its own tools.
    """

    # Names a provider by its URL. Tools are told which one will read their result.
    address: Callable[[str], str]
    # Called before each step. Returns the turns, this one included, whose contents its model may not be sent.
    screen: Callable[[Work, Actor, Occasion], Awaitable[set[UUID]]]
    # Of any turns, those of this assistant whose replies their own person may no longer read.
    closed: Callable[[Work, Sequence[UUID]], Awaitable[set[UUID]]]


@dataclass(frozen=True)
class Assistant:
    name: str
    prompt: str
    tools: tuple[str, ...]
    # What direct mode looks up for a question. `direct.py` says which results it can show.
    direct: Callable[[str], Lookup]
    permission: str = CHAT_USE
    # The first call for a message such as a slash command, with or without a model.
    shortcut: Callable[[str], Lookup | None] = lambda _: None
    # Raises if the person may not talk about this scope.
    check_scope: Callable[[Work, Actor, str], Awaitable[object]] | None = None
    # What this model is told about the person and the scope, after the prompt. It raises Forbidden to pass the
    # model over, and the turn goes on to the next, or to direct mode with that message.
    brief: Callable[[Work, Actor, str | None, Endpoint], Awaitable[str]] | None = None
    # The ids of those sources that the person may read but this model may not be sent.
    unsendable: Callable[[Work, Actor, Endpoint, Sequence[Source]], Awaitable[set[str]]] | None = None
    confidence: Confidence | None = None
    # Markdown that is added to the answer, whoever writes it.
    afterword: Callable[[Work, Actor, Occasion], Awaitable[str]] | None = None
    # For a person whose plan sets none.
    limits: Limits = field(default_factory=Limits)
    # Tokens in one call of the model, where that is less than its window.
    window: int | None = None


GENERAL = Assistant(
    name="general",
    prompt="""You are Relevo, an organisation's assistant. You answer from its documents and data, through your tools.

- Look things up before you answer any question of fact. `search` finds passages. `fetch` returns the whole \
section of one: use it when the passage may have conditions or steps around it.
- For figures and lists from the organisation's databases, call `find_capability`, and then `run_capability` with \
the tool that fits. Take sums and counts from its `totals` and `row_count`: never add up rows yourself. Pass on its \
`notes`, its caveats and its `excel_url`. If no tool fits, say so, and that the person can ask for one.
- State only what the results say. Never guess a figure, a date or a name. If the results don't answer the \
question, say so.
- After each statement, cite the passage or result that it comes from by its id, like this: [#id]. Don't write a list \
of sources: one is added for you.
- For any other sum, difference, share, average or date that no result states, call `calculate`.
- Answer briefly, in Markdown, in the language of the question.""",
    tools=(
        "search",
        "fetch",
        "read_pdf",
        "find_capability",
        "run_capability",
        "calculate",
        "retire_document",
        "send_notice",
    ),
    direct=lambda question: Lookup("search", {"query": question}),
)


def assistants_of(work: Work, actor: Actor) -> list[str]:
    return [name for name, assistant in work.runtime.catalogue.assistants.items() if actor.can(assistant.permission)]


def get_assistant(work: Work, actor: Actor, name: str) -> Assistant:
    if (assistant := work.runtime.catalogue.assistants.get(name)) is None:
        names = ", ".join(assistants_of(work, actor))
        raise NotFound(
            f"There is no such assistant. Choose from: {names}.", es=f"No existe ese asistente. Hay: {names}."
        )
    actor.require(assistant.permission)
    return assistant
