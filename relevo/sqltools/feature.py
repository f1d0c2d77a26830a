from relevo.feature import Feature
from relevo.identity.actor import Permission
from relevo.sqltools.access import TOOLS_MANAGE
from relevo.sqltools.calls import SOURCE_KIND
from relevo.sqltools.capabilities import FIND, RUN, quick_actions
from relevo.sqltools.published import own_tools, readable_results
from relevo.sqltools.publishing import fail_lost_versions
from relevo.sqltools.rechecks import start_due

SQL_TOOLS = Feature(
    permissions=(Permission(TOOLS_MANAGE, "Build and publish tools", "Crear y publicar herramientas"),),
    tools=(FIND, RUN),
    own_tools=own_tools,
    quick_actions=quick_actions,
    source_checks={SOURCE_KIND: readable_results},
    expiries={"lost tool checks": fail_lost_versions, "nightly tool checks": start_due},
)
