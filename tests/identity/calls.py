"""What the identity tests ask of the API again and again."""

from contextlib import contextmanager

import pytest
from sqlalchemy import event

from tests.support.client import GraphQLFailure
from tests.support.people import PASSWORD


async def login(api, email, password=PASSWORD, **headers):
    return await api.http.post("/auth/login", json={"email": email, "password": password}, headers=headers)


async def me(api, token):
    return await api.http.get("/auth/me", headers={"authorization": f"Bearer {token}"})


async def do(api, field):
    """Runs one mutation and returns its value."""
    return next(iter((await api.graphql(f"mutation {{ {field} }}")).values()))


async def refusal(api, field):
    with pytest.raises(GraphQLFailure) as failure:
        await do(api, field)
    return failure.value.code


async def log(api, filters=""):
    fields = "nodes { action email target details address personId }"
    return (await api.graphql(f"{{ auditLog(first: 100, {filters}) {{ {fields} }} }}"))["auditLog"]["nodes"]


async def role_ids(api):
    return {role["name"]: role["id"] for role in (await api.graphql("{ roles { id name } }"))["roles"]}


@contextmanager
def statements(runtime):
    seen = []

    def note(connection, cursor, statement, *_):
        seen.append(statement)

    event.listen(runtime.engine.sync_engine, "before_cursor_execute", note)
    yield seen
    event.remove(runtime.engine.sync_engine, "before_cursor_execute", note)
