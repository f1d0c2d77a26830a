"""Each TLS mode, against real servers whose certificate comes from an authority made here."""

import os
import signal
import subprocess
import time
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from infra.errors import Invalid, Unavailable
from infra.sql.login import Login, parse_url
from infra.sql.reader import Reader
from infra.stack.programs import install
from infra.stack.services.postgres import PACKAGES
from infra.stack.unprivileged import service_user, unprivileged
from tests.support.processes import free_port
from tests.support.sql import service_folder

# It resolves nowhere, so these connections also show that only the vetted address is used.
NAME = "erp.invalid"


def certificate(name, signer=None):
    key, subject, now = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string(f"CN={name}"),
        datetime.now(UTC),
    )
    issuer, issuer_key = (signer[0].subject, signer[1]) if signer else (subject, key)
    builder = (
        x509.CertificateBuilder(issuer, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=1))
        .add_extension(x509.BasicConstraints(ca=not signer, path_length=None), critical=True)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(name)]), critical=False)
    )
    return builder.sign(issuer_key, hashes.SHA256()), key


AUTHORITY, STRANGER = certificate("authority.invalid"), certificate("stranger.invalid")


def pem(pair):
    return pair[0].public_bytes(Encoding.PEM).decode()


@pytest.fixture
def folder():
    server = certificate(NAME, AUTHORITY)
    key = server[1].private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode()
    with service_folder() as folder:
        for name, content in (("server.crt", pem(server)), ("server.key", key), ("ca.crt", pem(AUTHORITY))):
            (folder / name).write_text(content)
            (folder / name).chmod(0o600)
            os.chown(folder / name, *(service_user() or (-1, -1)))
        yield folder


@pytest.fixture
def secure_postgres(services, folder):
    prefix, port = install(services, *PACKAGES), free_port()

    def program(name, *arguments):
        return unprivileged([str(prefix / "bin" / name), *map(str, arguments)], folder, prefix)

    create = program("initdb", "-D", folder / "data", "--username=reader", "--auth=trust", "--no-sync", "--locale=C")
    subprocess.run(create, check=True, capture_output=True)
    options = ["--listen_addresses=127.0.0.1", "--unix_socket_directories=", "--shared_buffers=2MB", "--fsync=off"]
    options += ["--ssl=on", f"--ssl_cert_file={folder}/server.crt", f"--ssl_key_file={folder}/server.key"]
    with subprocess.Popen(program("postgres", "-D", folder / "data", "-p", port, *options)) as server:
        try:
            while subprocess.call(
                [prefix / "bin/pg_isready", "-q", "-h", "127.0.0.1", "-p", str(port), "-U", "reader"]
            ):
                assert server.poll() is None
                time.sleep(0.05)
            yield Login("postgres", NAME, port, "postgres", "reader", "")
        finally:
            server.send_signal(signal.SIGQUIT)


@pytest.fixture
def secure_mysql(mysql, folder):
    def use(*files):
        settings = zip(("ssl_cert", "ssl_key", "ssl_ca"), files, strict=True)
        mysql.execute(*(f"SET GLOBAL {name} = '{file}'" for name, file in settings), "ALTER INSTANCE RELOAD TLS")

    [before] = mysql.execute("SELECT @@ssl_cert, @@ssl_key, @@ssl_ca")
    use(folder / "server.crt", folder / "server.key", folder / "ca.crt")
    yield replace(parse_url(mysql.url), host=NAME)
    use(*before)


async def read(login, sql, max_rows=1, **changes):
    async def locate():
        return ["127.0.0.1"]

    with closing(Reader(replace(login, **changes), "UTC", locate)) as reader:
        return await reader.read(lambda session: session.rows(sql, max_rows).rows)


async def check_modes(login, cipher_query):
    async def is_encrypted(**changes):
        return bool((await read(login, cipher_query, **changes))[0][-1])

    assert await is_encrypted(tls="verify-full", authority=pem(STRANGER) + pem(AUTHORITY))
    assert await is_encrypted(tls="verify-ca", authority=pem(AUTHORITY), host="other.invalid")
    assert await is_encrypted(tls="require", host="other.invalid")
    assert not await is_encrypted(tls="disable")
    for wrong in (
        {"tls": "verify-full"},
        {"tls": "verify-full", "authority": pem(AUTHORITY), "host": "other.invalid"},
        {"tls": "verify-ca", "authority": pem(STRANGER)},
    ):
        with pytest.raises(Invalid, match="could not be secured"):
            await is_encrypted(**wrong)


async def test_postgres_checks_what_each_mode_promises(secure_postgres):
    await check_modes(secure_postgres, "SELECT cipher FROM pg_stat_ssl WHERE pid = pg_backend_pid()")
    # Rows of every size round a TLS record's, and a query longer than any buffer on the way.
    sql = f"SELECT repeat('x', n * 137) FROM generate_series(1, 500) n /* {'y' * 1_000_000} */"
    rows = await read(secure_postgres, sql, 500, tls="require")
    assert [len(text) for [text] in rows] == [n * 137 for n in range(1, 501)]


async def test_mysql_checks_what_each_mode_promises(secure_mysql):
    await check_modes(secure_mysql, "SHOW SESSION STATUS LIKE 'Ssl_cipher'")


async def test_a_server_without_tls_is_not_spoken_to_in_the_clear(postgres):
    with pytest.raises(Invalid, match="could not be secured"):
        await read(parse_url(postgres.url), "SELECT 1", tls="require")


@pytest.mark.parametrize("engine", ["postgres", "mysql"])
async def test_a_server_that_is_down_is_worth_another_attempt(engine):
    with pytest.raises(Unavailable, match="Could not connect"):
        await read(Login(engine, NAME, free_port(), "erp", "reader", "secret"), "SELECT 1")


@pytest.mark.parametrize(
    "authority", ["not a certificate", "-----BEGIN CERTIFICATE-----\nñ\n-----END CERTIFICATE-----"]
)
def test_an_authority_must_be_a_certificate(authority):
    with pytest.raises(Invalid, match="PEM"):
        parse_url("postgresql://reader@db.example/erp", authority)
