"""What must exist before a process serves. Every step can be repeated, and can race with another process."""

import asyncio

from infra.migrations.upgrade import upgrade
from infra.sealing import make_master_key
from relevo.runtime import Runtime


async def prepare(runtime: Runtime) -> None:
    make_master_key(runtime.settings)
    await asyncio.to_thread(upgrade, runtime.settings)
    await asyncio.gather(*(feature.prepare(runtime) for feature in runtime.catalogue.features if feature.prepare))


async def warm(runtime: Runtime) -> None:
    await asyncio.gather(*(feature.warm(runtime) for feature in runtime.catalogue.features if feature.warm))
