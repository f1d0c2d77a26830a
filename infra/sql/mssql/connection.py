"""Opens a connection to SQL Server with Microsoft's driver, an optional extra. Never run against a server."""

from importlib import import_module
from typing import Any

from infra.errors import Invalid
from infra.sql import failures
from infra.sql.link import PATIENCE
from infra.sql.login import Login


def driver() -> Any:
    try:
        module = import_module("mssql_python")
    except ImportError:
        raise Invalid(
            "SQL Server needs a driver that is not installed. Ask the operator to install Relevo's extra `sqlserver`.",
            es="SQL Server necesita un controlador que no está instalado. Pide al operador el extra `sqlserver`.",
        ) from None
    return module


def connection_string(login: Login, address: str) -> str:
    """Every value is in braces, inside which a semicolon can't begin another option."""
    options = {
        "Server": f"tcp:{address},{login.port}",
        "Database": login.database,
        "UID": login.username,
        "PWD": login.password,
        "Encrypt": "no" if login.tls == "disable" else "yes",
        "TrustServerCertificate": "no" if login.tls == "verify-full" else "yes",
        "HostnameInCertificate": login.host,
        "ConnectRetryCount": "0",
    }
    return ";".join(name + "={" + value.replace("}", "}}") + "}" for name, value in options.items())


def connect(login: Login, address: str) -> Any:
    module = driver()
    module.pooling(enabled=False)
    try:
        return module.connect(connection_string(login, address), autocommit=True, timeout=PATIENCE)
    except module.Error as error:
        reason = str(error)
        if "Login failed" in reason or "Cannot open database" in reason:
            raise failures.not_admitted(reason) from None
        if "SSL" in reason or "certificate" in reason:
            raise failures.not_secure(reason) from None
        raise failures.unreachable(reason) from None
