from relevo.feature import Feature
from relevo.identity.actor import Permission
from relevo.usage import tables  # noqa: F401
from relevo.usage.report import USAGE_READ

USAGE = Feature(permissions=(Permission(USAGE_READ, "Read the usage report", "Consultar el uso"),))
