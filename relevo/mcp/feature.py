from relevo.api_keys import tables  # noqa: F401
from relevo.feature import Feature
from relevo.mcp.questions import expire_questions
from relevo.runs.tokens import expire_tokens

OUTSIDE_CLIENTS = Feature(expiries={"outside questions": expire_questions, "run tokens": expire_tokens})
