import relevo.tools.tables  # noqa: F401
from relevo.chat import tables  # noqa: F401
from relevo.chat.assistant import GENERAL
from relevo.feature import Feature
from relevo.identity.actor import Permission

CHAT = Feature(permissions=(Permission("chat.use", "Chat and search", "Conversar y buscar"),), assistants=(GENERAL,))
