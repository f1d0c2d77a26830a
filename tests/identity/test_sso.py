import time
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from joserfc import jwt
from joserfc.jwk import ECKey, OctKey
from sqlalchemy import select

from relevo.identity.sso.rules import groups_in, safe_destination
from relevo.identity.tables import SsoProvider
from tests.identity.calls import do, log, login, me, refusal, role_ids
from tests.support.client import GraphQLFailure
from tests.support.identity_providers import real_provider, register_client, scripted_provider, serve_at_own_address
from tests.support.people import PASSWORD

SAVE = "mutation($id: ID!, $provider: SsoProviderInput!) { %sSsoProvider(id: $id, provider: $provider) { hasSecret } }"


@pytest.fixture
async def idp(api, runtime):
    serve_at_own_address(runtime, api)
    async with scripted_provider() as provider:
        yield provider


async def save(api, issuer, verb="create", id="acme", **fields):
    provider = {"name": "Acme", "issuer": issuer, "clientId": "relevo"} | fields
    try:
        await api.graphql(SAVE % verb, id=id, provider=provider)
    except GraphQLFailure as failure:
        return failure.code
    return "saved"


def fragment(response):
    assert response.headers["location"].startswith("/panel/sign-in#")
    return {name: value for name, (value,) in parse_qs(urlsplit(response.headers["location"]).fragment).items()}


async def callback_url(api, id="acme", form=None, **query):
    there = (await api.http.get(f"/auth/sso/{id}/start", params=query)).headers["location"]
    return (await api.http.request("POST" if form else "GET", there, data=form)).headers["location"]


async def exchange(api, code):
    return await api.http.post("/auth/sso/exchange", json={"code": code})


async def visit(api, idp, sub, **claims):
    """Who Relevo takes the visitor for, or the code of its refusal."""
    idp.claims = {"sub": sub, "email": f"{sub}@example.com", "email_verified": True} | claims
    outcome = fragment(await api.http.get(await callback_url(api)))
    if "error" in outcome:
        return outcome["error"]
    return (await me(api, (await exchange(api, outcome["code"])).json()["data"]["token"])).json()["data"]


async def test_a_newcomer_enters_through_a_real_provider(api, runtime):
    serve_at_own_address(runtime, api)
    rules = [{"group": "staff", "roleId": (await role_ids(api))["user"]}]
    with real_provider() as issuer:
        client_id, secret = await register_client(api.http, issuer, f"{api.url}/auth/sso/acme/callback")
        claims = {"email": "Ana@example.com", "email_verified": True, "name": "Ana Núñez", "groups": ["staff"]}
        await api.http.put(f"{issuer}/users/ana", json=claims)
        assert await save(api, f"{issuer}/", clientId=client_id, clientSecret="wrong", groupRoles=rules) == "saved"
        assert (await api.http.get("/auth/sso")).json()["data"] == {"providers": []}
        assert fragment(await api.http.get(await callback_url(api, form={"sub": "ana"}))) == {
            "error": "provider_failed"
        }
        assert "invalid_client" in (await log(api))[0]["details"]["reason"]

        await save(api, issuer, "update", clientId=client_id, clientSecret=secret)
        await save(api, issuer, "update", clientId=client_id, groupRoles=rules, isListed=True)
        assert (await api.http.get("/auth/sso")).json()["data"] == {"providers": [{"id": "acme", "name": "Acme"}]}
        assert fragment(await api.http.get(await callback_url(api, form={"action": "deny"}))) == {"error": "denied"}
        back = await callback_url(api, form={"sub": "ana"}, next="/panel/admin/people?x=1")
        code = fragment(await api.http.get(back))["code"]

    entered = (await exchange(api, code)).json()["data"]
    assert entered["next"] == "/panel/admin/people?x=1"
    ana = (await me(api, entered["token"])).json()["data"]
    assert (ana["email"], ana["name"], ana["role"]) == ("ana@example.com", "Ana Núñez", "user")
    assert (await exchange(api, code)).status_code == 401
    assert fragment(await api.http.get(back)) == {"error": "expired"}
    async with runtime.work() as work:
        assert secret.encode() not in await work.db.scalar(select(SsoProvider.sealed_secret))
    assert secret not in str(await log(api))


