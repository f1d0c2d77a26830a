from fastapi import APIRouter, Request, Response

from api.http.caller import runtime_of
from api.http.envelope import ok, refusal
from infra.errors import Unavailable
from relevo.diagnosis.service import check_services

router = APIRouter()


@router.get("/health")
async def health(request: Request) -> Response:
    """Open to anyone, so it names no version or address."""
    checks = await check_services(runtime_of(request))
    data = {"services": {c.name: {"ok": c.ok, "detail": "up" if c.ok else "down"} for c in checks}}
    if down := [check.name for check in checks if not check.ok]:
        message = f"Not answering: {', '.join(down)}. `relevo doctor` says how to mend it."
        return refusal(Unavailable.code, message, data=data)
    return ok(data)
