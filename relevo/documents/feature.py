from relevo.documents.access import DOCS_MANAGE
from relevo.documents.jobs import expire_jobs
from relevo.documents.originals import expire_strays
from relevo.documents.retiring import RETIRE_DOCUMENT, VERSION, expire_kept, readable_versions
from relevo.feature import Feature
from relevo.identity.actor import Permission
from relevo.runtime import Runtime


async def _prepare(runtime: Runtime) -> None:
    # Imported here, so that commands that never touch the index don't load its client.
    from relevo.documents.repair import repair_index

    await repair_index(runtime)


DOCUMENTS = Feature(
    permissions=(Permission(DOCS_MANAGE, "Load and manage documents", "Cargar y gestionar documentos"),),
    tools=(RETIRE_DOCUMENT,),
    source_checks={VERSION: readable_versions},
    expiries={"document jobs": expire_jobs, "stray originals": expire_strays, "retired documents": expire_kept},
    prepare=_prepare,
)
