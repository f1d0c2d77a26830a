from relevo.chat.assistant import CHAT_USE, GENERAL
from relevo.chat.expiry import expire_events, fail_lost_turns
from relevo.feature import Feature
from relevo.identity.actor import Permission
from relevo.runtime import Runtime


async def _warm(runtime: Runtime) -> None:
    _ = runtime.models


CHAT = Feature(
    permissions=(Permission(CHAT_USE, "Chat and search", "Conversar y buscar"),),
    assistants=(GENERAL,),
    expiries={"turn events": expire_events, "lost turns": fail_lost_turns},
    warm=_warm,
)
