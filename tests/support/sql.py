"""Throwaway databases on real Postgres and real MySQL, each with an owner and a read-only login.

Import the fixtures that a folder needs into its conftest.py: `from tests.support.sql import *`.
MYSQL_TEST_URL names a running MySQL or MariaDB, as a login that may do anything. Without it one is started.
"""

import os
import secrets
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pymysql
import pytest
from sqlalchemy import NullPool, create_engine, make_url

from infra.database import database_url
from infra.sql.login import parse_url
from infra.sql.reader import Reader
from infra.stack.programs import install
from infra.stack.unprivileged import service_user, unprivileged
from relevo.demo.database_loading import reader_name
from relevo.sources.registry import register_source
from relevo.sources.service import close_pools
from tests.support.processes import free_port

__all__ = ["database", "local_demo", "mysql", "mysql_server", "postgres", "servers"]

ENGINES = ["postgres", "mysql"]
MYSQL_OPTIONS = [
    *("--no-defaults", "--innodb-buffer-pool-size=32M", "--skip-log-bin"),
    *("--innodb-redo-log-capacity=16M", "--innodb-flush-log-at-trx-commit=0", "--innodb-flush-method=nosync"),
    *("--innodb-doublewrite=OFF", "--innodb-use-native-aio=OFF", "--performance-schema=OFF", "--mysqlx=OFF"),
]


class Database:
    """`url` is the read-only login's, which can read every table that the owner makes."""

    def __init__(self, server_url):
        self.name = f"s{secrets.token_hex(6)}"
        self.username, self.password = f"{self.name}_reader", secrets.token_hex(12)
        self._server = make_url(server_url)
        self.engine_kind = "postgres" if self._server.drivername.startswith("postgres") else "mysql"
        self.owner_url = self._server.set(database=self.name).render_as_string(hide_password=False)
        self.url = self.url_of(self.username, self.password)
        self.engine = _engine(self.owner_url)
        self._roles, self._readers = [], []

    def url_of(self, username, password):
        url = self._server.set(database=self.name, username=username, password=password)
        return url.render_as_string(hide_password=False)

    def execute(self, *statements):
        """Runs each as the owner, exactly as written, and returns the rows of the last."""
        return _execute(self.engine, statements)

    def add_role(self, suffix):
        name = f"{self.name}_{suffix}"
        self._roles.append(name)
        self.execute(f"CREATE ROLE {name}")
        return name

    def reader(self, time_zone="UTC", url=None):
        """A reader that needs no installation."""
        login = parse_url(url or self.url)

        async def locate():
            return [login.host]

        self._readers.append(Reader(login, time_zone, locate))
        return self._readers[-1]

    async def register(self, runtime, actor, code="erp", **options):
        """`options` are `register_source`'s, such as `time_zone`."""
        async with runtime.work() as work:
            return await register_source(work, actor, code, parse_url(self.url), **options)

    def __enter__(self):
        name, user = self.name, self.username
        if self.engine_kind == "postgres":
            self._on_server(f"CREATE DATABASE {name}", f"CREATE ROLE {user} LOGIN PASSWORD '{self.password}'")
            self.execute(
                f"ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO {user}",
                f"ALTER DEFAULT PRIVILEGES GRANT USAGE ON SCHEMAS TO {user}",
            )
        else:
            self._on_server(
                f"CREATE DATABASE {name} CHARACTER SET utf8mb4",
                f"CREATE USER {user} IDENTIFIED BY '{self.password}'",
                f"GRANT SELECT, SHOW VIEW ON {name}.* TO {user}",
            )
        return self

    def __exit__(self, *_):
        close_pools()
        for reader in self._readers:
            reader.close()
        force = " WITH (FORCE)" if self.engine_kind == "postgres" else ""
        roles = [f"DROP ROLE IF EXISTS {role}" for role in self._roles]
        self._on_server(f"DROP DATABASE {self.name}{force}", f"DROP USER {self.username}", *roles)

    def _on_server(self, *statements):
        url = self._server.set(database="postgres") if self.engine_kind == "postgres" else self._server
        _execute(_engine(url), statements)


def _engine(url):
    url = make_url(url)
    driver = "postgresql+psycopg" if url.drivername.startswith("postgres") else "mysql+pymysql"
    quick = {"ssl_disabled": True} if driver.startswith("mysql") else {}
    return create_engine(
        url.set(drivername=driver), poolclass=NullPool, isolation_level="AUTOCOMMIT", connect_args=quick
    )


def _execute(engine, statements):
    with engine.connect() as connection, closing(connection.connection.cursor()) as cursor:
        for statement in statements:
            cursor.execute(statement)
        return [tuple(row) for row in cursor.fetchall()] if cursor.description else []


@contextmanager
def service_folder():
    """A folder that the unprivileged user owns."""
    folder = Path(tempfile.mkdtemp(prefix="relevo-sql-"))
    if owner := service_user():
        os.chown(folder, *owner)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def running_mysql(settings):
    """Yields the URL of its root login."""
    # The installer runs an event loop of its own.
    with ThreadPoolExecutor(1) as thread:
        prefix = thread.submit(install, settings, "mysql-server 9.*").result()
    port, password = free_port(), secrets.token_hex(12)
    with service_folder() as folder, (folder / "log").open("w") as log:
        options = [*MYSQL_OPTIONS, f"--datadir={folder}/data", f"--tmpdir={folder}"]
        command = unprivileged([str(prefix / "bin/mysqld"), *options], folder, prefix)
        (folder / "init.sql").write_text(f"ALTER USER root@localhost IDENTIFIED BY '{password}';\n")
        (folder / "init.sql").chmod(0o644)
        initialise = ["--initialize-insecure", f"--init-file={folder}/init.sql"]
        assert not subprocess.call([*command, *initialise], stderr=log), (folder / "log").read_text()
        listen = ["--bind-address=127.0.0.1", f"--port={port}", f"--socket={folder}/socket", "--max-connections=300"]
        server = subprocess.Popen([*command, *listen], stderr=log)
        try:
            while not _answers(port, password):
                assert server.poll() is None, (folder / "log").read_text()
                time.sleep(0.1)
            yield f"mysql://root:{password}@127.0.0.1:{port}"
        finally:
            server.kill()
            server.wait()


def _answers(port, password):
    with suppress(pymysql.OperationalError):
        pymysql.connect(host="127.0.0.1", port=port, user="root", password=password).close()
        return True
    return False


@pytest.fixture(scope="session")
def mysql_server(services):
    if url := os.environ.get("MYSQL_TEST_URL"):
        yield url
    else:
        with running_mysql(services) as url:
            yield url


@pytest.fixture(scope="session")
def servers(services, mysql_server):
    """By engine, for a fixture of a wider scope: `with Database(servers[engine]) as database`."""
    return {"postgres": database_url(services), "mysql": mysql_server}


@pytest.fixture
def postgres(services):
    with Database(database_url(services)) as database:
        yield database


@pytest.fixture
def mysql(mysql_server):
    with Database(mysql_server) as database:
        yield database


@pytest.fixture
def local_demo(settings):
    """For a test that calls `load_demo_database`: removes the database and the login that it makes."""
    yield
    drop_local_demo(settings)


def drop_local_demo(settings):
    close_pools()
    own = make_url(database_url(settings))
    name = f"{own.database}_demo"
    _execute(_engine(own), [f"DROP DATABASE IF EXISTS {name} WITH (FORCE)", f"DROP ROLE IF EXISTS {reader_name(name)}"])


@pytest.fixture(params=ENGINES)
def database(request, servers):
    """Runs the test on both engines."""
    with Database(servers[request.param]) as database:
        yield database
