from relevo.feature import Feature
from relevo.identity.actor import Permission, area_permission
from relevo.identity.permissions import GENERAL_AREA, USERS_MANAGE

IDENTITY = Feature(
    permissions=(
        Permission(USERS_MANAGE, "Manage people and roles", "Gestionar personas y roles"),
        Permission(area_permission(GENERAL_AREA), "Read general documents", "Leer los documentos generales"),
    )
)
