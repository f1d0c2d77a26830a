from relevo.agents.line import start_next
from relevo.agents.oversight import RUNS
from relevo.agents.runs import expire_runs, fail_lost_runs, start_overdue
from relevo.agents.scheduling import reconcile
from relevo.chat.remit import AGENTS_MANAGE
from relevo.feature import Feature
from relevo.identity.actor import Permission

SCHEDULES = "agents' schedules"

AGENTS = Feature(
    permissions=(Permission(AGENTS_MANAGE, "Create and run their own agents", "Crear y ejecutar sus propios agentes"),),
    expiries={
        "lost agent runs": fail_lost_runs,
        SCHEDULES: reconcile,
        "overdue agents": start_overdue,
        "waiting agent runs": start_next,
        "agent runs": expire_runs,
    },
    jobs=(RUNS,),
)
