import asyncio
import json
import secrets
import time

from joserfc import jwt
from joserfc.jwk import OctKey, RSAKey

from tests.identity.calls import do, log, me, refusal


def assertion(key, email, system="intranet", **changes):
    now = int(time.time())
    claims = {"iss": system, "aud": "relevo", "email": email, "iat": now, "exp": now + 60, "jti": secrets.token_hex()}
    claims = {name: value for name, value in (claims | changes).items() if value is not None}
    return jwt.encode({"alg": "RS256" if isinstance(key, RSAKey) else "HS256"}, claims, key)


async def enter(api, token):
    return await api.http.post("/auth/system-login", json={"token": token})


async def test_a_system_signs_in_its_own_people_once_per_token(api, admin, people):
    person, gone, outsider = await people.add(), await people.add(), await people.outsider()
    await people.change(gone, is_active=False)
    key = OctKey.import_key(await do(api, 'createTrustedSystem(id: "intranet")'))

    token = assertion(key, person.email)
    answers = await asyncio.gather(*(enter(api, token) for _ in range(4)))
    assert sorted(answer.status_code for answer in answers) == [200, 401, 401, 401]
    session = next(answer.json()["data"]["token"] for answer in answers if answer.is_success)
    assert (await me(api, session)).json()["data"]["id"] == person.id

    now = int(time.time())
    wrong_claims = [
        {"aud": "other"},
        {"aud": None},
        {"jti": None},
        {"exp": None},
        {"exp": now + 3600},
        {"iat": now - 200, "exp": now - 100},
        {"iat": now + 3600, "exp": now + 3660},
        {"iss": "unknown"},
        {"iss": ["intranet"]},
    ]
    refused = [assertion(key, person.email, **change) for change in wrong_claims]
    refused += [assertion(key, other.email) for other in (admin, gone, outsider)]
    refused += [assertion(OctKey.generate_key(256), person.email), "no token"]
    assert (
        len({(each.status_code, each.text) for each in [await enter(api, token) for token in [*refused, token]]}) == 1
    )
    assert any("jti was used" in entry["details"]["reason"] for entry in await log(api, 'action: "sign_in.fail"'))

    theirs = await api.acting_as(outsider)
    assert await refusal(theirs, 'deleteTrustedSystem(id: "intranet")') == "not_found"
    assert await refusal(theirs, 'createTrustedSystem(id: "intranet")') == "conflict"
    await do(api, 'deleteTrustedSystem(id: "intranet")')
    assert (await enter(api, assertion(key, person.email))).status_code == 401


async def test_a_system_keeps_its_algorithm_and_its_makers_limits(api, people):
    maker = await api.acting_as(await people.add("sso.manage", "chat.use"))
    lesser, greater = await people.add("chat.use"), await people.add("audit.read")
    key = RSAKey.generate_key(2048)
    public, private = (key.as_pem(private=private).decode() for private in (False, True))
    for text in (private, "not a key"):
        assert await refusal(maker, f'createTrustedSystem(id: "erp", publicKey: {json.dumps(text)})') == "invalid_input"
    assert await do(maker, f'createTrustedSystem(id: "erp", publicKey: {json.dumps(public)})') is None

    assert (await enter(api, assertion(key, lesser.email, "erp"))).status_code == 200
    assert (await enter(api, assertion(key, greater.email, "erp"))).status_code == 401
    public_as_secret = OctKey(public.encode(), public.encode())
    assert (await enter(api, assertion(public_as_secret, lesser.email, "erp"))).status_code == 401
