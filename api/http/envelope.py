"""Plain HTTP answers `{ok: true, data}` or `{ok: false, error, message}`. Errors are mapped here, once."""

import math
from typing import Any

import orjson
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from infra.errors import Invalid, RelevoError, TooLarge, masked
from infra.text import preferred_language

_STATUS = {
    "invalid_input": 400,
    "unauthenticated": 401,
    "forbidden": 403,
    "not_found": 404,
    "conflict": 409,
    "too_large": 413,
    "rate_limited": 429,
    "model_refused": 502,
    "unavailable": 503,
}


def ok(data: Any, status: int = 200) -> Response:
    return json_response({"ok": True, "data": data}, status)


def json_response(body: Any, status: int) -> Response:
    return Response(orjson.dumps(body, default=str), status, media_type="application/json")


def refusal(code: str, message: str, status: int | None = None) -> Response:
    return json_response({"ok": False, "error": code, "message": message}, status or _STATUS.get(code, 500))


def map_errors(app: FastAPI) -> None:
    for kind in (RelevoError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _answer)


async def _answer(request: Request, failure: Exception) -> Response:
    # FastAPI turns whatever interrupts the reading of a body into its own 400.
    if isinstance(failure.__cause__, TooLarge):
        failure = failure.__cause__
    if isinstance(failure, HTTPException):
        code = next((code for code, status in _STATUS.items() if status == failure.status_code), Invalid.code)
        return refusal(code, failure.detail, failure.status_code)
    if isinstance(failure, RequestValidationError):
        problem = failure.errors()[0]
        where = f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}"
        failure = Invalid(f"The request is not valid. {where}.", es=f"La petición no es válida. {where}.")
    error = masked(failure)
    response = refusal(error.code, error.message(preferred_language(request.headers.get("accept-language"))))
    if error.retry_after is not None:
        response.headers["retry-after"] = str(math.ceil(error.retry_after))
    if response.status_code == 401:
        response.headers["www-authenticate"] = "Bearer"
    return response
