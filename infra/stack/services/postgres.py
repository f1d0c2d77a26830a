"""Postgres, over loopback TCP only, with a generated password."""

import shutil
import signal
import subprocess
from dataclasses import replace

from infra.stack.services.site import LOOPBACK, Prepared, Site

PACKAGES = ("postgresql 18.*",)
OPTIONS = {
    "listen_addresses": LOOPBACK,
    "unix_socket_directories": "",  # A socket's path may have only about 100 characters.
    "max_connections": 300,
    "shared_buffers": "256MB",
    "fsync": "on",
    "random_page_cost": 1.1,
    "jit": "off",
    "log_checkpoints": "off",
    # Failed statements and their rows hold people's text.
    "log_error_verbosity": "terse",
    "log_min_error_statement": "panic",
}


def prepare(site: Site) -> Prepared:
    port, password = site.port("sql"), site.secret("password")
    if not (site.folder / "data").exists():
        _create(site, password)
    # After a crash the id in this file may be another process's, and Postgres would refuse to start.
    # Its shared memory still keeps a second server off the same data.
    (site.folder / "data/postmaster.pid").unlink(missing_ok=True)

    def ready() -> bool:
        probe = [str(site.prefix / "bin/pg_isready"), "-q", "-h", LOOPBACK, "-p", str(port), "-U", "relevo"]
        return subprocess.call(probe, env={}) == 0

    options = [f"--{name}={value}" for name, value in OPTIONS.items()]
    program = site.program(["postgres", "-D", "data", "-p", str(port), *options], ready)
    # On SIGTERM Postgres would wait for every client to leave.
    program = replace(program, stop_signal=signal.SIGINT)
    return program, {"database_url": f"postgresql://relevo:{password}@{LOOPBACK}:{port}/relevo"}


def _create(site: Site, password: str) -> None:
    shutil.rmtree(site.folder / "new", ignore_errors=True)
    site.write("password", password)
    site.run(
        *("initdb", "-D", "new", "--username=relevo", "--pwfile=password", "--auth=scram-sha-256"),
        *("--encoding=UTF8", "--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"),
    )
    (site.folder / "password").unlink()
    create = "CREATE DATABASE relevo\n"
    site.run("postgres", "--single", "-D", "new", "--exit_on_error=on", "postgres", stdin=create)
    (site.folder / "new").rename(site.folder / "data")
