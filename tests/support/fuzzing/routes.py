"""The application's OpenAPI description, with the bodies and routes that FastAPI can't describe by itself."""

TEXT = {"type": "string"}


def _body(media, required, **properties):
    schema = {"type": "object", "properties": properties, "required": required, "additionalProperties": False}
    return {"requestBody": {"required": True, "content": {media: {"schema": schema}}}}


def _upload(field, *texts):
    file = {"type": "string", "format": "binary"}
    return _body("multipart/form-data", [field, *texts[:1]], **{field: file}, **dict.fromkeys(texts, TEXT))


def _one_of(*values):
    return {"enum": list(values)}


_TEXTS = {"type": "array", "items": TEXT}
_PLAIN = {"requestBody": {"required": True, "content": {"text/plain": {"schema": TEXT}}}}
_OAUTH = ("client_id", "client_secret", "code", "code_verifier", "redirect_uri", "refresh_token", "resource", "token")
_GRANT = _body(
    "application/x-www-form-urlencoded",
    ["client_id", "grant_type"],
    grant_type=_one_of("authorization_code", "refresh_token"),
    **dict.fromkeys(_OAUTH, TEXT),
)
_ASKED = ("client_id", "redirect_uri", "response_type", "code_challenge", "state", "scope", "resource")
_CALL = {
    "type": "object",
    "properties": {
        "name": _one_of("search", "fetch", "find_capability", "run_capability"),
        "arguments": {"type": "object", "properties": {"query": TEXT, "id": TEXT, "name": TEXT, "arguments": {}}},
    },
    "required": ["name", "arguments"],
}
_MORE = {
    ("post", "/docs"): _upload("document", "area", "code"),
    ("post", "/docs/conversions"): _upload("original", "area", "code"),
    ("put", "/docs/conversions/text"): _PLAIN,
    ("post", "/chat/attachments"): _upload("file"),
    ("post", "/people/import"): _PLAIN,
    ("post", "/timeclock/import"): _upload("file"),
    ("post", "/memoir/import"): _upload("file", "book_id", "dates"),
    ("post", "/graphql"): _body("application/json", ["query"], query={}, variables={}, operationName={}, extensions={}),
    ("post", "/mcp"): _body(
        "application/json",
        ["jsonrpc", "id", "method", "params"],
        jsonrpc=_one_of("2.0"),
        id={"type": ["integer", "string"]},
        method=_one_of("tools/call", "tools/list", "initialize"),
        params=_CALL,
    ),
    ("post", "/oauth/register"): _body(
        "application/json",
        ["client_name", "redirect_uris"],
        client_name=TEXT,
        redirect_uris=_TEXTS | {"items": {"anyOf": [_one_of("http://127.0.0.1/back"), TEXT]}},
        grant_types=_TEXTS,
    ),
    ("post", "/oauth/token"): _GRANT,
    ("post", "/oauth/revoke"): _GRANT,
    ("get", "/oauth/authorize"): {"parameters": [{"name": name, "in": "query", "schema": TEXT} for name in _ASKED]},
    ("post", "/runs/tokens"): _body(
        "application/json",
        ["owner_id", "tools", "minutes", "run_id"],
        owner_id={"type": "integer"},
        tools=_TEXTS,
        minutes={"type": "integer"},
        run_id=TEXT,
    ),
    ("post", "/runs/tokens/revoke"): _body("application/json", ["token"], token=TEXT),
}


def completed(description):
    for (method, path), more in _MORE.items():
        answers = {"responses": {"default": {"description": ""}}}
        description["paths"].setdefault(path, {}).setdefault(method, answers).update(more)
    return description
