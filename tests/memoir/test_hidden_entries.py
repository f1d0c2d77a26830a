"""Nothing that a reader gets differs when entries hidden from them are added or removed.

`READINGS` lists what the reader looks at. Each takes the `Scene` and returns its answers, by a label.
Each seed makes other books. MEMOIR_SEEDS=20 tries twenty.
"""

import json
import os
import random
from dataclasses import dataclass, field
from uuid import UUID

import pytest
from graphql import get_named_type

from infra.embeddings import reranker
from relevo.packs.memoir import entries, periods, revisions
from relevo.packs.memoir.content import Mention
from relevo.packs.memoir.tables import Intimacy, Role
from tests.memoir.analysing import start
from tests.memoir.library import content
from tests.support.client import GraphQLFailure
from tests.test_access import SDL, required, selection

# Hidden entries use the same as visible ones, in other spellings too, and then some of their own.
NAMES, HIDDEN_NAMES = ["Lola", "Lola Pérez", "Marta"], ["LOLA", "lola pérez", "Marta", "Zacarías"]
PLACES, HIDDEN_PLACES = ["Logroño", "Haro", ""], ["LOGROÑO", "Haro", "Zanzíbar"]
DATES, HIDDEN_DATES = ["1996", "1996-07", "1996-07-14", "2001-02-03"], ["1950-01-01", "1996-07-14", "2020"]
WORDS, HIDDEN_WORDS = ["río", "verano", "boda"], ["río", "verano", "zarzamora"]


@dataclass
class Scene:
    library: object
    reader: object
    # Signed in as the reader.
    api: object
    # The reader's role in each, or None where they are no member.
    books: dict
    authors: list
    # Ids of entries and periods that have existed, whoever sees them.
    entry_ids: list = field(default_factory=list)
    period_ids: list = field(default_factory=list)
    report_ids: list = field(default_factory=list)


def sees(role, intimacy):
    """The rule, for an entry that the reader did not write."""
    levels = {None: (), Role.READER: ("circle", "public")}.get(role, ("intimate", "circle", "public"))
    return intimacy in levels


def arguments_of(scene, name, declared):
    """Sets of arguments for a query field. One that takes something new must be taught here."""
    books = list(map(str, scene.books))
    filters = [
        {"person": "Zacarías"},
        {"person": "la bruja"},
        {"person": "lola", "since": "1996-07-01"},
        {"place": "zanzibar"},
        {"intimacy": "PRIVATE"},
        *({"periodId": str(id_)} for id_ in scene.period_ids[::2]),
    ]
    ids = {"MemoirBook": books, "MemoirEntry": scene.entry_ids}.get(get_named_type(declared.type).name, [UUID(int=0)])
    if name.startswith("memoirReport"):
        ids = scene.report_ids
    options = {
        "entryId": list(map(str, scene.entry_ids)),
        "periodId": list(map(str, scene.period_ids)),
        "id": list(map(str, ids)),
        "bookId": books,
        "filter": filters,
        "query": ["río verano boda zarzamora", "zarzamora bruja"],
        "text": ["Zanz", "lo"],
        "first": [2],
    }
    base = {argument: options[argument][0] for argument in required(declared.args)}
    base |= {"limit": 20} if name == "memoirSearch" else {}
    varied = [base | {argument: value} for argument in declared.args for value in options.get(argument, ())]
    return [base, *(one for one in varied if one != base)]


async def graphql_fields(scene):
    answers = {}
    for name, declared in SDL.query_type.fields.items():
        if not name.startswith("memoir"):
            continue
        for variables in arguments_of(scene, name, declared):
            heads = ", ".join(f"${argument}: {declared.args[argument].type}" for argument in variables)
            passed = ", ".join(f"{argument}: ${argument}" for argument in variables)
            call = f"query({heads}) {{ {name}({passed})" if variables else f"{{ {name}"
            try:
                answer = (await scene.api.graphql(f"{call}{selection(declared.type)} }}", **variables))[name]
            except GraphQLFailure as failure:
                assert failure.code == "not_found", (name, variables, failure)
                answer = str(failure)
            # The order of hits is the one thing that may differ.
            in_any_order = name == "memoirSearch" and isinstance(answer, list)
            answers[name, json.dumps(variables)] = sorted(map(json.dumps, answer)) if in_any_order else answer
    return answers


async def exports(scene):
    return {("export", book): (await scene.api.get(f"/memoir/books/{book}/export")).text for book in scene.books}


READINGS = [graphql_fields, exports]


