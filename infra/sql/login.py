"""Where a source is and who reads it. A driver is given these fields, and never a URL or its options."""

import re
import ssl
from dataclasses import dataclass, field
from typing import Literal, get_args
from urllib.parse import parse_qsl, unquote, urlsplit

from infra.errors import Invalid
from infra.outbound import is_loopback
from infra.sql.types import EngineKind

Tls = Literal["disable", "require", "verify-ca", "verify-full"]

PORTS: dict[EngineKind, int] = {"postgres": 5432, "mysql": 3306, "mssql": 1433}
MAX_AUTHORITY = 300_000

_SCHEMES: dict[str, EngineKind] = {
    "postgres": "postgres",
    "postgresql": "postgres",
    "mysql": "mysql",
    "mariadb": "mysql",
    "mssql": "mssql",
    "sqlserver": "mssql",
}
_TLS_OPTIONS = ("sslmode", "ssl-mode", "tls")
_TLS_SPELLINGS: dict[str, Tls] = {
    **{mode: mode for mode in get_args(Tls)},
    "disabled": "disable",
    "required": "require",
    "verify-identity": "verify-full",
}
_HOST = re.compile(r"[A-Za-z0-9_]([A-Za-z0-9_.-]{0,252})|[0-9A-Fa-f:.]{2,45}")
_UNUSABLE = re.compile("[\x00-\x1f\ud800-\udfff]")


@dataclass(frozen=True)
class Login:
    engine: EngineKind
    host: str
    port: int
    database: str
    username: str
    password: str = field(repr=False)
    tls: Tls = "verify-full"
    # In PEM. Empty means the authorities that the system trusts.
    authority: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        if not _HOST.fullmatch(self.host) or not 0 < self.port < 65536:
            raise Invalid(
                "The server must be one name or IP address, and its port 1 to 65535.",
                es="El servidor debe ser un solo nombre o dirección IP, y su puerto ir de 1 a 65535.",
            )
        if not all(0 < len(name) <= 128 and not _UNUSABLE.search(name) for name in (self.database, self.username)):
            raise Invalid(
                "Give the database and the user, each of up to 128 characters.",
                es="Indica la base de datos y el usuario, cada uno de hasta 128 caracteres.",
            )
        if len(self.password) > 2_000 or _UNUSABLE.search(self.password):
            raise Invalid(
                "The password is too long or holds a control character. Type it again.",
                es="La contraseña es demasiado larga o contiene un carácter de control. Escríbela de nuevo.",
            )
        self._check_authority()

    def _check_authority(self) -> None:
        if self.engine == "mssql" and (self.authority or self.tls == "verify-ca"):
            raise Invalid(
                "SQL Server's driver trusts only the system's authorities. Add yours there, and choose verify-full.",
                es="El controlador de SQL Server solo confía en las autoridades del sistema. Añade la tuya allí y "
                "elige verify-full.",
            )
        if self.tls == "verify-ca" and not self.authority:
            raise Invalid(
                "The TLS mode verify-ca needs the certificate of the server's authority.",
                es="El modo de TLS verify-ca necesita el certificado de la autoridad del servidor.",
            )
        if self.authority and not self.tls.startswith("verify"):
            raise Invalid(
                f"The TLS mode {self.tls} checks no certificate. Choose verify-full, or leave the certificate out.",
                es=f"El modo de TLS {self.tls} no comprueba certificados. Elige verify-full o quita el certificado.",
            )
        if self.authority and not _is_certificate(self.authority):
            raise Invalid(
                "The authority must be a certificate in PEM, from -----BEGIN CERTIFICATE-----, with no private key.",
                es="La autoridad debe ser un certificado PEM, desde -----BEGIN CERTIFICATE-----, sin clave privada.",
            )


def default_tls(host: str, authority: str) -> Tls:
    """A checked certificate, unless the connection never leaves this machine."""
    return "disable" if is_loopback(host) and not authority else "verify-full"


def parse_url(url: str, authority: str = "") -> Login:
    """Reads `postgresql://user:password@host:port/database?sslmode=verify-full`. No error repeats any of it."""
    try:
        parts = urlsplit(url.strip())
        engine = _SCHEMES[parts.scheme.partition("+")[0]]
        host, port = parts.hostname or "", PORTS[engine] if parts.port is None else parts.port
        if parts.fragment or "@" in parts.path + parts.query:
            raise ValueError("the password has a character that ends a URL's host")
    except (KeyError, ValueError):
        raise Invalid(
            "A source's URL looks like postgresql://user:password@host:5432/database, or begins with mysql:// or "
            "mssql://. In the password, write / as %2F, ? as %3F and # as %23.",
            es="La URL de una fuente es como postgresql://usuario:clave@servidor:5432/base, o empieza por mysql:// "
            "o mssql://. En la contraseña, escribe / como %2F, ? como %3F y # como %23.",
        ) from None
    tls = default_tls(host, authority)
    for name, value in parse_qsl(parts.query, keep_blank_values=True):
        name, value = (text.lower().replace("_", "-") for text in (name, value))
        if name in _TLS_OPTIONS and value in _TLS_SPELLINGS:
            tls = _TLS_SPELLINGS[value]
        elif name != "charset":  # Harmless, and common in MySQL's URLs. The connection is always UTF-8.
            modes = ", ".join(get_args(Tls))
            raise Invalid(
                f"The only option that a source's URL takes is sslmode, one of {modes}. Remove the others.",
                es=f"La única opción que admite la URL de una fuente es sslmode: {modes}. Quita las demás.",
            )
    database, username, password = (unquote(text or "") for text in (parts.path[1:], parts.username, parts.password))
    return Login(engine, host, port, database, username, password, tls, authority.strip())


def _is_certificate(text: str) -> bool:
    if len(text) > MAX_AUTHORITY or "PRIVATE KEY" in text:
        return False
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=text)
    except (ssl.SSLError, TypeError, ValueError):
        return False
    return True
