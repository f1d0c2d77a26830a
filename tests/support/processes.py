"""Runs the `relevo` command in real processes."""

import asyncio
import json
import os
import socket
import sys
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE

from tests.support.installations import environment, unschedule

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Finished:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


class Processes:
    def __init__(self, settings, folder):
        self.environment = {**os.environ, **environment(settings), "PYTHONPATH": str(ROOT)}
        self._settings = settings
        self._folder = folder
        self._started = []

    async def start(self, *arguments, **pipes):
        command = [sys.executable, "-m", "api.cli", *map(str, arguments)]
        process = await asyncio.create_subprocess_exec(*command, env=self.environment, cwd=self._folder, **pipes)
        self._started.append(process)
        return process

    async def run(self, *arguments, input=""):
        process = await self.start(*arguments, stdin=PIPE, stdout=PIPE, stderr=PIPE)
        out, err = await process.communicate(input.encode())
        return Finished(process.returncode, out.decode(), err.decode())

    async def kill_all(self):
        for process in self._started:
            if process.returncode is None:
                process.kill()
                await process.wait()
        if self._started:
            await unschedule(self._settings)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]
