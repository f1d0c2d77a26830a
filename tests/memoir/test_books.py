from datetime import date

import pytest
from sqlalchemy import select

from infra.errors import Conflict, Forbidden, NotFound
from relevo.audit.tables import AuditEntry
from relevo.packs.memoir import books, entries, members, names, periods, revisions, timeline
from relevo.packs.memoir.content import Content, Mention
from relevo.packs.memoir.tables import Entry, Intimacy, Role
from relevo.packs.memoir.timeline import Filter


async def seen(library, actor, book=None, **filters):
    """Postgres and the index must agree."""
    page = await library.do(timeline.list_entries, actor, book, Filter(**filters))
    texts = {entry.text for entry in page.items}
    assert set(await library.search(actor, "nota", book, **filters)) == texts
    return {text.removeprefix("nota ") for text in texts}


async def everything(runtime):
    async with runtime.work() as work:
        return {entry.id: Content.of(entry) for entry in await work.db.scalars(select(Entry))}


async def test_who_sees_what_as_members_come_and_go(library, runtime):
    ana, bea, carlos = [await library.person() for _ in range(3)]
    book = await library.book(ana, "Zarzamora", coauthors=[bea])
    summer = await library.period(ana, book, "Verano")
    written = {
        (name, level): await library.write(author, book, f"nota {name} {level}", intimacy=level, period_id=summer.id)
        for name, author in (("ana", ana), ("bea", bea))
        for level in Intimacy
    }
    shared = {f"{name} {level}" for name, level in written if level != "private"}
    assert await seen(library, ana) == shared | {"ana private"}
    assert await seen(library, bea) == shared | {"bea private"}
    assert await seen(library, library.admin) == set()
    with pytest.raises(NotFound):
        await library.do(books.get_book, library.admin, book)

    await library.do(members.invite, ana, book, f" {carlos.email.upper()}", Role.READER)
    assert await seen(library, carlos) == set()
    assert [one.title for one in await library.do(members.list_invitations, carlos)] == ["Zarzamora"]
    await library.do(members.answer_invitation, carlos, book, accept=True)
    assert await seen(library, carlos) == {"ana circle", "ana public", "bea circle", "bea public"}
    with pytest.raises(Forbidden):
        await library.write(carlos, book, "nota")

    await library.edit(ana, written["ana", "circle"], intimacy=Intimacy.PRIVATE)
    await library.do(entries.delete_entry, bea, written["bea", "public"].id)
    assert await seen(library, carlos) == {"ana public", "bea circle"}
    with pytest.raises(Conflict, match="changed since"):
        await library.edit(ana, written["ana", "circle"], version=1, text="otra")
    for change in ({"text": "otra"}, {"intimacy": Intimacy.PUBLIC}):
        with pytest.raises(Forbidden):
            await library.edit(ana, written["bea", "intimate"], **change)

    await library.do(members.set_role, ana, book, bea.id, Role.READER)
    assert await seen(library, bea) == {"ana public", "bea private", "bea intimate", "bea circle"}
    with pytest.raises(Conflict, match="needs its owner"):
        await library.do(members.remove_member, ana, book, ana.id)
    await library.do(members.remove_member, ana, book, bea.id)
    (hers,) = await library.do(books.list_books, bea)
    (her_summer,) = await library.do(periods.list_periods, bea)
    assert (hers.title, hers.role, her_summer.name) == ("Zarzamora", Role.OWNER, "Verano")
    assert await seen(library, bea, period_id=her_summer.id) == {"bea private", "bea intimate", "bea circle"}
    assert await seen(library, carlos) == {"ana public"}

    await library.do(members.set_role, ana, book, carlos.id, Role.OWNER)
    await library.write(carlos, book, "nota carlos", period_id=summer.id)
    await library.do(members.delete_book, carlos, book)
    assert await library.do(books.list_books, carlos) == []
    assert await seen(library, ana) == {f"ana {level}" for level in Intimacy}
    async with runtime.work() as work:
        assert "arzamora" not in repr((await work.db.execute(select(AuditEntry.__table__))).all())


async def test_filters_and_tidying_up_with_an_exact_undo(library, runtime):
    ana, bea = await library.person(), await library.person()
    book = await library.book(ana, coauthors=[bea])
    school = await library.period(ana, book, "Instituto", "1994", "1996-06")
    circle = {"intimacy": Intimacy.CIRCLE}
    day = await library.write(ana, book, "nota día", people=["Lola"], place="Logroño, La Rioja", **circle)
    await library.write(ana, book, "nota mes", "1996-06", people=["lola", "Lola Pérez"], place="Logroño")
    await library.write(ana, book, "nota año", "1996", people=["Lola Pérez"])
    await library.write(bea, book, "nota después", "2001", people=["Lola"], period_id=None, **circle)
    await library.edit(ana, day, period_id=school.id)
    hidden = await library.write(bea, book, "nota oculta", "2002", people=["Lola"], period_id=school.id)
    await library.edit(bea, hidden, people=[Mention(name="Lola", aliases=("la bruja",))])

    july = {"since": date(1996, 7, 1), "until": date(1996, 7, 31)}
    assert await seen(library, ana, **july) == {"día", "año"}
    assert await library.do(timeline.count_entries, ana, book, Filter(**july)) == timeline.Count(2, uncertain=1)
    assert await library.do(timeline.count_by_year, ana, book, Filter()) == {1996: 3, 2001: 1}
    assert await seen(library, ana, place="logrono") == {"día", "mes"}
    assert await seen(library, ana, place="logrono", whole_place=True) == {"mes"}
    assert await seen(library, ana, period_id=school.id) == {"día", "mes", "año"}
    assert await seen(library, ana, person="PEREZ") == {"mes", "año"}
    assert await seen(library, ana, person="la bruja") == set()

    before = await everything(runtime)
    with pytest.raises(Conflict, match="merge them"):
        await library.do(revisions.plan_new_name, ana, book, "Lola", "lola perez", keep_alias=True)
    assert await library.do(revisions.plan_new_name, ana, book, "Lola", "LOLA", keep_alias=False)
    merge = await library.do(revisions.plan_rename, ana, book, ["Lola"], "Lola Pérez")
    await library.do(revisions.revise, ana, merge)
    (lola,) = await library.do(names.list_people, ana, book)
    assert (lola.name, [alias.lower() for alias in lola.aliases], lola.entry_count) == ("Lola Pérez", ["lola"], 4)
    assert await seen(library, ana, person="Lola") == {"día", "mes", "año", "después"}
    assert (await everything(runtime))[hidden.id] == before[hidden.id]
    await library.do(revisions.revise, ana, revisions.backwards(merge))
    assert await everything(runtime) == before

    move = await library.do(revisions.plan_relabel, ana, book, Filter(place="Logroño"), place="Haro")
    await library.do(revisions.revise, ana, move)
    assert await seen(library, ana, place="haro") == {"día", "mes"}
    await library.edit(ana, day, place="Nájera")
    with pytest.raises(Conflict):
        await library.do(revisions.revise, ana, revisions.backwards(move))
    assert await seen(library, ana, place="haro") == {"mes"}

    await library.do(periods.delete_period, ana, school.id)
    assert await library.do(periods.list_periods, ana, book) == []
    (kept,) = await library.do(periods.list_periods, bea, book)
    assert (kept.name, (await everything(runtime))[hidden.id].period_id) == ("Instituto", kept.id)
