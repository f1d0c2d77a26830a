"""Tries each service once, and says how to mend those that don't answer."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial

from sqlalchemy import text

from infra.errors import Language, RelevoError, Unavailable
from infra.mail import check_mail
from infra.models.types import Endpoint
from infra.temporal import Queue, is_served
from relevo.runtime import Runtime
from relevo.search.progress import describe_embedding

PATIENCE_SECONDS = 4

_START_IT = {
    "en": "Run `relevo up`. If this service is your own, start it and check {}.",
    "es": "Ejecuta `relevo up`. Si el servicio es tuyo, arráncalo y revisa {}.",
}
_START_ONE = {"en": "Run `relevo up`, or `relevo worker`.", "es": "Ejecuta `relevo up` o `relevo worker`."}
_TRY_IT = {
    "en": "Check its address and key, and test it: some providers answer but can't list their models.",
    "es": "Revisa su dirección y su clave, y pruébalo: algunos proveedores responden pero no listan sus modelos.",
}
_CHECK_MAIL = {
    "en": "Check the RELEVO_SMTP_* settings. Mail that waits is tried again for three days.",
    "es": "Revisa los ajustes RELEVO_SMTP_*. El correo pendiente se reintenta durante tres días.",
}
_NO_MAIL = {
    "en": "RELEVO_SMTP_HOST is not set: no notice, invitation or password link is mailed",
    "es": "Falta RELEVO_SMTP_HOST: no se envían avisos, invitaciones ni enlaces de contraseña por correo",
}


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str
    remedy: str = ""


async def check_services(runtime: Runtime, language: Language = "en") -> list[Check]:
    """The four stores that every process needs."""
    probes = {
        "postgres": (_postgres, "RELEVO_DATABASE_URL"),
        "temporal": (_temporal, "RELEVO_TEMPORAL_URL"),
        "opensearch": (_opensearch, "RELEVO_OPENSEARCH_URL"),
        "s3": (_s3, "RELEVO_S3_URL, RELEVO_S3_ACCESS_KEY, RELEVO_S3_SECRET_KEY"),
    }
    remedy = _START_IT[language]
    return await asyncio.gather(
        *(_check(runtime, name, probe, remedy.format(names), language) for name, (probe, names) in probes.items())
    )


async def diagnose(runtime: Runtime, language: Language = "en") -> list[Check]:
    services, workers, embeddings, mail = await asyncio.gather(
        check_services(runtime, language),
        _check(runtime, "workers", _workers, _START_ONE[language], language),
        _check(runtime, "embeddings", partial(describe_embedding, language=language), "", language),
        _check(runtime, "mail", partial(_mail, language=language), _CHECK_MAIL[language], language),
    )
    return [*services, workers, embeddings, mail]


async def check_model(runtime: Runtime, endpoint: Endpoint | None, language: Language) -> Check:
    """Asks for the provider's list of models, which costs nothing."""

    async def probe(runtime: Runtime) -> str:
        if endpoint is None:
            return {"en": "None is set: direct mode", "es": "Ninguno: modo directo"}[language]
        await runtime.models.list_models(endpoint)
        return endpoint.model

    return await _check(runtime, "model", probe, _TRY_IT[language], language)


async def require_worker(runtime: Runtime, queue: Queue) -> None:
    """For a command that would otherwise wait for ever."""
    check = await _check(runtime, "workers", partial(_workers, queues=[queue]), _START_ONE["en"], "en")
    if not check.ok:
        raise Unavailable(f"{check.detail} {check.remedy}")


async def _check(
    runtime: Runtime, name: str, probe: Callable[[Runtime], Awaitable[str]], remedy: str, language: Language
) -> Check:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            return Check(name, True, await probe(runtime))
    except RelevoError as error:
        return Check(name, False, error.message(language), remedy)
    except Exception as error:
        # A driver's own message can hold an address or a credential.
        silent = {"en": "No answer", "es": "No responde"}[language]
        return Check(name, False, f"{silent} ({type(error).__name__}).", remedy)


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


async def _mail(runtime: Runtime, language: Language) -> str:
    if not runtime.settings.smtp_host:
        return _NO_MAIL[language]
    links = {"en": "Links lead to", "es": "Los enlaces llevan a"}[language]
    return f"{await check_mail(runtime.settings)}. {links} {runtime.settings.public_url}"


async def _workers(runtime: Runtime, queues: Sequence[Queue] = tuple(Queue)) -> str:
    for queue in queues:
        if not await is_served(await runtime.temporal(), queue.of(runtime.settings)):
            raise Unavailable(f"No worker serves the {queue} queue.", es=f"Ningún worker atiende la cola {queue}.")
    return ", ".join(queues)
