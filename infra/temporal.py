"""Temporal: the connection, the task queues and what a workflow is started with."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from infra.errors import Unavailable
from infra.settings import Settings
from infra.telemetry.traces import temporal_interceptors

if TYPE_CHECKING:
    from temporalio.client import Client
    from temporalio.service import TLSConfig


class Queue(StrEnum):
    """Each has its own slots on a worker, so bulk work can't take those of a chat turn."""

    CHAT = "chat"
    INGESTION = "ingestion"
    BACKGROUND = "background"
    AGENTS = "agents"

    def of(self, settings: Settings) -> str:
        return f"{settings.installation}-{self}"


@dataclass(frozen=True)
class Subject:
    """The id of the row that a workflow works on. People's text never enters Temporal's history."""

    id: str


async def connect(settings: Settings) -> "Client":
    from temporalio.client import Client

    if settings.temporal_url is None:
        raise Unavailable("Temporal has no address. Run `relevo up`, or set RELEVO_TEMPORAL_URL.")
    try:
        return await Client.connect(
            settings.temporal_url,
            namespace=settings.temporal_namespace,
            api_key=settings.temporal_api_key.get_secret_value() if settings.temporal_api_key else None,
            tls=_tls(settings),
            interceptors=temporal_interceptors(),
        )
    except RuntimeError as error:
        raise Unavailable(
            "Temporal is not answering. `relevo doctor` says how to mend it.",
            es="Temporal no responde. `relevo doctor` indica cómo arreglarlo.",
        ) from error


def _tls(settings: Settings) -> "TLSConfig | bool":
    from temporalio.service import TLSConfig

    authority, own = (
        file.read_bytes() if file else None for file in (settings.temporal_ca_file, settings.temporal_client_file)
    )
    if authority or own:
        return TLSConfig(server_root_ca_cert=authority, client_cert=own, client_private_key=own)
    return settings.temporal_tls or settings.temporal_api_key is not None


async def is_served(client: "Client", task_queue: str) -> bool:
    from temporalio.api.taskqueue.v1 import TaskQueue
    from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest
    from temporalio.service import RPCError

    request = DescribeTaskQueueRequest(namespace=client.namespace, task_queue=TaskQueue(name=task_queue))
    try:
        pollers = (await client.workflow_service.describe_task_queue(request)).pollers
    except RPCError:
        return False
    # A live worker polls at least once a minute, and Temporal lists a dead one for five.
    return any(time.time() - poller.last_access_time.seconds < 75 for poller in pollers)


async def terminate(client: "Client", workflow_ids: Iterable[str]) -> None:
    """One that has ended, or never began, is no error."""
    from temporalio.service import RPCError, RPCStatusCode

    for id_ in workflow_ids:
        try:
            await client.get_workflow_handle(id_).terminate()
        except RPCError as error:
            if error.status != RPCStatusCode.NOT_FOUND:
                raise Unavailable("Temporal is not answering.", es="Temporal no responde.") from error
