"""Chooses the model. Nothing is sent to a provider that no administrator named."""

from infra.models.types import Endpoint
from infra.settings import Settings
from relevo.identity.actor import Actor
from relevo.runtime import Work


async def chat_endpoint(work: Work, actor: Actor) -> Endpoint | None:
    return installation_endpoint(work.runtime.settings)


def installation_endpoint(settings: Settings) -> Endpoint | None:
    if settings.model is None or settings.model_url is None:
        return None
    key = settings.model_key and settings.model_key.get_secret_value()
    return Endpoint(
        settings.model_url,
        settings.model,
        key or None,
        settings.model_profile,
        settings.model_window,
        settings.model_timeout,
    )
