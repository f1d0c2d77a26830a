"""A change that fails here would strand workflows that are in flight during an upgrade. Use `workflow.patched`."""

import pytest
from temporalio.client import WorkflowHistory
from temporalio.worker import Replayer

from tests.replay.record import FOLDER, workflows


@pytest.mark.parametrize("workflow", workflows())
async def test_recorded_histories_replay(workflow):
    files = sorted(FOLDER.glob(f"{workflow.__name__}-*.json"))
    assert files, "Record one: see tests/replay/record.py"
    for file in files:
        await Replayer(workflows=workflows()).replay_workflow(WorkflowHistory.from_json(file.stem, file.read_text()))
