from relevo.feature import Feature
from relevo.identity.actor import Permission
from relevo.notices.incidents import expire_incidents
from relevo.notices.service import NOTICES_SEND

NOTICES = Feature(
    permissions=(Permission(NOTICES_SEND, "Send notices to other people", "Enviar avisos a otras personas"),),
    expiries={"incidents": expire_incidents},
)