async def test_each_step_belongs_to_one_browser_and_one_provider(api, idp, people):
    await save(api, idp.issuer)
    await save(api, idp.issuer, id="other")
    idp.claims = {"sub": "1", "email": (await people.add()).email, "email_verified": True}
    stranger = {"cookie": f"relevo_sso={'0' * 64}"}

    back = await callback_url(api)
    state = parse_qs(urlsplit(back).query)["state"][0]
    assert (await exchange(api, state)).status_code == 401
    assert fragment(await api.http.get(back, headers=stranger)) == {"error": "expired"}
    code = fragment(await api.http.get(back))["code"]
    assert (await api.http.post("/auth/sso/exchange", json={"code": code}, headers=stranger)).status_code == 401
    assert (await exchange(api, code)).json()["data"]["next"] == "/panel"

    assert fragment(await api.http.get((await callback_url(api)).replace("/acme/", "/other/"))) == {"error": "expired"}
    mine, stolen = await callback_url(api), await callback_url(api)
    assert fragment(await api.http.get(f"{stolen.split('&')[0]}&{mine.split('&')[1]}")) == {"error": "provider_failed"}

    elsewhere = await api.http.get("/auth/sso/acme/start", headers={"host": "localhost"})
    assert elsewhere.headers["location"].startswith(f"{api.url}/auth/sso/acme/start?")
    await save(api, idp.issuer, "update", isEnabled=False)
    for id_ in ("acme", "none", "%00"):
        assert fragment(await api.http.get(f"/auth/sso/{id_}/start")) == {"error": "unknown_provider"}


async def test_an_id_token_must_be_the_providers_own_and_for_this_attempt(api, idp):
    open_to_all = {"defaultRoleId": (await role_ids(api))["user"], "domains": ["@Example.com"]}
    await save(api, idp.issuer, clientSecret="s" * 40, **open_to_all)
    for claims, outcome in [
        ({"iss": "https://elsewhere.example"}, "provider_failed"),
        ({"aud": "another client"}, "provider_failed"),
        ({"aud": ["relevo", "other"], "azp": "other"}, "provider_failed"),
        ({"nonce": "old"}, "provider_failed"),
        ({"nonce": None}, "provider_failed"),
        ({"exp": int(time.time()) - 120}, "provider_failed"),
        ({"email_verified": False}, "unverified_email"),
        ({"email_verified": "false"}, "unverified_email"),
        ({"email_verified": None}, "unverified_email"),
        ({"email": None}, "unverified_email"),
        ({"email": "ana@notexample.com"}, "no_access"),
    ]:
        assert await visit(api, idp, "ana", **claims) == outcome, claims

    honest = idp.sign
    for algorithm, key in (("ES256", ECKey.generate_key("P-256")), ("HS256", OctKey.import_key("s" * 40))):
        idp.sign = lambda claims, a=algorithm, k=key: jwt.encode({"alg": a, "kid": idp.key.kid}, claims, k)
        assert await visit(api, idp, "ana") == "provider_failed"
    idp.sign = honest

    idp.user_info = {"email": "someone.else@example.com", "email_verified": True}
    assert await visit(api, idp, "ana", email_verified=None) == "unverified_email"
    idp.user_info = {"email": "ana@example.com", "email_verified": True}
    assert (await visit(api, idp, "ana", email=None, email_verified=None))["email"] == "ana@example.com"
    await save(api, idp.issuer, "update", assumeVerified=True, **open_to_all)
    assert (await visit(api, idp, "luis", email_verified=None))["role"] == "user"
    assert await visit(api, idp, "eva", email_verified=False) == "unverified_email"


