from relevo.chat.assistant import CHAT_USE, GENERAL
from relevo.chat.expiry import expire_events, fail_lost_turns
from relevo.chat.ratings import REVIEWS_MANAGE
from relevo.chat.suggestions import latest_documents
from relevo.feature import Feature
from relevo.identity.actor import Permission
from relevo.runtime import Runtime


async def _warm(runtime: Runtime) -> None:
    _ = runtime.models


CHAT = Feature(
    permissions=(
        Permission(CHAT_USE, "Chat and search", "Conversar y buscar"),
        Permission(REVIEWS_MANAGE, "Review low ratings", "Revisar las valoraciones bajas"),
    ),
    assistants=(GENERAL,),
    expiries={"turn events": expire_events, "lost turns": fail_lost_turns},
    quick_actions=latest_documents,
    warm=_warm,
)
