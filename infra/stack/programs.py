"""Programs from conda-forge, installed on first use into a cache that every home shares."""

import asyncio
import fcntl
import hashlib
import os
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from infra.errors import Unavailable
from infra.settings import Settings


def progress(message: str) -> None:
    with suppress(OSError):  # The terminal may be gone.
        print(message, file=sys.stderr, flush=True)


def install(settings: Settings, *specs: str) -> Path:
    """The prefix that holds `specs`, such as "nodejs 24.*", with its programs in bin/.

    The first call blocks for as long as the download takes: from async code, call it in a thread.
    """
    name = re.split(r"[^\w-]", specs[0])[0]
    digest = hashlib.sha256("\n".join(sorted(specs)).encode()).hexdigest()[:8]
    prefix = settings.cache / "programs" / f"{name}-{digest}"
    finished = prefix / ".installed"
    if finished.exists():
        return prefix
    # Root installs programs that an unprivileged user then runs.
    umask = os.umask(0o022)
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with prefix.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not finished.exists():
                # A prefix has its own path written into it, so it can't be built elsewhere and renamed.
                shutil.rmtree(prefix, ignore_errors=True)
                asyncio.run(_download(specs, prefix, settings.cache / "packages"))
                os.sync()
                finished.touch()
    except Exception as error:  # rattler's errors have no common base.
        raise Unavailable(
            f"Could not install {name} from conda-forge: {error}. Check the network, and that "
            f"{settings.cache} (RELEVO_CACHE) is writable and has 2 GB free, then try again."
        ) from error
    finally:
        os.umask(umask)
    return prefix


async def _download(specs: tuple[str, ...], prefix: Path, packages: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=packages / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    megabytes = sum(record.size or 0 for record in records) // 10**6
    progress(f"Installing {', '.join(specs)} from conda-forge ({megabytes} MB, only this once)")
    await rattler.install(records, prefix, cache_dir=packages, show_progress=sys.stderr.isatty())
