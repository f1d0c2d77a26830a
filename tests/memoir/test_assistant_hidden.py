"""No tool's result, error or preview, and nothing that a model is sent, differs when hidden entries come and go.

For a model, neither does it when entries come whose author has not agreed to its provider.
"""

import json
import os
import random
import re

import pytest

from infra.embeddings import reranker
from relevo.actions.reading import list_actions
from relevo.packs.memoir import entries
from relevo.packs.memoir.assistant.declaration import TOOLS
from relevo.packs.memoir.content import Mention
from relevo.packs.memoir.tables import Role
from tests.memoir.chatting import Chat, use
from tests.memoir.test_hidden_entries import add_hidden, make_scene
from tests.support.scripted_model import calls, say


@pytest.fixture
def overrides(model, monkeypatch):
    monkeypatch.setattr(reranker, "MAX_WAITING", 0)
    return {"model": "scripted", "model_url": model.url}


def lookups(entry_ids, period_id):
    return [
        ("search_memories", {"query": "río verano boda zarzamora", "limit": 20}),
        ("search_memories", {"person": "la bruja"}),
        ("search_memories", {"place": "zanzibar"}),
        ("search_memories", {"person": "Lola", "when": "juventud"}),
        ("count_in_period", {"when": "1996"}),
        ("count_in_period", {"period": str(period_id)}),
        ("count_in_period", {"when": "secreto"}),
        *(("list_persons", {"name": name}) for name in ("", "Zacarías")),
        ("list_periods", {}),
        ("list_places", {}),
        ("switch_scope", {"book": "all"}),
        *(("rename_person", {"person": name, "new_name": "Zacarías"}) for name in ("Lola", "la bruja")),
        *(("merge_persons", {"persons": [name], "into": "Lola Pérez"}) for name in ("Lola", "Zacarías")),
        *(("bulk_relocate", {"place": place, "new_place": "Soria"}) for place in ("Haro", "Zanzíbar")),
        ("bulk_relocate", {"when": "1996", "new_place": "Soria"}),
        ("edit_entry", {"find": "zarzamora", "replace": "mora"}),
        ("create_entry", {"text": "zarzamora"}),
        ("create_period", {"name": "Secreto", "since": "1996"}),
        *(
            (tool, {"entry_id": str(id_), **more})
            for id_ in entry_ids
            for tool, more in (
                ("get_entry_full", {}),
                ("compute_age", {}),
                ("edit_entry", {"place": "Soria"}),
                ("attach_entry_to_period", {"period": "Juventud"}),
            )
        ),
    ]


def comparable(tool, result):
    """The order of hits may differ, and so does the id of each new action."""
    if tool == "search_memories" and "results" in result:
        result = result | {"results": sorted(map(json.dumps, result["results"])), "summary": ""}
    return json.dumps(result).replace(result.get("id", "no action"), "")


async def read_tools(scene, asked, provider=None):
    own = next(book for book, role in scene.books.items() if role == Role.OWNER)
    results = []
    for tool, arguments in asked:
        scope = f"book:{own}" if tool.startswith("create") else None
        results.append(comparable(tool, await use(scene.library, scene.reader, tool, scope, provider, **arguments)))
    return results


async def read_cards(scene, count):
    cards = (await scene.library.do(list_actions, scene.reader, None, count, None)).items
    return [card.preview for card in cards]


async def read_prompt(scene, model):
    model.reset()
    model.script(calls(("list_persons", {}), ("count_in_period", {}), ("search_memories", {})), say("Ya."))
    await Chat(scene.api).ask("¿Qué hay?")
    return re.sub(r"call_\d+|time is \d\d:\d\d", "", json.dumps(model.requests))


@pytest.mark.parametrize("seed", range(int(os.environ.get("MEMOIR_SEEDS", "1"))))
async def test_hidden_entries_change_nothing_for_a_tool_or_a_model(library, api, model, worker, seed):
    chance = random.Random(seed)
    scene = await make_scene(library, api, chance, await library.person() if seed % 2 else library.admin)
    await library.born(scene.reader, "1980")
    for person in (scene.reader, scene.authors[0]):
        await library.agree(person, model.url)

    visible = chance.choice(scene.entry_ids)
    prompt = await read_prompt(scene, model)
    hidden = await add_hidden(scene, chance)
    asked = lookups([visible, hidden[0][1].id], scene.period_ids[-1])
    assert {tool for tool, _ in asked} == {tool.name for tool in TOOLS} - {"geocode_place"}
    meanwhile, cards = await read_tools(scene, asked), await read_cards(scene, 100)
    assert await read_prompt(scene, model) == prompt
    assert len(cards) > 2
    for author, entry in hidden:
        await library.do(entries.delete_entry, author, entry.id)
    assert await read_tools(scene, asked) == meanwhile
    assert await read_cards(scene, len(cards)) == cards

    before = await read_tools(scene, asked, model.url)
    unwilling = scene.authors[1]
    for book in scene.books:
        period = await library.period(unwilling, book, "Secreto a voces", "1996", "1996")
        fields = {"place": chance.choice(["Haro", "Zanzíbar"]), "intimacy": "public", "period_id": period.id}
        entry = await library.write(unwilling, book, "río zarzamora", "1996", **fields)
        await library.edit(
            unwilling, entry, people=[Mention(name="Lola", aliases=["la bruja"]), Mention(name="Zacarías")]
        )
    assert await read_tools(scene, asked, model.url) == before
    assert await read_prompt(scene, model) == prompt
