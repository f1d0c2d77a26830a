import shutil
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from uuid import uuid4
from zipfile import ZipFile

import pytest
from sqlalchemy import text

from api.composition import make_runtime
from api.startup import prepare
from api.worker import running
from infra.embeddings.embedder import Embedder
from infra.errors import Conflict, Invalid, Unavailable
from infra.migrations.upgrade import migrate
from infra.sealing import make_master_key, master_key_file, seal, unseal
from infra.temporal import Queue
from relevo.agents.definition import read_definition
from relevo.agents.service import store
from relevo.backup import postgres
from relevo.backup.archive import FORMAT, MANIFEST, Versions, reading_backup, writing_backup
from relevo.backup.keys import find_keys
from relevo.backup.restoring import restore
from relevo.backup.saving import back_up
from relevo.chat.tables import Conversation, Turn
from relevo.demo.database import load_demo_database
from relevo.identity.organisations import found_installation
from relevo.identity.sign_in import sign_in
from relevo.notices.tables import Delivery, Notice
from relevo.providers.service import key_purpose
from relevo.providers.tables import Provider
from relevo.schedules import schedule_id
from relevo.sources.service import open_source
from tests.backup.contents import indexed, objects_of, rows_of
from tests.documents.shelf import Shelf, markdown
from tests.memoir.library import Library
from tests.support import installations
from tests.support.people import ADMIN_EMAIL, PASSWORD, People
from tests.support.processes import Processes
from tests.support.sql import drop_local_demo

# What a restore changes on purpose: the index's generation, work in flight, and the wrapping of secrets.
RENEWED = {"documents", "corpus_passages", "turns", "conversations", "notice_deliveries"}
RENEWED |= {"signing_keys", "sources", "providers"}
ADDED_TO = {"outbox", "audit_entries", "document_jobs", "turn_events"}


@asynccontextmanager
async def another(services, home):
    """An installation with an empty database and no keys."""
    async with installations.temporary(services, home=home) as settings:
        runtime = make_runtime(settings)
        try:
            yield runtime
        finally:
            await runtime.close()
            drop_local_demo(settings)
            await installations.unschedule(settings)


async def restored(runtime, file, key=None, **options):
    with reading_backup(file) as (archive, manifest):
        return await restore(runtime, archive, manifest, find_keys(runtime.settings, archive, manifest, key), **options)


async def sales(runtime, admin):
    async with runtime.work() as work:
        reader = await open_source(work, admin, "demo")
    query = "SELECT count(*), sum(total), max(ordered_at) FROM orders"
    return await reader.read(lambda session: session.rows(query, 1).rows)


async def add_provider(runtime, admin):
    id = uuid4()
    sealed = seal(runtime.settings, b"sk-zarzamora", key_purpose(id))
    own = {"organisation_id": admin.organisation_id, "by_operator": True}
    async with runtime.work() as work:
        work.db.add(Provider(id=id, name="p", profile="generic", url="http://127.0.0.1:9", sealed_key=sealed, **own))
    return id


async def provider_key(runtime, id):
    async with runtime.work() as work:
        return unseal(runtime.settings, (await work.db.get_one(Provider, id)).sealed_key, key_purpose(id))


async def leave_in_flight(runtime, admin):
    """A turn, a mail that is on its way, one that went, and one that ended after the backup."""
    own = {"organisation_id": admin.organisation_id, "person_id": admin.id}
    async with runtime.work() as work:
        conversation = Conversation(id=uuid4(), assistant="general", title="t", words="", **own)
        notice = Notice(id=uuid4(), key="k", subject="s", body="b", in_inbox=True, **own)
        work.db.add_all([conversation, notice])
        await work.db.flush()
        turn = Turn(id=uuid4(), conversation_id=conversation.id, position=1, channel="panel", question="q", **own)
        ended = await work.db.scalar(text("SELECT batch_id FROM document_jobs WHERE status = 'done'"))
        mails = {
            name: Delivery(
                id=uuid4(),
                organisation_id=admin.organisation_id,
                notice_id=notice.id,
                channel="mail",
                status=status,
                workflow_id=workflow,
            )
            for name, status, workflow in [
                ("due", "pending", uuid4()),
                ("sent", "sent", uuid4()),
                ("ended", "pending", ended),
            ]
        }
        work.db.add_all([turn, *mails.values()])
    return {str(mail.id): name for name, mail in mails.items()}


