"""Saves the latest histories of workflows that have none, from a stack on which the tests have just run.

RELEVO_TEST_HOME=HOME python -m tests.replay.record
"""

import asyncio
import json
import os
from pathlib import Path

from api.composition import queue_work
from infra import temporal
from infra.settings import Settings

FOLDER = Path(__file__).parent / "histories"
SHAPES = 4
LONGEST = 70
# These describe the machine that ran it, and play no part in a replay.
DROPPED = {"identity", "stackTrace", "binaryChecksum", "workerVersion", "requestId", "meteringMetadata", "taskId"}


def workflows():
    return [workflow for work in queue_work().values() for workflow in work]


async def record(client, name):
    """Keeps the longest few that took different paths."""
    shapes = {}
    closed = f"WorkflowType = '{name}' AND ExecutionStatus IN ('Completed', 'Failed', 'Canceled')"
    async for execution in client.list_workflows(closed, limit=150):
        if execution.history_length <= LONGEST:
            history = await client.get_workflow_handle(execution.id, run_id=execution.run_id).fetch_history()
            steps = {event.activity_task_scheduled_event_attributes.activity_type.name for event in history.events}
            shapes.setdefault((frozenset(event.event_type for event in history.events), frozenset(steps)), history)
    longest = sorted(shapes.values(), key=lambda history: -len(history.events))[:SHAPES]
    for number, history in enumerate(longest, 1):
        data = json.loads(history.to_json(), object_hook=lambda o: {k: v for k, v in o.items() if k not in DROPPED})
        (FOLDER / f"{name}-{number}.json").write_text(json.dumps(data, separators=(",", ":")) + "\n")


async def main():
    client = await temporal.connect(Settings(_env_file=Path(os.environ["RELEVO_TEST_HOME"]) / "local.env"))
    for workflow in workflows():
        if not list(FOLDER.glob(f"{workflow.__name__}-*")):
            await record(client, workflow.__name__)


if __name__ == "__main__":
    asyncio.run(main())
