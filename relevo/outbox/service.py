"""Asking for a workflow, starting it after the commit, and sweeping up the starts that were missed."""

import asyncio
import logging
from contextlib import suppress
from datetime import timedelta
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import any_, bindparam, delete, func, insert, select, update

from infra.errors import Unavailable
from infra.telemetry.traces import continuing, traceparent
from infra.temporal import Queue, Subject
from relevo.outbox.tables import WorkflowRequest
from relevo.runtime import Runtime, Work

# How long a dead worker can hold a workflow between two activities.
WORKFLOW_TASK_TIMEOUT = timedelta(seconds=5)
SWEEP_BATCH = 100

log = logging.getLogger(__name__)

_REQUEST = insert(WorkflowRequest.__table__)  # type: ignore[arg-type]
_FORGET = delete(WorkflowRequest).where(WorkflowRequest.id == any_(bindparam("ids")))
_MISSED = (
    update(WorkflowRequest)
    .where(
        WorkflowRequest.id.in_(
            select(WorkflowRequest.id)
            .where(WorkflowRequest.sweep_at <= func.now())
            .order_by(WorkflowRequest.sweep_at)
            .limit(SWEEP_BATCH)
            .with_for_update(skip_locked=True)
        )
    )
    .values(sweep_at=func.now() + timedelta(seconds=3))
    .returning(
        WorkflowRequest.id,
        WorkflowRequest.workflow,
        WorkflowRequest.queue,
        WorkflowRequest.subject,
        WorkflowRequest.trace,
    )
)


async def request_workflow(
    work: Work, organisation_id: int, workflow: str, queue: Queue, subject: str, *, id: UUID | None = None
) -> UUID:
    """If this unit of work commits, `workflow` runs once with `Subject(subject)`, under the returned id."""
    request: dict[str, Any] = {
        "id": id or uuid4(),
        "workflow": workflow,
        "queue": queue.value,
        "subject": subject,
        "trace": traceparent(),
    }
    await work.db.execute(_REQUEST, {**request, "organisation_id": organisation_id})
    work.after_commit.append(lambda: _start(work.runtime, **request))
    return UUID(str(request["id"]))


async def sweep(runtime: Runtime) -> None:
    """Deletes the requests that this process has started, in one go, and starts those that nobody did."""
    started, runtime.dispatched = runtime.dispatched, []
    async with runtime.work(atomic=False) as work:
        if started:
            await work.db.execute(_FORGET, {"ids": started}, execution_options={"synchronize_session": False})
        missed = (await work.db.execute(_MISSED)).mappings().all()
    await asyncio.gather(*(_start(runtime, **request) for request in missed))


async def keep_sweeping(runtime: Runtime) -> None:
    while True:
        with suppress(Unavailable):
            await sweep(runtime)
        await asyncio.sleep(1)


async def backlog(work: Work) -> int:
    """It includes those that were started since the last sweep."""
    return await work.db.scalar(select(func.count()).select_from(WorkflowRequest)) or 0


async def is_lost(work: Work, workflow_id: UUID) -> bool:
    """Whether a workflow is neither waiting here to be started nor running in Temporal."""
    from temporalio.client import WorkflowExecutionStatus
    from temporalio.service import RPCError, RPCStatusCode

    if await work.db.get(WorkflowRequest, workflow_id):
        return False
    try:
        described = await (await work.runtime.temporal()).get_workflow_handle(str(workflow_id)).describe()
    except RPCError as error:
        return error.status == RPCStatusCode.NOT_FOUND
    return described.status != WorkflowExecutionStatus.RUNNING


async def _start(runtime: Runtime, *, id: UUID, workflow: str, queue: str, subject: str, trace: str | None) -> None:
    from temporalio.common import WorkflowIDReusePolicy
    from temporalio.exceptions import WorkflowAlreadyStartedError
    from temporalio.service import RPCError

    try:
        with suppress(WorkflowAlreadyStartedError), continuing(trace):
            await (await runtime.temporal()).start_workflow(
                workflow,
                Subject(subject),
                id=str(id),
                task_queue=Queue(queue).of(runtime.settings),
                id_reuse_policy=WorkflowIDReusePolicy.REJECT_DUPLICATE,
                task_timeout=WORKFLOW_TASK_TIMEOUT,
                request_eager_start=True,
                rpc_timeout=timedelta(seconds=10),
            )
    except (RPCError, Unavailable):
        log.warning("Temporal did not take workflow %s; the sweep will try again", id)
    else:
        log.info("Started %s as workflow %s", workflow, id)
        runtime.dispatched.append(id)
