import pytest

from tests.support.processes import free_port


async def test_health_is_open_and_names_each_service(api):
    response = await (await api.acting_as(None)).get("/health")
    assert response.status_code == 200
    assert response.json()["data"]["services"].keys() == {"postgres", "temporal", "opensearch", "s3"}


@pytest.mark.parametrize("overrides", [{"temporal_url": f"127.0.0.1:{free_port()}"}])
async def test_health_says_which_service_is_down(api):
    response = await api.get("/health")
    assert response.status_code == 503
    assert response.json()["message"].startswith("Not answering: temporal.")


async def test_every_refusal_has_the_envelope_and_the_readers_language(api):
    async def endless():
        for _ in range(200):
            yield b" " * 10_000

    anonymous, as_json = await api.acting_as(None), {"content-type": "application/json"}
    responses = [
        await api.get("/nowhere"),
        await api.post("/chat/send", headers=as_json, content=b"{"),
        await api.post("/chat/send", headers=as_json, content=endless()),
        await api.post("/graphql", headers=as_json, content=b" " * 1_000_001),
        await anonymous.post("/chat/send", {"message": "Hola"}, {"accept-language": "es-ES,en;q=0.5"}),
    ]
    assert [(r.status_code, r.json()["ok"], r.json()["error"]) for r in responses] == [
        (404, False, "not_found"),
        (400, False, "invalid_input"),
        (413, False, "too_large"),
        (413, False, "too_large"),
        (401, False, "unauthenticated"),
    ]
    assert responses[-1].json()["message"].endswith("Vuelve a entrar.")
