from relevo.feature import Feature
from relevo.oauth.expiry import expire_clients, expire_connections, expire_tokens

OAUTH = Feature(
    expiries={"OAuth tokens": expire_tokens, "OAuth connections": expire_connections, "OAuth clients": expire_clients}
)