async def test_a_restored_installation_is_the_same(
    runtime, services, admin, shelf, library, company, local_demo, tmp_path, monkeypatch
):
    file, admin = tmp_path / "backup", company.admin
    provider = await add_provider(runtime, admin)
    async with runtime.work() as work:
        await load_demo_database(work, admin)
    ana = await company.employee("Ana\t\\N Ruiz\n")
    await company.clock(ana, (datetime.now(UTC), "in"))
    await library.write(admin, await library.book(admin), "El verano de las zarzamoras.")
    await shelf.submit(markdown("FRIO", "El pescado viaja a dos grados."))
    await runtime.settled()
    workflows = [(await runtime.temporal()).get_workflow_handle(str(id)) for id in runtime.dispatched]
    async with running(runtime, [Queue.INGESTION], drain=0):
        for workflow in workflows:
            await workflow.result()
    queued = await shelf.submit(markdown("COLA", "Las carretillas se cargan de noche."))
    mails = await leave_in_flight(runtime, admin)
    daily = read_definition({"name": "diario", "instruction": "Busca.", "tools": ["search"], "schedule": "0 8 * * *"})
    agent = await library.do(store, admin, daily, [])
    await runtime.storage.put("exports/large/0", bytes(range(256)) * 12_000)
    answer = await sales(runtime, admin)

    saved = await back_up(runtime, file)
    rows, objects = await rows_of(runtime), await objects_of(runtime)
    assert file.stat().st_mode & 0o777 == 0o600 and saved.objects == len(objects)
    with ZipFile(file) as archive:
        key = master_key_file(runtime.settings).read_bytes()
        assert not any(key in archive.read(name) for name in archive.namelist())

    async with another(services, tmp_path / "new") as new:
        # As `up` leaves it, with a key of its own.
        await prepare(new)
        async with new.work() as work:
            await found_installation(work, email="new@example.com", name="Admin", password=PASSWORD)
        with monkeypatch.context() as patch:
            patch.delattr(Embedder, "embed_passages")
            done = await restored(new, file)
        assert (done.key_found, done.secrets_to_enter) == (True, {})

        now = await rows_of(new)
        assert [name for name in rows if now[name] != rows[name] and name not in RENEWED | ADDED_TO] == []
        assert [name for name in RENEWED if len(now[name]) != len(rows[name])] == []
        assert await objects_of(new) == objects
        assert await indexed(new) == await indexed(runtime) == 2
        assert await Shelf(new, admin).codes("cold fish") == ["FRIO"]
        assert await Library(new, None, admin).search(admin, "zarzamoras") == ["El verano de las zarzamoras."]
        assert await provider_key(new, provider) == b"sk-zarzamora"
        drop_local_demo(runtime.settings)
        assert await sales(new, admin) == answer
        async with new.work() as work:
            assert await sign_in(work, ADMIN_EMAIL, PASSWORD)
        assert (await People(new, admin).outsider()).id > ana.actor.id

        for installation in (runtime, new):
            name = schedule_id(installation, f"agent-{agent.id}")
            schedule = (await installation.temporal()).get_schedule_handle(name)
            assert (await schedule.describe()).info.next_action_times
            await schedule.delete()

        assert [turn["status"] for turn in now["turns"]] == ["failed"]
        assert {mails[one["id"]]: one["status"] for one in now["notice_deliveries"]} == {
            "due": "pending",
            "sent": "sent",
            "ended": "failed",
        }
        assert [mails[one["subject"]] for one in now["outbox"] if one["workflow"] == "DeliverNotice"] == ["due"]
        async with running(new, [Queue.INGESTION], drain=0):
            assert [job.status for job in await Shelf(new, admin).ended([queued.job_id])] == ["done"]

        # Now it has data of its own, which a restore keeps unless it is told otherwise and succeeds.
        await Shelf(new, admin).submit(markdown("NUEVO", "Posterior a la copia."))
        await new.storage.delete("exports/large/0")
        own, own_objects = await rows_of(new), await objects_of(new)
        with pytest.raises(Conflict, match="--replace"):
            await restored(new, file)
        with monkeypatch.context() as patch:
            patch.delattr("relevo.backup.resuming.drop_indexes")
            with pytest.raises(AttributeError):
                await restored(new, file, replace=True)
        assert (await rows_of(new), await objects_of(new)) == (own, own_objects)
        await restored(new, file, replace=True)
        assert await objects_of(new) == objects
        assert (await rows_of(new))["people"] == rows["people"]
        with pytest.raises(Exception, match="append-only"):
            async with new.work() as work:
                await work.db.execute(text("DELETE FROM timeclock_clockings"))


