"""Tries each service once, and says how to mend those that don't answer."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from sqlalchemy import text

from infra.errors import RelevoError, Unavailable
from infra.temporal import Queue
from relevo.runtime import Runtime

PATIENCE_SECONDS = 4
_NO_WORKER_REMEDY = "Run `relevo up`, or `relevo worker`."


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str
    remedy: str = ""


async def check_services(runtime: Runtime) -> list[Check]:
    """The four stores that every process needs."""
    probes = {
        "postgres": (_postgres, "RELEVO_DATABASE_URL"),
        "temporal": (_temporal, "RELEVO_TEMPORAL_URL"),
        "opensearch": (_opensearch, "RELEVO_OPENSEARCH_URL"),
        "s3": (_s3, "RELEVO_S3_URL and its keys"),
    }
    remedy = "Run `relevo up`. If this service is your own, start it and check {}."
    return await asyncio.gather(
        *(_check(runtime, name, probe, remedy.format(setting)) for name, (probe, setting) in probes.items())
    )


async def diagnose(runtime: Runtime) -> list[Check]:
    services, workers = await asyncio.gather(
        check_services(runtime), _check(runtime, "workers", _workers, _NO_WORKER_REMEDY)
    )
    return [*services, workers]


async def require_worker(runtime: Runtime) -> None:
    """For a command that would otherwise wait for ever."""
    check = await _check(runtime, "workers", _workers, _NO_WORKER_REMEDY)
    if not check.ok:
        raise Unavailable(f"{check.detail} {check.remedy}")


async def _check(runtime: Runtime, name: str, probe: Callable[[Runtime], Awaitable[str]], remedy: str) -> Check:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            return Check(name, True, await probe(runtime))
    except Exception as error:
        # A driver's own message can hold an address or a credential.
        detail = str(error) if isinstance(error, RelevoError) else f"No answer ({type(error).__name__})."
        return Check(name, False, detail, remedy)


async def _postgres(runtime: Runtime) -> str:
    async with runtime.work(atomic=False) as work:
        return f"PostgreSQL {await work.db.scalar(text('SHOW server_version'))}"


async def _temporal(runtime: Runtime) -> str:
    from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest

    namespace = runtime.settings.temporal_namespace
    service = (await runtime.temporal()).workflow_service
    await service.describe_namespace(DescribeNamespaceRequest(namespace=namespace))
    return f"namespace {namespace}"


async def _opensearch(runtime: Runtime) -> str:
    return f"OpenSearch {(await runtime.opensearch.info())['version']['number']}"


async def _s3(runtime: Runtime) -> str:
    await runtime.storage.written("health/")
    return f"bucket {runtime.settings.s3_bucket}"


async def _workers(runtime: Runtime) -> str:
    from temporalio.api.taskqueue.v1 import TaskQueue
    from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest

    service = (await runtime.temporal()).workflow_service
    for queue in Queue:
        request = DescribeTaskQueueRequest(
            namespace=runtime.settings.temporal_namespace,
            task_queue=TaskQueue(name=queue.of(runtime.settings)),
        )
        if not (await service.describe_task_queue(request)).pollers:
            raise Unavailable(f"No worker serves the {queue} queue.")
    return f"serving {', '.join(Queue)}"
