"""Importing people, which takes a file, and mailing one a password link."""

from fastapi import APIRouter, Request, Response

from api.http.caller import acting
from api.http.envelope import ok
from infra.text import preferred_language
from relevo.identity.importing import MAX_BYTES, import_people
from relevo.identity.password_links import invite_people, send_password_link
from relevo.identity.permissions import USERS_MANAGE
from schema.ids import number_of

router = APIRouter()

BODY_LIMITS = {"/people/import": MAX_BYTES}


@router.post("/people/import")
async def upload(request: Request, preview: bool = False, invite: bool = False) -> Response:
    """The body is the file. `data.applied` is false for a preview, and when a row is wrong.

    With `invite`, those who are added get an invitation by mail.
    """
    # Checked before the body is read, and no connection is held while it arrives.
    async with acting(request, atomic=False) as (_, actor):
        actor.require(USERS_MANAGE)
    content = await request.body()
    async with acting(request) as (work, actor):
        outcome = await import_people(work, actor, content, preview=preview)
        if invite and outcome.applied:
            await invite_people(work, actor, [line.email for line in outcome.lines if line.status == "new"])
    return ok(outcome.report(preferred_language(request.headers.get("accept-language"))))


@router.post("/admin/users/{person_id}/password-reset")
async def password_reset(request: Request, person_id: str) -> Response:
    async with acting(request) as (work, actor):
        link = await send_password_link(work, actor, number_of(person_id))
    return ok({"is_invitation": link.is_invitation, "expires_at": link.expires_at})