async def test_an_earlier_releases_backup_is_restored_without_its_key(services, tmp_path):
    file = tmp_path / "backup"
    async with another(services, tmp_path / "old") as old, another(services, tmp_path / "new") as new:
        async with postgres.transaction(old.settings) as db:
            await db.run_sync(migrate, "0016")
        make_master_key(old.settings)
        async with old.work() as work:
            admin = await found_installation(work, email=ADMIN_EMAIL, name="Admin", password=PASSWORD)
        provider = await add_provider(old, admin)
        assert (await back_up(old, file)).migration == "0016"
        await back_up(old, tmp_path / "with key", with_key=True)
        key = old.settings.keys.rename(tmp_path / "safe") / "master.key"
        with reading_backup(tmp_path / "with key") as opened:
            assert find_keys(new.settings, *opened, None)[0] == key.read_bytes()

        (tmp_path / "wrong.key").write_bytes(b"k" * 32)
        for given, fault in (("wrong.key", "not this backup's key"), ("missing.key", "no key that can be read")):
            with pytest.raises(Invalid, match=fault):
                await restored(new, file, tmp_path / given)
        assert not new.settings.home.exists()

        done = (await Processes(new.settings, tmp_path).run("restore", file, "--json")).json
        assert (done["key_found"], done["secrets_to_enter"]) == (False, {"providers": 1})
        async with new.work() as work:
            assert await sign_in(work, ADMIN_EMAIL, PASSWORD)
        with pytest.raises(Unavailable, match="enter this secret again"):
            await provider_key(new, provider)
        with pytest.raises(Conflict, match="--key"):
            await restored(new, file, replace=True)
        shutil.copy(key, new.settings.keys / "master-retired-restored.key")
        assert await provider_key(new, provider) == b"sk-zarzamora"


def write(file, format=FORMAT, migration="0001"):
    with writing_backup(file) as archive:
        archive.writestr(MANIFEST, Versions(format=format, migration=migration).model_dump_json())


def refusal(file):
    with pytest.raises(Invalid) as caught, reading_backup(file):
        pass
    return str(caught.value)


def test_a_damaged_file_or_a_later_releases_is_refused(tmp_path):
    file = tmp_path / "backup"
    assert "can't be read" in refusal(file)
    for versions in ({"format": FORMAT + 1}, {"migration": "9999"}):
        write(file, **versions)
        assert "A later release" in refusal(file)
    whole = file.read_bytes()
    for at in range(len(whole)):
        file.write_bytes(whole[:at])
        assert "cut short" in refusal(file)
        file.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        assert "Copy it again" in refusal(file)


def test_a_backup_replaces_only_a_backup_and_only_when_it_is_whole(tmp_path):
    file, other = tmp_path / "backup", tmp_path / "thesis.txt"
    write(file)
    whole = file.read_bytes()
    with pytest.raises(Unavailable), writing_backup(file):
        raise Unavailable("The store went away.")
    other.write_text("mine")
    for path in (other, tmp_path, tmp_path / "no" / "folder"):
        with pytest.raises(Invalid):
            write(path)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"backup": whole, "thesis.txt": b"mine"}
