from relevo.feature import Feature
from relevo.identity.actor import Permission
from relevo.sources import tables  # noqa: F401
from relevo.sources.access import SOURCES_MANAGE
from relevo.sources.vetting import close_own_database

SOURCES = Feature(
    permissions=(Permission(SOURCES_MANAGE, "Register and manage SQL sources", "Registrar y gestionar fuentes SQL"),),
    prepare=close_own_database,
)
