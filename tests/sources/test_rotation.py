import asyncio
import os
import shutil

import pytest
from sqlalchemy import text

from infra.errors import Forbidden, Unavailable
from infra.sealing import master_key_file, retired_key_files, seal, unseal
from relevo.keys import rotation
from relevo.keys.rotation import rotate_master_key
from relevo.sources.service import close_pools, open_source


@pytest.fixture
def overrides(template, tmp_path):
    """Keys of its own, because every other test shares the template's."""
    shutil.copytree(template.keys, tmp_path / "home/keys")
    return {"home": tmp_path / "home"}


@pytest.fixture
async def vault(runtime):
    """A table that no feature has declared."""
    async with runtime.work() as work:
        await work.db.execute(text('CREATE TABLE "Vault" (name text, content bytea)'))


async def keep(work, name, content=None):
    content = content or seal(work.runtime.settings, name.encode(), name)
    await work.db.execute(text('INSERT INTO "Vault" VALUES (:name, :content)'), {"name": name, "content": content})


async def kept(runtime):
    async with runtime.work() as work:
        return dict((await work.db.execute(text('SELECT * FROM "Vault"'))).all())


def forget_retired_keys(settings):
    for file in retired_key_files(settings):
        file.unlink()


async def test_every_secret_moves_to_the_new_key_and_nothing_else_changes(runtime, admin, postgres, processes, vault):
    settings, lookalike = runtime.settings, b"\x01" + os.urandom(200)
    await postgres.register(runtime, admin)
    async with runtime.work() as work:
        await keep(work, "token")
        await keep(work, "vector", lookalike)
    old_key = master_key_file(settings).read_bytes()

    rotated = (await processes.run("keys", "rotate", "--json")).json

    assert (rotated["secrets"], rotated["is_complete"]) == (3, True)
    assert [file.read_bytes() for file in retired_key_files(settings)] == [old_key]
    assert master_key_file(settings).stat().st_mode & 0o777 == 0o600
    forget_retired_keys(settings)
    close_pools()
    async with runtime.work() as work:
        assert await (await open_source(work, admin, "erp")).tables() == []
        signing = (await work.db.execute(text("SELECT id, sealed_private_pem FROM signing_keys"))).one()
    assert b"PRIVATE KEY" in unseal(settings, signing[1], f"signing key {signing[0]}")
    values = await kept(runtime)
    assert (unseal(settings, values["token"], "token"), values["vector"]) == (b"token", lookalike)


async def test_a_crash_loses_nothing_and_an_open_transaction_is_waited_for(runtime, admin, vault, monkeypatch):
    settings = runtime.settings
    async with runtime.work() as work:
        await keep(work, "before")

    async def crash(*_):
        raise OSError

    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(rotation, "_rewrap", crash)
        await rotate_master_key(runtime, admin)
    assert unseal(settings, (await kept(runtime))["before"], "before") == b"before"

    async with runtime.work() as work:
        await keep(work, "during")
        rotating = asyncio.create_task(rotate_master_key(runtime, admin))
        while len(retired_key_files(settings)) < 2 and not rotating.done():
            await asyncio.sleep(0.01)
    await rotating

    forget_retired_keys(settings)
    assert {unseal(settings, value, name) for name, value in (await kept(runtime)).items()} == {b"before", b"during"}


async def test_only_the_operator_rotates_and_only_with_the_right_key(runtime, admin, people):
    with pytest.raises(Forbidden):
        await rotate_master_key(runtime, await people.outsider())
    master_key_file(runtime.settings).write_bytes(os.urandom(32))
    with pytest.raises(Unavailable, match="master key"):
        await rotate_master_key(runtime, admin)
    assert not retired_key_files(runtime.settings)
