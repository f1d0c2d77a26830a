from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from api.http.caller import runtime_of
from api.http.envelope import ok
from relevo.identity.sign_in import sign_in
from relevo.identity.tokens import LIFETIME_SECONDS

router = APIRouter()


class Login(BaseModel):
    email: str = Field(max_length=320)
    password: str = Field(max_length=1024)


@router.post("/auth/login")
async def login(request: Request, body: Login) -> Response:
    async with runtime_of(request).work() as work:
        token = await sign_in(work, body.email, body.password)
    return ok({"token": token, "expires_in": LIFETIME_SECONDS})
