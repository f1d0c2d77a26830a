from relevo.feature import Feature
from relevo.identity.actor import Permission
from relevo.identity.password_links import expire_password_links
from relevo.notices.delivery import expire_notices, resume_lost_deliveries
from relevo.notices.incidents import expire_incidents
from relevo.notices.service import NOTICES_SEND
from relevo.notices.tools import SEND_NOTICE

NOTICES = Feature(
    permissions=(Permission(NOTICES_SEND, "Send notices to other people", "Enviar avisos a otras personas"),),
    tools=(SEND_NOTICE,),
    expiries={
        "notices": expire_notices,
        "lost deliveries": resume_lost_deliveries,
        "incidents": expire_incidents,
        "password links": expire_password_links,
    },
)
