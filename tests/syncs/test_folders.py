import shutil
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import update

from infra.errors import Forbidden, Invalid, NotFound
from relevo.housekeeping import expire
from relevo.identity.tables import Organisation
from relevo.syncs import service
from relevo.syncs.places import Listing
from relevo.syncs.rules import compare
from tests.documents.shelf import markdown
from tests.support.files import pdf


async def test_only_changes_are_loaded_and_removed_files_leave(keeper, folder):
    (folder / "a.md").write_text(markdown("A", "El muelle abre a las seis."))
    (folder / "b.md").write_text(markdown("B-V001", "Treinta días."))
    (folder / "b2.md").write_text(markdown("B-V002", "Catorce días."))
    (folder / "sub/ley.pdf").write_bytes(pdf("El plazo zarzamora es de 45 días."))
    (folder / "foto.jpg").write_bytes(b"\xff")
    sync = await keeper.add(folder)
    assert (sync.loaded, sync.failure, await keeper.library()) == (4, None, ["A", "B-V002", "ley"])

    (folder / "a.md").rename(folder / "sub/a.md")
    (folder / "sub/ley.pdf").write_bytes(pdf("Texto")[:200])
    (folder / "twin.md").write_text(markdown("B-V002", "Otro texto."))
    assert await expire(keeper.runtime, "due syncs", datetime.now(UTC)) == 0
    assert await expire(keeper.runtime, "due syncs", datetime.now(UTC) + timedelta(hours=1)) == 1
    sync = await keeper.ran(sync)
    assert (sync.loaded, sync.retired, await keeper.library()) == (0, 0, ["A", "B-V002", "ley"])
    notes = await keeper.notes(sync)
    assert ("damaged" in notes["sub/ley.pdf"], "same code" in notes["twin.md"]) == (True, True)

    for name in ("sub/ley.pdf", "twin.md", "b2.md"):
        (folder / name).unlink()
    (folder / "sub/a.md").write_text(markdown("C", "El muelle abre a las seis."))
    assert (await keeper.run(sync)).retired == 3
    assert all("zarzamora" not in found.text for found in await keeper.search("zarzamora"))
    await keeper.run(sync)
    assert (await keeper.library(), await keeper.notes(sync)) == (["B-V001", "C"], {})

    await keeper.load(markdown("C-V002", "Subido a mano."))
    assert await keeper.call(service.remove_sync, sync.id, retire=True) == 1
    assert await keeper.library() == ["C-V002"]


async def test_a_folder_that_empties_or_vanishes_retires_nothing(keeper, folder):
    (folder / "a.md").write_text("# Uno\n\nTexto.")
    sync = await keeper.add(folder)
    (folder / "a.md").unlink()
    assert "nothing was retired" in (await keeper.run(sync)).failure["en"]
    shutil.rmtree(folder)
    assert "can't be read" in (await keeper.run(sync)).failure["en"]
    assert await keeper.library() == ["a"]
    with pytest.raises(Invalid, match="can't be read"):
        await keeper.add(folder / "sub")


async def test_a_sync_has_its_owners_rights_and_reaches_only_allowed_folders(keeper, people, folder, tmp_path):
    await keeper.area("rrhh")
    owner = await people.add("docs.manage", "docs.general.read")
    (tmp_path / "outside.md").write_text("Fuera.")
    (folder / "link.md").symlink_to(tmp_path / "outside.md")
    (folder / "tree").symlink_to(folder / "sub")
    (folder / "pay.md").write_text(markdown("PAY", "Prima.", area="rrhh"))
    (folder / "a.md").write_text("Dentro.")
    with pytest.raises(Forbidden, match="outside the folders"):
        await keeper.add(folder, owner)
    async with keeper.runtime.work() as work:
        await work.db.execute(update(Organisation).values(allowed_folders=[str(folder)]))
    sync = await keeper.add(folder, owner)
    assert (await keeper.library(), sorted(await keeper.notes(sync))) == (["a"], ["link.md", "pay.md", "tree"])
    with pytest.raises(NotFound):
        await keeper.call(service.run_sync, sync.id, actor=await people.outsider())

    await people.change(owner, is_active=False)
    (folder / "b.md").write_text("Nuevo.")
    assert "owner can no longer" in (await keeper.run(sync)).failure["en"]
    assert await keeper.library() == ["a"]


async def test_the_commands(processes, worker, folder):
    (folder / "a.md").write_text("Texto.")
    added = (await processes.run("docs", "sync", "add", "shared", "--area", "general", "--json")).json
    assert (added["location"], added["loaded"], added["running"]) == (str(folder), 1, False)
    (folder / "empty.md").touch()
    run = await processes.run("docs", "sync", "run", "shared/")
    assert (run.code, "Failed empty.md: The file has no text" in run.out) == (1, True)
    assert (await processes.run("docs", "sync", "remove", added["id"], "--retire", "--json")).json == {"retired": 1}
    assert (await processes.run("docs", "sync", "list", "--json")).json == []


def test_what_is_under_an_unreadable_folder_is_not_gone():
    known = {"locked/a.md": "1", "locked-not/b.md": "1", "c.md": "1", "c.pdf": "2"}
    listing = Listing({"c.md": "1", "c.pdf": "2"}, {"locked": Invalid("No.")})
    changed, gone = compare(known, listing, list(known))
    assert ([(file.path, file.pdf) for file in changed], gone) == ([("c.md", "c.pdf")], ["locked-not/b.md", "c.pdf"])
