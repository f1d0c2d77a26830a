"""Three probes, all open to anyone: is the process alive, can it serve, and is every service up."""

import asyncio

from fastapi import APIRouter, Request, Response
from sqlalchemy import select

from api.http.caller import runtime_of
from api.http.envelope import ok, refusal
from infra.errors import Unavailable
from relevo.diagnosis.service import PATIENCE_SECONDS, check_services

PROBES = LIVE, READY = "/health/live", "/health/ready"

router = APIRouter()


@router.get(LIVE)
async def live() -> Response:
    """Asks no service, because a restart mends none of them."""
    return ok({"live": True})


@router.get(READY)
async def ready(request: Request) -> Response:
    """Asks only Postgres. Without any of the others most of Relevo works, so a balancer must keep this process."""
    try:
        async with asyncio.timeout(PATIENCE_SECONDS), runtime_of(request).work(atomic=False) as work:
            await work.db.execute(select(1))
    except TimeoutError:
        return refusal(Unavailable.code, "Not answering: postgres.")
    return ok({"ready": True})


@router.get("/health")
async def health(request: Request) -> Response:
    """It names no version or address."""
    checks = await check_services(runtime_of(request))
    data = {"services": {c.name: {"ok": c.ok, "detail": "up" if c.ok else "down"} for c in checks}}
    if down := [check.name for check in checks if not check.ok]:
        message = f"Not answering: {', '.join(down)}. `relevo doctor` says how to mend it."
        return refusal(Unavailable.code, message, data=data)
    return ok(data)
