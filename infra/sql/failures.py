"""How reading a source fails. A message may quote the engine, and never holds the password."""

from infra.errors import Forbidden, Invalid, TooLarge, Unavailable
from infra.text import visible

MAX_ROW_BYTES = 16 * 2**20


class Refused(Invalid):
    """The engine would not run the statement. The session can go on to another."""

    def __init__(self, reason: str) -> None:
        self.reason = reason = _quoted(reason)
        super().__init__(f"The source refused the query: {reason}", es=f"La fuente rechazó la consulta: {reason}")


class TooSlow(TooLarge):
    """Not Unavailable, because a second attempt would only load the source again."""

    def __init__(self, seconds: float) -> None:
        super().__init__(
            f"The query took more than {seconds:g} s and was stopped. Ask for less, or add an index at the source.",
            es=f"La consulta tardó más de {seconds:g} s y se detuvo. Pide menos datos o añade un índice en la fuente.",
        )


class Lost(Unavailable):
    def __init__(self) -> None:
        super().__init__(
            "The connection to the source was lost. Try again.",
            es="Se perdió la conexión con la fuente. Inténtalo de nuevo.",
        )


def unreachable(reason: str) -> Unavailable:
    reason = _quoted(reason)
    return Unavailable(
        f"Could not connect to the source. Check its address, and that it is running. It said: {reason}",
        es=f"No se pudo conectar con la fuente. Revisa su dirección y que esté en marcha. Detalle: {reason}",
    )


def not_admitted(reason: str) -> Invalid:
    reason = _quoted(reason)
    return Invalid(
        f"The source did not accept the login. Check the user, the password and the database. It said: {reason}",
        es=f"La fuente no aceptó el acceso. Revisa el usuario, la contraseña y la base de datos. Detalle: {reason}",
    )


def not_secure(reason: str) -> Invalid:
    reason = _quoted(reason)
    return Invalid(
        "The connection to the source could not be secured. Give the certificate of its authority, use the name "
        f"that its certificate holds, or choose another TLS mode (sslmode). It said: {reason}",
        es="No se pudo asegurar la conexión con la fuente. Indica el certificado de su autoridad, usa el nombre "
        f"que figura en su certificado o elige otro modo de TLS. Detalle: {reason}",
    )


def own_database() -> Forbidden:
    return Forbidden(
        "That is Relevo's own database or login, which can never be a source. Give another database and login.",
        es="Esa es la base de datos o el usuario del propio Relevo, que nunca pueden ser una fuente. Indica otros.",
    )


def not_a_query() -> Refused:
    return Refused("the statement is not a SELECT")


def row_too_large() -> TooLarge:
    size = MAX_ROW_BYTES // 2**20
    return TooLarge(
        f"A row of the result is larger than {size} MB. Leave out the column that holds files or very long text.",
        es=f"Una fila del resultado ocupa más de {size} MB. Quita la columna que guarda archivos o textos muy largos.",
    )


def _quoted(reason: str) -> str:
    return " ".join(visible(reason[:400]).split())
