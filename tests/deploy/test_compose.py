"""No Docker engine is needed: Compose resolves the file, and its commands run as plain processes."""

import asyncio
import os
import shutil
import signal
import subprocess
from contextlib import suppress
from subprocess import PIPE

import httpx2
import pytest

from infra.embeddings.reranker import reranker_files
from infra.settings import Settings
from infra.stack.programs import install
from infra.temporal import Queue
from tests.support import installations
from tests.support.client import Api
from tests.support.processes import ROOT, Finished, Processes, free_port
from tests.support.scripted_model import Gate, say

STORES = ("DATABASE_URL", "TEMPORAL_URL", "OPENSEARCH_URL", "S3_URL", "S3_ACCESS_KEY", "S3_SECRET_KEY")


def run(folder, *command, **variables):
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), **variables}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    return Finished(done.returncode, done.stdout, done.stderr)


@pytest.fixture(scope="module")
def programs():
    return install(Settings(), "docker-compose", "caddy 2.11.*") / "bin"


@pytest.fixture
def compose(programs, tmp_path):
    """The services as Compose resolves them, after the documented first step."""
    folder = tmp_path / "checkout"
    folder.mkdir()
    shutil.copy(ROOT / "docker-compose.yml", folder)
    config = (programs / "docker-compose", "--profile", "*", "config", "--format", "json")
    assert "run deploy/write-env first" in run(folder, *config).err
    write = (ROOT / "deploy/write-env", "relevo.example.com", "ana@example.com")
    assert [run(folder, *write).code for _ in range(2)] == [0, 1]
    assert (folder / ".env").stat().st_mode & 0o777 == 0o600
    return run(folder, *config).json["services"]


def test_only_the_proxy_is_published_and_everything_is_pinned_and_checked(compose, programs, tmp_path):
    assert [name for name, service in compose.items() if "ports" in service] == ["proxy"]
    assert [name for name, service in compose.items() if "edge" in service["networks"]] == ["api", "proxy"]
    trusted = compose["api"]["environment"]["RELEVO_TRUSTED_PROXIES"]
    assert compose["proxy"]["networks"] == {"edge": {"ipv4_address": trusted}}
    for name, service in compose.items():
        assert "build" in service or "." in service["image"].partition(":")[2], name
        assert "healthcheck" in service or service["restart"] != "unless-stopped", name
        if "build" in service:
            assert [volume["source"] for volume in service["volumes"]] == ["home", "cache"]
    named = {name.removeprefix("RELEVO_").lower() for name in compose["api"]["environment"]}
    assert named <= set(Settings.model_fields)
    assert {word for service in compose.values() for word in service.get("command") or ()} >= set(Queue)
    for file in ROOT.glob("deploy/**/Caddyfile"):
        checked = run(tmp_path, programs / "caddy", "validate", "--config", file, DOMAIN="relevo.example.com")
        assert checked.code == 0, checked.err


async def test_its_commands_serve_a_turn_through_two_apis_and_drain(compose, services, model, tmp_path):
    own = {"home": tmp_path / "home", "model": model.name, "model_url": model.url, "embedding_url": model.url}
    async with installations.temporary(services, cache=tmp_path / "cache", **own) as settings:
        # Empty, so that four processes don't each spend seconds loading a model that this turn never uses.
        reranker_files(settings).folder.mkdir(parents=True)
        processes = Processes(settings, tmp_path)
        here = processes.environment

        async def start(name, swap=None, **pipes):
            """Only what names a container's address or file is replaced."""
            local = {f"RELEVO_{store}": here[f"RELEVO_{store}"] for store in STORES}
            pulse = {"RELEVO_PULSE_FILE": str(tmp_path / name)}
            processes.environment = here | compose[name]["environment"] | local | pulse
            return await processes.start(*((swap or {}).get(word, word) for word in compose[name]["command"]), **pipes)

        async def healthy(name, process, port=3000):
            kind, *words = (word.replace("$$", "$") for word in compose[name]["healthcheck"]["test"])
            check = ["sh", "-c", *words] if kind == "CMD-SHELL" else [w.replace("3000", str(port)) for w in words]
            while (
                not (tmp_path / name).exists()
                or (await asyncio.to_thread(run, tmp_path, *check, RELEVO_PULSE_FILE=str(tmp_path / name))).code
            ):
                assert process.returncode is None, name
                await asyncio.sleep(0.3)

        try:
            setups = [await start("setup", stdout=PIPE) for _ in range(2)]
            said = sorted([(await setup.communicate())[0].decode() for setup in setups])
            assert (said[0].startswith("Sign in as ana@example.com"), said[1]) == (True, "Up to date.\n")

            ports = [free_port(), free_port()]
            apis = [await start("api", {"0.0.0.0": "127.0.0.1", "3000": port}) for port in ports]
            workers = {name: await start(name) for name in ("chat-worker", "bulk-worker")}
            for api, port in zip(apis, ports, strict=True):
                await healthy("api", api, port)
            for name, worker in workers.items():
                await healthy(name, worker)

            first, second = (httpx2.AsyncClient(base_url=f"http://127.0.0.1:{port}", timeout=60) for port in ports)
            async with first, second:
                login = await first.post(
                    "/auth/login", json={"email": "ana@example.com", "password": said[0].split()[-1]}
                )
                assert "strict-transport-security" in login.headers
                one, other = (Api(None, http, login.json()["data"]["token"]) for http in (first, second))

                gate = Gate()
                model.script(say("Hola. ", gate, "Adiós."))
                events = one.events("POST", "/chat/stream", {"message": "Hola"})
                turn = (await anext(events)).data["turn_id"]
                await gate.reached()
                apis[0].send_signal(signal.SIGTERM)
                await refuses_connections(ports[0])
                workers["chat-worker"].send_signal(signal.SIGTERM)
                gate.open()
                assert [event async for event in other.events("GET", f"/chat/turns/{turn}/stream")][-1].kind == "done"
                await events.aclose()
            assert sum("messages" in request for request in model.requests) == 1

            for process in (apis[1], workers["bulk-worker"]):
                process.send_signal(signal.SIGTERM)
            assert [await process.wait() for process in (*apis, *workers.values())] == [0, 0, 0, 0]
        finally:
            await processes.kill_all()


async def refuses_connections(port):
    with suppress(ConnectionError):
        while True:
            (await asyncio.open_connection("127.0.0.1", port))[1].close()
            await asyncio.sleep(0.05)
