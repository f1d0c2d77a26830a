"""The outbox and housekeeping."""

from uuid import uuid4

import pytest
from sqlalchemy import func, select, update
from temporalio.client import WorkflowFailureError
from temporalio.service import RPCError

from api.composition import FEATURES, make_runtime
from api.schedules import keep_schedules
from infra.temporal import Queue
from relevo.feature import Catalogue, Feature
from relevo.outbox.service import request_workflow, sweep
from relevo.outbox.tables import WorkflowRequest
from tests.support.installations import unschedule
from tests.support.processes import free_port


async def request(runtime, admin, id, *, commit=True):
    async with runtime.work() as work:
        await request_workflow(work, admin.organisation_id, "ChatTurn", Queue.CHAT, str(uuid4()), id=id)
        if not commit:
            await work.discard()
    await runtime.settled()


async def swept(runtime):
    """Makes every request due, sweeps, and returns how many are left."""
    async with runtime.work() as work:
        await work.db.execute(update(WorkflowRequest).values(sweep_at=func.now()))
    await sweep(runtime)
    await sweep(runtime)
    async with runtime.work() as work:
        return await work.db.scalar(select(func.count()).select_from(WorkflowRequest))


async def run_id(runtime, id):
    return (await (await runtime.temporal()).get_workflow_handle(str(id)).describe()).run_id


async def test_work_that_is_rolled_back_starts_no_workflow(runtime, admin):
    await request(runtime, admin, id := uuid4(), commit=False)
    assert await swept(runtime) == 0
    with pytest.raises(RPCError, match="not found"):
        await run_id(runtime, id)


async def test_a_request_waits_out_temporals_absence(runtime, settings, admin):
    cut_off = make_runtime(settings.model_copy(update={"temporal_url": f"127.0.0.1:{free_port()}"}))
    await request(cut_off, admin, id := uuid4())
    assert await swept(cut_off) == 1
    await cut_off.close()
    assert await swept(runtime) == 0
    assert await run_id(runtime, id)


async def test_a_workflow_that_has_ended_is_not_started_again_by_a_late_sweep(runtime, admin):
    await request(runtime, admin, id := uuid4())
    first = await run_id(runtime, id)
    await (await runtime.temporal()).get_workflow_handle(str(id)).terminate()
    runtime.dispatched.clear()
    assert await swept(runtime) == 0
    assert await run_id(runtime, id) == first


async def test_housekeeping_runs_every_expiry_to_its_end_even_after_one_fails(runtime, settings, worker):
    batches = [0, 2, 3]

    async def broken(work, now):
        raise RuntimeError

    async def in_batches(work, now):
        return batches.pop()

    client, name = await runtime.temporal(), f"{settings.installation}-housekeeping"
    await keep_schedules(runtime)
    await keep_schedules(runtime)
    action = (await client.get_schedule_handle(name).describe()).schedule.action
    await unschedule(settings)
    removed = await client.execute_workflow(action.workflow, id=name, task_queue=action.task_queue)
    assert removed.keys() == Catalogue(FEATURES).expiries.keys()

    runtime.catalogue = Catalogue([Feature(expiries={"broken": broken, "batches": in_batches})])
    with pytest.raises(WorkflowFailureError) as failure:
        await client.execute_workflow(action.workflow, id=name, task_queue=action.task_queue)
    assert str(failure.value.cause).endswith(": broken")
    assert batches == []
