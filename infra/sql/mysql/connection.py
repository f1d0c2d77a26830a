"""Opens a connection to MySQL or MariaDB: one statement at a time, no local files, and rows of a bounded size."""

import socket
import ssl
from contextlib import suppress
from typing import Any

import pymysql
from pymysql.constants import ER
from pymysql.converters import encoders

from infra.sql import failures
from infra.sql.link import PATIENCE
from infra.sql.login import Login

_RESET_CONNECTION = 0x1F
_NO_TLS = 2026
_FIRST_CLIENT_ERROR, _LAST_CLIENT_ERROR = 2000, 2999


class Connection(pymysql.Connection):
    """PyMySQL has no public way to do these things."""

    _sock: socket.socket | None
    _result: Any
    server_thread_id: tuple[int]
    _received = 0

    def _read_bytes(self, num_bytes: int) -> Any:
        self._received += num_bytes
        if self._received > failures.MAX_ROW_BYTES:
            raise failures.row_too_large()
        return super()._read_bytes(num_bytes)  # type: ignore[misc]

    def next_row(self, result: Any) -> Any:
        self._received = 0
        return result._read_rowdata_packet_unbuffered()

    def expect_answer(self, seconds: float) -> None:
        """An answer, like a row, is refused once it passes the limit of size."""
        self._received = 0
        self._read_timeout = self._write_timeout = seconds

    def reset(self) -> None:
        """Rolls back, and drops the session's locks, variables and settings."""
        self._execute_command(_RESET_CONNECTION, "")  # type: ignore[attr-defined]
        self._read_ok_packet()  # type: ignore[attr-defined]

    def cut(self) -> None:
        if sock := self._sock:
            with suppress(OSError):
                # Not TLS's own shutdown, which would pull its state from under the thread that is reading.
                socket.socket.shutdown(sock, socket.SHUT_RDWR)

    def discard(self) -> None:
        """Closes without reading the rest of a result."""
        if self._result:
            self._result.unbuffered_active = False
        with suppress(pymysql.Error):
            self.close()


def connect(login: Login, address: str) -> Connection:
    connection = Connection(
        host=login.host,
        user=login.username,
        password=login.password.encode(),
        database=login.database,
        charset="utf8mb4",
        # With no decoders and no decoding, a value arrives as the bytes that the server sent.
        conv=dict(encoders),  # type: ignore[arg-type]
        use_unicode=False,
        ssl=None if login.tls == "disable" else _tls(login),
        ssl_disabled=login.tls == "disable",
        local_infile=False,
        autocommit=None,
        read_timeout=PATIENCE,
        write_timeout=PATIENCE,
        program_name="Relevo",
        defer_connect=True,
    )
    try:
        sock = socket.create_connection((address, login.port), PATIENCE)
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.connect(sock)
    except pymysql.Error as error:
        code, reason = error.args[0], str(error.args[-1])
        if code == _NO_TLS or isinstance(getattr(error, "original_exception", None), ssl.SSLError):
            raise failures.not_secure(reason) from None
        if is_from_server(error) and code not in (ER.CON_COUNT_ERROR, ER.TOO_MANY_USER_CONNECTIONS):
            raise failures.not_admitted(reason) from None
        raise failures.unreachable(reason) from None
    except OSError as error:
        raise failures.unreachable(str(error)) from None
    except Exception:  # Whatever answered is not MySQL, and the driver tripped over what it sent.
        raise failures.unreachable("it does not answer as MySQL does") from None
    return connection


def is_from_server(error: pymysql.Error) -> bool:
    code = error.args[0] if error.args else 0
    return isinstance(code, int) and code > 0 and not _FIRST_CLIENT_ERROR <= code <= _LAST_CLIENT_ERROR


def _tls(login: Login) -> ssl.SSLContext:
    context = ssl.create_default_context(cadata=login.authority or None)
    # The certificates that MySQL makes for itself lack extensions that strict checking wants.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    context.check_hostname = login.tls == "verify-full"
    if login.tls == "require":
        context.verify_mode = ssl.CERT_NONE
    return context
