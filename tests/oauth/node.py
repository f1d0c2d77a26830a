"""Runs the packages that package.json pins."""

import asyncio
import functools
import hashlib
import os
import runpy
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path

from infra.settings import Settings
from infra.stack.programs import install

HERE = Path(__file__).parent
# The conformance suite needs Node 22, which is later than the panel's build asks for.
RECENT_NODE = "process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)"


@functools.cache
def environment():
    has_node = runpy.run_path(str(HERE.parents[1] / "web" / "build.py"))["has_node"]
    env = dict(os.environ)
    if not has_node() or subprocess.call(["node", "-e", RECENT_NODE]):
        env["PATH"] = f"{install(Settings(), 'nodejs 24.*') / 'bin'}{os.pathsep}{env['PATH']}"
    stamp = HERE / "node_modules" / ".installed"
    wanted = hashlib.sha256((HERE / "package-lock.json").read_bytes()).hexdigest()
    if not stamp.exists() or stamp.read_text() != wanted:
        subprocess.run(["npm", "ci", "--include=dev", "--ignore-scripts"], cwd=HERE, env=env, check=True)
        stamp.write_text(wanted)
    return env


@asynccontextmanager
async def node(*arguments):
    env, pipe = await asyncio.to_thread(environment), asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec("node", *arguments, cwd=HERE, env=env, stdin=pipe, stdout=pipe)
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
