from relevo.audit.search import AUDIT_READ
from relevo.audit.service import expire_strangers
from relevo.feature import Feature
from relevo.identity.actor import Permission, area_permission
from relevo.identity.permissions import GENERAL_AREA, ORGANISATION_MANAGE, SSO_MANAGE, USERS_MANAGE
from relevo.identity.signing_keys import expire_signing_keys
from relevo.identity.sso.flow import expire_attempts
from relevo.identity.tallies import expire_tallies

IDENTITY = Feature(
    permissions=(
        Permission(USERS_MANAGE, "Manage people and roles", "Gestionar personas y roles"),
        Permission(SSO_MANAGE, "Set up single sign-on", "Configurar el inicio de sesión único"),
        Permission(ORGANISATION_MANAGE, "Edit the organisation's details", "Editar los datos de la organización"),
        Permission(AUDIT_READ, "Read the audit log", "Consultar la auditoría"),
        Permission(area_permission(GENERAL_AREA), "Read general documents", "Leer los documentos generales"),
    ),
    expiries={
        "signing keys": expire_signing_keys,
        "sign-in tallies": expire_tallies,
        "single sign-on attempts": expire_attempts,
        "attempts on unknown accounts": expire_strangers,
    },
)
