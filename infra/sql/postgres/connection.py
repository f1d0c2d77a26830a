"""Opens a connection to Postgres that uses nothing of this machine's: no password file, certificate or ticket."""

import os
import ssl
import tempfile

import psycopg

from infra.sql import failures
from infra.sql.link import PATIENCE
from infra.sql.login import Login

_NO_FILE = f"{os.devnull}/none"


def connect(login: Login, address: str) -> psycopg.Connection:
    with tempfile.NamedTemporaryFile("w", suffix=".pem") as authority:
        authority.write(login.authority)
        authority.flush()
        trusted = authority.name if login.authority else ssl.get_default_verify_paths().cafile or "system"
        try:
            return psycopg.connect(
                host=login.host,
                hostaddr=address,
                port=login.port,
                dbname=login.database,
                user=login.username,
                password=login.password,
                passfile=_NO_FILE,
                sslmode=login.tls,
                sslrootcert=trusted if login.tls.startswith("verify") else _NO_FILE,
                sslcertmode="disable",
                gssencmode="disable",
                require_auth="none,password,md5,scram-sha-256",
                options="",
                client_encoding="UTF8",
                application_name="Relevo",
                connect_timeout=PATIENCE,
                autocommit=True,
            )
        except psycopg.Error as error:
            # libpq gives no code for a failure to connect, only text.
            reason = str(error).rpartition("failed: ")[2] if "FATAL" not in str(error) else str(error)
            if "FATAL" in reason and not any(passing in reason for passing in ("too many", "system is", "slots")):
                raise failures.not_admitted(reason.partition("FATAL:")[2]) from None
            if "password" in reason:
                raise failures.not_admitted(reason) from None
            if "SSL" in reason or "certificate" in reason:
                raise failures.not_secure(reason) from None
            raise failures.unreachable(reason) from None