async def test_a_provider_takes_over_nobody(api, admin, idp, people):
    known, outsider = await people.add(), await people.outsider()
    robot = await do(api, 'createServiceAccount(name: "Robot") { email }')
    assert await save(api, idp.issuer, defaultRoleId=known.role_id) == "invalid_input"
    await save(api, idp.issuer, clientSecret="kept")

    assert await visit(api, idp, "stranger") == "no_access"
    for email in (admin.email, outsider.email, robot["email"]):
        assert await visit(api, idp, "x", email=email) == "account_conflict"
    assert (await visit(api, idp, "first", email=known.email))["id"] == known.id
    assert (await visit(api, idp, "first", email="renamed@example.com"))["id"] == known.id
    assert await visit(api, idp, "second", email=known.email) == "account_conflict"
    await do(api, f"unlinkSso(personId: {known.id}) {{ id }}")
    assert (await visit(api, idp, "second", email=known.email))["id"] == known.id
    await people.change(known, is_active=False)
    assert await visit(api, idp, "second") == "inactive"

    async with scripted_provider() as another:
        assert await save(api, another.issuer, "update") == "invalid_input"
    theirs = await api.acting_as(outsider)
    assert await save(theirs, idp.issuer, "update") == "not_found"
    assert await save(theirs, idp.issuer, id="theirs") == "forbidden"


async def test_groups_decide_the_role_at_each_sign_in_within_limits(api, idp, people):
    boss = await people.outsider()
    allow = f"updateOrganisation(id: {boss.organisation_id}, allowedHosts: [%s]) {{ id }}"
    await do(api, allow % '"127.0.0.1"')
    theirs = await api.acting_as(boss)
    roles = await role_ids(theirs)
    rules = [{"group": "it", "roleId": roles["admin"]}, {"group": "staff", "roleId": roles["user"]}]
    assert (
        await save(theirs, idp.issuer, groupRoles=[{"group": "it", "roleId": (await role_ids(api))["admin"]}])
        == "not_found"
    )
    await save(theirs, idp.issuer, groupRoles=rules)

    assert (await visit(api, idp, "boss", email=boss.email, groups=["staff"]))["role"] == "admin"
    await do(theirs, f'createPerson(email: "ana@example.com", name: "Ana", password: "{PASSWORD}") {{ id }}')
    before_promotion = (await login(api, "ana@example.com")).json()["data"]["token"]
    assert (await visit(api, idp, "ana", groups=["staff", "it"]))["role"] == "admin"
    assert (await me(api, before_promotion)).status_code == (await login(api, "ana@example.com")).status_code == 401
    assert (await visit(api, idp, "ana", groups="staff"))["role"] == "user"
    assert await visit(api, idp, "ana", groups=["IT"]) == "no_access"

    ana = (await visit(api, idp, "ana", groups=["staff"]))["id"]
    await do(theirs, f'updatePerson(id: {ana}, extraPermissions: ["sso.manage"]) {{ id }}')
    anas = await api.acting_as(await people.find(ana))
    assert await save(anas, idp.issuer, "update") == await refusal(anas, 'deleteSsoProvider(id: "acme")') == "forbidden"
    await do(theirs, 'deleteSsoProvider(id: "acme")')
    assert await save(anas, idp.issuer, groupRoles=rules) == "forbidden"
    assert await save(anas, idp.issuer, groupRoles=rules[1:]) == "saved"
    assert await visit(api, idp, "boss", email=boss.email, groups=["staff"]) == "account_conflict"
    await do(theirs, f'updateRole(id: {roles["user"]}, permissions: ["audit.read"]) {{ id }}')
    assert await visit(api, idp, "luis", groups=["staff"]) == "no_access"

    await do(api, allow % "")
    assert fragment(await api.http.get("/auth/sso/acme/start")) == {"error": "provider_failed"}


@given(st.sampled_from(["", "/", "//", "/panel", "/panel/", "/oauth/"]), st.text("/\\.:@?#ae\t\n", max_size=8))
def test_a_destination_stays_in_the_panel_or_the_consent_page(start, rest):
    destination = safe_destination(start + rest)
    parts = urlsplit(destination)
    assert not (parts.scheme or parts.netloc or set(destination) & set("\\\t\n"))
    assert parts.path.split("/")[1] in ("panel", "oauth")
    assert ".." not in parts.path.split("/")


def test_groups_are_found_by_name_or_by_path():
    claims = {"https://acme.example/groups": ["a"], "realm_access": {"roles": ["b"]}, "team": "c"}
    found = [
        groups_in(claims, name) for name in ("https://acme.example/groups", "realm_access.roles", "team", "team.x")
    ]
    assert found == [["a"], ["b"], ["c"], None]