async def read_everything(scene):
    return {label: answer for reading in READINGS for label, answer in (await reading(scene)).items()}


async def make_scene(library, api, chance, reader):
    """A book for each role, with a few entries that the reader sees."""
    authors, books = [await library.person(), await library.person()], {}
    for role in [*Role, None]:
        owner, others = (reader, authors) if role == Role.OWNER else (authors[0], authors[1:])
        coauthors, readers = others + [reader] * (role == Role.COAUTHOR), [reader] * (role == Role.READER)
        books[await library.book(owner, coauthors=coauthors, readers=readers)] = role
    scene = Scene(library, reader, await api.acting_as(reader), books, authors)
    for book, role in books.items():
        if role is None:
            continue
        period = await library.period(authors[0], book, "Juventud", "1990", "1999")
        scene.period_ids.append(period.id)
        for number in range(chance.randint(2, 4)):
            author = chance.choice(authors + [reader] * (role != Role.READER)) if number else authors[0]
            entry = await library.write(
                author,
                book,
                " ".join(chance.sample(WORDS, 2)),
                chance.choice(DATES),
                people=chance.sample(NAMES, 2),
                place=chance.choice(PLACES),
                intimacy=chance.choice([level for level in Intimacy if author is reader or sees(role, level)]),
                period_id=None if number else period.id,
            )
        scene.entry_ids.append(entry.id)
        scene.report_ids.append(await start(library, reader, book))
    return scene


async def add_hidden(scene, chance):
    """Some are written hidden, and one in each book is shared at first and then taken back."""
    library, added = scene.library, []
    for book, role in scene.books.items():
        hiding = [level for level in Intimacy if not sees(role, level)]
        for author in scene.authors:
            secret = await library.period(author, book, f"Secreto {author.id}", "1996", "1996")
            seen_periods = [period.id for period in await library.do(periods.list_periods, author, book)]
            written = [
                content(
                    " ".join(chance.sample(HIDDEN_WORDS, 2)),
                    chance.choice(HIDDEN_DATES),
                    people=chance.sample(HIDDEN_NAMES, 2),
                    place=chance.choice(HIDDEN_PLACES),
                    intimacy=chance.choice(hiding) if number else Intimacy.PUBLIC,
                    period_id=chance.choice([None, *seen_periods]) if number else secret.id,
                ).checked()
                for number in range(chance.randint(2, 6))
            ]
            first, *rest = await library.do(entries.add_entries, author, book, written)
            await library.search(scene.reader, "río")
            alias = [Mention(name="Lola", aliases=("la bruja",))]
            await library.edit(author, first, intimacy=chance.choice(hiding), people=alias)
            added += [(author, entry) for entry in (first, *rest)]
        scene.entry_ids.append(first.id)
        scene.period_ids.append(secret.id)
        scene.report_ids.append(await start(library, author, book))
    return added


async def rename_and_undo(scene):
    """What the reader's own changes report, and leave behind, must not differ either."""
    plans = []
    for book, role in scene.books.items():
        if role == Role.OWNER:
            plans.append(await scene.library.do(revisions.plan_rename, scene.reader, book, NAMES, "Zacarías"))
            await scene.library.do(revisions.revise, scene.reader, plans[-1])
            await scene.library.do(revisions.revise, scene.reader, revisions.backwards(plans[-1]))
    return plans


@pytest.mark.parametrize("seed", range(int(os.environ.get("MEMOIR_SEEDS", "1"))))
async def test_hidden_entries_change_nothing_for_a_reader(library, api, monkeypatch, seed):
    # The reranker only orders what was found, and would take most of the time.
    monkeypatch.setattr(reranker, "MAX_WAITING", 0)
    chance = random.Random(seed)
    # Every other reader is the administrator.
    scene = await make_scene(library, api, chance, await library.person() if seed % 2 else library.admin)
    plans = await rename_and_undo(scene)
    before = await read_everything(scene)
    assert "Lola" in str(before.values())

    hidden = await add_hidden(scene, chance)
    meanwhile = await read_everything(scene)
    assert {label: meanwhile[label] for label in before} == before
    assert not any(word in str(meanwhile.values()) for word in ("arzamora", "Zacarías", "bruja", "Secreto"))

    # The first stays, in the reader's own book, for their rename to pass by.
    for author, entry in hidden[1:]:
        await library.do(entries.delete_entry, author, entry.id)
    assert await read_everything(scene) == meanwhile
    assert await rename_and_undo(scene) == plans
