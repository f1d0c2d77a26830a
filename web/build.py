"""Builds the panel into api/http/static, unless that is up to date.

python web/build.py          build
python web/build.py lint     check types, lint rules and format
"""

import fcntl
import hashlib
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

WEB = Path(__file__).resolve().parent
ROOT = WEB.parent
STATIC = ROOT / "api" / "http" / "static"
OLD_ASSET_SECONDS = 600
# Vite's own requirement.
SUITABLE_NODE = """
const [major, minor] = process.versions.node.split(".").map(Number);
process.exit(major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19) ? 0 : 1);
"""


def has_node() -> bool:
    return bool(shutil.which("npm") and shutil.which("node")) and not subprocess.call(["node", "-e", SUITABLE_NODE])


def _node_path() -> str:
    if has_node():
        return os.environ["PATH"]
    sys.path.insert(0, str(ROOT))
    from infra.settings import Settings

    # Importing its package would need all of Relevo's libraries, which a wheel's build does not have.
    install = runpy.run_path(str(ROOT / "infra" / "stack" / "programs.py"))["install"]
    return f"{install(Settings(), 'nodejs 24.*') / 'bin'}{os.pathsep}{os.environ['PATH']}"


def _run(*command: str | Path) -> str:
    done = subprocess.run(
        command, cwd=WEB, env=os.environ | {"PATH": _node_path()}, stdout=subprocess.PIPE, text=True, check=False
    )
    print(done.stdout, end="", file=sys.stderr)
    if done.returncode:
        raise SystemExit(f"The panel's `{' '.join(map(str, command))}` failed: see above.")
    return done.stdout


def _digest(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in sorted(files):
        digest.update(bytes(file.relative_to(ROOT)) + file.read_bytes())
    return digest.hexdigest()


def _sources() -> Iterator[Path]:
    yield ROOT / "schema" / "schema.graphql"
    for file in (*WEB.iterdir(), *(WEB / "scripts").iterdir(), *(WEB / "src").rglob("*")):
        if file.is_file() and not file.name.endswith(".gen.ts"):
            yield file


def _holds(stamp: Path, digest: str) -> bool:
    return stamp.exists() and stamp.read_text().partition("\n")[0] == digest


@contextmanager
def _alone() -> Iterator[None]:
    with (WEB / ".npmrc").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _install_libraries() -> None:
    stamp, wanted = WEB / "node_modules" / ".installed", _digest([WEB / "package-lock.json"])
    if not _holds(stamp, wanted):
        print("Installing the panel's libraries into web/node_modules", file=sys.stderr)
        # An existing folder is updated in place, because something may be running from it.
        _run("npm", "install" if stamp.parent.exists() else "ci", "--include=dev", "--ignore-scripts", "--no-save")
        stamp.write_text(wanted)


def build_into(folder: Path, *options: str) -> str:
    """Returns what the build warned of."""
    _install_libraries()
    return _run("node", "scripts/build.js", folder, *options)


def refresh() -> str:
    """Brings the checkout's panel up to date, and returns why any feature had to be left out of it."""
    with _alone():
        stamp, wanted = STATIC / "built", _digest(_sources())
        if not _holds(stamp, wanted) or not (WEB / "node_modules").exists():
            print("Building the panel", file=sys.stderr)
            (STATIC / "assets").mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=STATIC) as folder:
                warnings = build_into(Path(folder), "--partial")
                _publish(Path(folder))
            stamp.write_text(f"{wanted}\n{warnings}")
        return stamp.read_text().partition("\n")[2]


def _publish(built: Path) -> None:
    """The page changes last, and old assets stay a while, so that an open tab never meets half a build."""
    fresh = [asset.replace(STATIC / "assets" / asset.name) for asset in (built / "assets").iterdir()]
    page = STATIC / "index.html"
    expired = (page.stat().st_mtime if page.exists() else time.time()) - OLD_ASSET_SECONDS
    (built / "index.html").replace(page)
    for asset in set((STATIC / "assets").iterdir()) - set(fresh):
        if asset.stat().st_mtime < expired:
            asset.unlink()


def lint() -> None:
    with _alone():
        _install_libraries()
    _run("npm", "run", "--silent", "lint")


if __name__ == "__main__":
    lint() if sys.argv[1:] == ["lint"] else refresh()
