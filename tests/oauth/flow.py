"""The steps of OAuth, one request at a time."""

import base64
import hashlib
from datetime import timedelta
from urllib.parse import parse_qsl, urlsplit

from sqlalchemy import text

CALLBACK = "https://client.example/callback"
VERIFIER = "v" * 43
CHALLENGE = base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode().rstrip("=")
ANSWER = "mutation($request: String!, $allow: Boolean!) { answerConsentRequest(request: $request, allow: $allow) }"
CLIENTS = "{ connectedClients { id name host resultKb } }"


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


def error_of(response):
    return response.status_code, response.json().get("error")


async def pass_time(runtime, **span):
    async with runtime.work() as work:
        for change in (
            "oauth_tokens SET expires_at = expires_at - :span, rotated_at = rotated_at - :span",
            "oauth_connections SET expires_at = expires_at - :span",
        ):
            await work.db.execute(text(f"UPDATE {change}"), {"span": timedelta(**span)})


def _given(fields):
    return {name: value for name, value in fields.items() if value is not None}


class Flow:
    def __init__(self, api):
        self.api = api
        self.client_id = None

    async def register(self, **metadata):
        usual = {"client_name": "Desk", "redirect_uris": [CALLBACK], "token_endpoint_auth_method": "none"}
        response = await self.api.http.post("/oauth/register", json=_given(usual | metadata))
        self.client_id = response.json().get("client_id", self.client_id)
        return response

    def request(self, **changes):
        usual = {"response_type": "code", "client_id": self.client_id, "redirect_uri": CALLBACK, "state": "a b&ñ/."}
        proof = {"code_challenge": CHALLENGE, "code_challenge_method": "S256", "resource": f"{self.api.url}/mcp"}
        return _given(usual | proof | changes)

    async def authorize(self, **changes):
        return await self.api.http.get("/oauth/authorize", params=self.request(**changes))

    async def answer(self, person=None, allow=True, **changes):
        """Where the browser is sent after consent."""
        page = urlsplit((await self.authorize(**changes)).headers["location"])
        assert page.path == "/panel/connect"
        return (await (person or self.api).graphql(ANSWER, request=page.query, allow=allow))["answerConsentRequest"]

    async def post(self, path, auth=None, **form):
        return await self.api.http.post(path, data=_given({"client_id": self.client_id} | form), auth=auth)

    async def exchange(self, code, **changes):
        form = {"grant_type": "authorization_code", "code": code, "code_verifier": VERIFIER}
        return await self.post("/oauth/token", **form | changes)

    async def refresh(self, token, **changes):
        return await self.post("/oauth/token", grant_type="refresh_token", refresh_token=token, **changes)

    async def connect(self, person=None, **changes):
        """The access token and the refresh token."""
        if self.client_id is None:
            await self.register()
        tokens = (await self.exchange(query_of(await self.answer(person, **changes))["code"])).json()
        return tokens["access_token"], tokens["refresh_token"]

    async def audited(self, action):
        log = "query($action: String) { auditLog(action: $action) { nodes { email target details address } } }"
        return (await self.api.graphql(log, action=action))["auditLog"]["nodes"]
