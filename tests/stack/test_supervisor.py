import os
import signal
import socket
import subprocess
import sys
from dataclasses import replace

import psutil
import pytest

from infra.errors import Conflict, Invalid, Unavailable
from infra.settings import Settings
from infra.stack import home as homes
from infra.stack import programs, services_running
from infra.stack.findings import examine_machine
from infra.stack.home import Home
from infra.stack.processes import Process, stop
from infra.stack.product import local_url
from infra.stack.status import current_status
from infra.stack.supervisor import Program, backoff, supervising
from infra.stack.unprivileged import service_user, unprivileged

EXTERNAL = {
    "database_url": "postgresql://db",
    "temporal_url": "t:1",
    "opensearch_url": "http://o",
    "s3_url": "http://s",
}


def python(code):
    return [sys.executable, "-c", code]


@pytest.fixture
def home(tmp_path):
    home = Home(tmp_path / "home")
    with home.locked():
        pass
    return home


def test_a_port_is_kept_until_something_else_takes_it(home):
    first = home.port("a")
    assert Home(home.path).port("a") == first
    assert home.port("b", preferred=first) != first
    with socket.create_server(("127.0.0.1", first)):
        second = home.port("a")
    assert second != first
    assert home.port("a") == second


def test_a_secret_is_made_once_and_kept_private(home):
    assert home.secret("a") == Home(home.path).secret("a") != home.secret("b")
    assert home.choices.stat().st_mode & 0o777 == 0o600


def test_a_home_has_one_supervisor(home):
    with supervising(home), pytest.raises(Conflict, match="already running"), supervising(home):
        pass


def test_a_folder_that_held_something_keeps_its_permissions(tmp_path):
    (tmp_path / "letter.txt").touch()
    tmp_path.chmod(0o750)
    with Home(tmp_path).locked():
        assert tmp_path.stat().st_mode & 0o777 == 0o750


def test_a_home_that_is_a_file_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Invalid, match="RELEVO_HOME"), Home(tmp_path / "file").locked():
        pass


def test_a_full_log_moves_aside_while_its_writer_carries_on(home, monkeypatch):
    monkeypatch.setattr(homes, "LOG_BYTES", 10)
    with home.log("api").open("ab", buffering=0) as log:
        log.write(b"dropped 0123456789")
        home.rotate_logs()
        log.write(b"new")
    assert home.log_tail("api") == "new"
    assert (home.logs / "api.log.1").read_text() == "0123456789"


def test_a_process_that_only_shares_the_id_is_left_alone():
    with subprocess.Popen(python("input()"), stdin=subprocess.PIPE) as stranger:
        known = Process.of(stranger.pid)
        stop([replace(known, started="another time")])
        assert known.alive()
        stop([known])
        assert stranger.wait() == -signal.SIGTERM


def test_a_process_that_ignores_the_request_is_killed_with_its_children():
    code = """
import os, signal
signal.signal(signal.SIGTERM, signal.SIG_IGN)
if os.fork() == 0:
    os.setsid()
    print(os.getpid(), flush=True)
signal.pause()
"""
    with subprocess.Popen(python(code), stdout=subprocess.PIPE) as parent:
        child = Process.of(int(parent.stdout.readline()))
        stop([Process.of(parent.pid)], patience=0.1)
        assert parent.wait() == -signal.SIGKILL
        assert not child.alive()


def test_a_program_that_keeps_dying_is_reported_with_its_log(home):
    with supervising(home) as supervisor:
        supervisor.start(Program("api", python("raise SystemExit('no such table')"), ready=lambda: False))
        with pytest.raises(Unavailable, match=r"(?s)api did not start.*(no such table.*){3}"):
            supervisor.wait_until_ready()
        [wrong] = [f for f in examine_machine(Settings(home=home.path)) if f.name == "api process"]
        assert not wrong.ok
        assert "no such table" in wrong.detail
    assert current_status(Settings(home=home.path)).state == "stopped"


def test_restarts_slow_down_up_to_a_limit():
    assert [backoff(deaths) for deaths in (1, 2, 3, 7, 5000)] == [0.5, 1, 2, 30, 30]


def test_a_service_with_a_url_is_neither_installed_nor_started(tmp_path):
    settings = Settings(home=tmp_path / "home", cache=tmp_path / "cache", **EXTERNAL)
    with services_running(settings) as variables:
        assert variables == {}
        assert {service.state for service in current_status(settings).services.values()} == {"external"}
    assert not settings.cache.exists()


def test_doctor_notices_readable_secrets(home):
    settings = Settings(home=home.path)
    settings.local_env.touch()
    settings.local_env.chmod(0o644)
    [secrets] = [finding for finding in examine_machine(settings) if finding.name == "secrets"]
    assert (secrets.ok, secrets.remedy) == (False, f"Run: chmod go-rwx {settings.local_env}")


def test_an_interrupted_install_is_done_again_from_nothing(tmp_path, monkeypatch):
    attempts = []

    async def download(specs, prefix, packages):
        attempts.append(specs)
        prefix.mkdir()
        (prefix / f"attempt-{len(attempts)}").touch()
        if len(attempts) == 1:
            raise ConnectionError("connection reset")

    monkeypatch.setattr(programs, "_download", download)
    settings = Settings(cache=tmp_path)
    with pytest.raises(Unavailable, match="nodejs from conda-forge: connection reset"):
        programs.install(settings, "nodejs 24.*")
    prefix = programs.install(settings, "nodejs 24.*")
    assert programs.install(settings, "nodejs 24.*") == prefix
    assert [path.name for path in prefix.glob("attempt-*")] == ["attempt-2"]


@pytest.mark.skipif(os.geteuid() != 0 or not psutil.LINUX, reason="only root on Linux changes user")
def test_a_service_below_a_closed_folder_sees_only_its_own(tmp_path):
    folder, prefix = tmp_path / "service", tmp_path / "prefix"
    for path in (folder, prefix):
        path.mkdir()
    os.chown(folder, *service_user())
    (tmp_path / "local.env").touch()
    tmp_path.chmod(0o700)
    command = unprivileged(["/bin/sh", "-c", 'id -un; ls ..; touch "$PWD/state"'], folder, prefix)
    assert subprocess.check_output(command, text=True).split() == ["nobody", "prefix", "service"]
    assert (folder / "state").exists()
    assert tmp_path.stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize(
    ("host", "url"),
    [("0.0.0.0", "http://127.0.0.1:80"), ("::", "http://[::1]:80"), ("localhost", "http://localhost:80")],
)
def test_the_address_shown_can_be_opened(host, url):
    assert local_url(host, 80) == url
