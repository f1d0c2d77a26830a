"""Four services, two APIs and two workers in a throwaway home, each of which can be ended and started again."""

import asyncio
import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from infra.embeddings.reranker import reranker_files
from infra.settings import Settings
from infra.stack.home import Home
from infra.stack.processes import Process, stop
from infra.stack.product import RELEVO
from infra.stack.programs import install
from infra.stack.running import SERVICES
from infra.stack.services.site import LOOPBACK, Site, http_get
from infra.stack.supervisor import Program
from infra.temporal import Queue
from tests.support.installations import environment
from tests.support.processes import ROOT

APIS = ("api-1", "api-2")
WORKERS = ("worker-1", "worker-2")
START_SECONDS = 300


class Node:
    """Nothing restarts it unasked, so an exit of its own is noticed."""

    def __init__(self, program: Program, home: Home) -> None:
        self.program, self._home = program, home
        self.process: Process | None = None
        self.exits: list[str] = []
        self._popen: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        with self._home.log(self.program.name).open("ab") as log:
            self._popen = subprocess.Popen(
                self.program.command,
                cwd=self.program.folder,
                env=self.program.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.process = Process.of(self._popen.pid)

    def end(self, number: int, patience: float = 20) -> None:
        """Whatever is left of it and its descendants after `patience` is killed."""
        if self.process and self._popen:
            stop([replace(self.process, stop_signal=number)], patience)
            self._popen.wait()
        self.process = self._popen = None

    def revive(self) -> None:
        if self._popen and (code := self._popen.poll()) is not None:
            self.exits.append(f"exited with code {code}: {self._home.log_tail(self.program.name, 1)}")
            self.start()

    async def ready(self) -> None:
        async with asyncio.timeout(START_SECONDS):
            while not await asyncio.to_thread(self.program.ready):
                self.revive()
                await asyncio.sleep(0.4)


class Cluster:
    def __init__(self, home: Home, **overrides: Any) -> None:
        self.home = home
        self.nodes: dict[str, Node] = {}
        for name, (_, packages, prepare) in SERVICES.items():
            program, addresses = prepare(Site(name, home, install(Settings(home=home.path), *packages)))
            self.nodes[name] = Node(program, home)
            overrides |= addresses
        self.settings = Settings(home=home.path, cache=home.path / "cache", **overrides)
        # With its folder empty the reranker is done without, which spares each restart the loading of it.
        reranker_files(self.settings).folder.mkdir(parents=True)
        (scratch := home.path / "tmp").mkdir()
        self._environment = os.environ | environment(self.settings) | {"PYTHONPATH": str(ROOT), "TMPDIR": str(scratch)}
        self._temporal_port = home.port("temporal.http")
        self.urls = [self._add_api(name) for name in APIS]
        for name in WORKERS:
            self._add_worker(name)

    def _add_api(self, name: str) -> str:
        port = self.home.port(name)
        url = f"http://{LOOPBACK}:{port}"
        # Any answer will do: /health would also speak for the services.
        serve = [*RELEVO, "serve", "--no-worker", "--port", str(port)]
        self._add(Program(name, serve, lambda: http_get(f"{url}/chat/send")[0] != 0))
        return url

    def _add_worker(self, name: str) -> None:
        queue = list(Queue)[-1].of(self.settings)
        pollers = f"http://{LOOPBACK}:{self._temporal_port}/api/v1/namespaces/default/task-queues/{queue}"

        def polls() -> bool:
            process = self.nodes[name].process
            return process is not None and b'"%d@' % process.pid in http_get(pollers)[1]

        self._add(Program(name, [*RELEVO, "worker"], polls))

    def _add(self, program: Program) -> None:
        program = replace(program, folder=self.home.path, environment=self._environment)
        self.nodes[program.name] = Node(program, self.home)

    def close(self) -> None:
        for name, node in reversed(self.nodes.items()):
            # A killed Postgres would leave its shared memory behind.
            node.end(signal.SIGQUIT if name == "postgres" else signal.SIGKILL)
            for path in node.program.leftovers:
                path.unlink(missing_ok=True)


@contextmanager
def throwaway_cluster(**overrides: Any) -> Iterator[Cluster]:
    """Nothing runs yet. Whatever has been started is ended on leaving."""
    with tempfile.TemporaryDirectory(prefix="relevo-faults-") as folder, (home := Home(Path(folder))).locked():
        cluster = Cluster(home, **overrides)
        try:
            yield cluster
        finally:
            cluster.close()
