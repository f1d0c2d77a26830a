"""What the owner of a tool, a sync or a model is told when it fails."""

from datetime import timedelta
from typing import Any

from infra.errors import RelevoError
from relevo.notices.incidents import report_failure, report_recovery
from relevo.notices.service import Words
from relevo.providers.service import ChosenModel
from relevo.runtime import Work
from relevo.sqltools.tables import ToolVersion
from relevo.syncs.tables import Sync

# Longer than the retries of one turn, so that a passing overload wakes nobody.
MODEL_GRACE = timedelta(minutes=2)


async def tool_checked(work: Work, version: ToolVersion, problem: RelevoError | None) -> None:
    thing, name = f"tool:{version.id}", version.definition["name"]
    await report_recovery(work, version.organisation_id, _source(version))
    if problem is None:
        await report_recovery(work, version.organisation_id, thing)
        return
    await report_failure(
        work,
        version.organisation_id,
        thing,
        version.author_id,
        Words(en=f"The tool {name} needs a review", es=f"La herramienta {name} necesita una revisión"),
        Words(
            en=f"{problem}\n\nIt stays in use, and its results carry a warning.",
            es=f"{problem.es}\n\nSigue en uso, y sus resultados llevan una advertencia.",
        ),
        f"/panel/admin/tools/view/{name}",
    )


async def tool_unchecked(work: Work, version: ToolVersion, problem: RelevoError) -> None:
    """One incident for the source, however many tools read from it."""
    await report_failure(
        work,
        version.organisation_id,
        _source(version),
        version.author_id,
        Words(
            en=f"Tools on the source {version.source} could not be checked",
            es=f"No se pudieron comprobar herramientas de la fuente {version.source}",
        ),
        Words(en=str(problem), es=problem.es),
        "/panel/admin/tools",
    )


async def sync_ended(work: Work, sync: Sync, failure: dict[str, Any] | None) -> None:
    thing = f"sync:{sync.id}"
    if failure is None:
        await report_recovery(work, sync.organisation_id, thing)
        return
    await report_failure(
        work,
        sync.organisation_id,
        thing,
        sync.owner_id,
        Words(en=f"The sync of {sync.location} is failing", es=f"La sincronización de {sync.location} está fallando"),
        Words(
            en=f"{failure['en']}\n\nIts documents stay as they were, and Relevo goes on trying.",
            es=f"{failure['es']}\n\nSus documentos siguen como estaban, y Relevo lo sigue intentando.",
        ),
        "/panel/documents/syncs",
    )


async def model_called(work: Work, organisation_id: int, model: ChosenModel, *, answered: bool) -> None:
    name = model.endpoint.model
    thing = f"model:{model.provider_id}:{name}"
    if answered:
        await report_recovery(work, organisation_id, thing)
        return
    await report_failure(
        work,
        organisation_id,
        thing,
        None,
        Words(en=f"The model {name} is not answering", es=f"El modelo {name} no responde"),
        Words(
            en="Every call to it has failed for some minutes. Test it under Models to see why.",
            es="Todas las llamadas han fallado desde hace unos minutos. Pruébalo en Modelos para ver la causa.",
        ),
        "/panel/admin/models",
        grace=MODEL_GRACE,
    )


def _source(version: ToolVersion) -> str:
    return f"source:{version.source}"
