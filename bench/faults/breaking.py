"""Carries out faults. Those with different targets overlap."""

import asyncio
import signal

from bench.faults.cluster import Cluster, Node
from bench.faults.model import CALLS_HIT, Script
from bench.faults.plan import Fault

# SeaweedFS waits for itself when it is asked to stop, so it is given little time.
_PATIENCE = {"s3": 3}


class Breaker:
    def __init__(self, cluster: Cluster, script: Script, tasks: asyncio.TaskGroup) -> None:
        self._cluster, self._script, self._tasks = cluster, script, tasks
        self._recoveries: dict[str, asyncio.Task[None]] = {}

    async def recovered(self, fault: Fault | None = None) -> None:
        """Waits until the fault's targets, or all, have got over their last one."""
        for name in self._targets(fault) if fault else self._cluster.nodes:
            if name in self._recoveries:
                await asyncio.shield(self._recoveries[name])

    def strike(self, fault: Fault) -> None:
        if fault.target == "model":
            self._script.troubles.extend([fault.verb] * CALLS_HIT)
        for name in self._targets(fault):
            node = self._cluster.nodes[name]
            node.revive()
            self._recoveries[name] = self._tasks.create_task(_suffer(node, fault))

    def _targets(self, fault: Fault) -> list[str]:
        return [name for name in self._cluster.nodes if fault.target in (name, "everything")]


async def _suffer(node: Node, fault: Fault) -> None:
    name = node.program.name
    if fault.verb == "pause" and node.process:
        node.process.send(signal.SIGSTOP)
        await asyncio.sleep(fault.seconds)
        node.process.send(signal.SIGCONT)
        return
    number = signal.SIGINT if name == "postgres" else signal.SIGTERM
    await asyncio.to_thread(node.end, signal.SIGKILL if fault.verb == "kill" else number, _PATIENCE.get(name, 30))
    # After a power cut, Relevo's processes come back before the services that they need.
    is_late = fault.target == "everything" and name in ("postgres", "temporal")
    await asyncio.sleep(fault.seconds + 6 * is_late)
    node.start()
    await node.ready()
