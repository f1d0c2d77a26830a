from relevo.feature import Feature
from relevo.identity.actor import Permission
from relevo.providers import tables  # noqa: F401
from relevo.providers.service import SETTINGS_MANAGE, installation_endpoint
from relevo.runtime import Runtime


async def _check_settings(runtime: Runtime) -> None:
    installation_endpoint(runtime.settings)


PROVIDERS = Feature(
    permissions=(
        Permission(SETTINGS_MANAGE, "Manage models, prices and quotas", "Gestionar modelos, precios y cuotas"),
    ),
    prepare=_check_settings,
)
