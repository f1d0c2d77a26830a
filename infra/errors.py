"""The one family of errors. A code is stable; a message says what happened and what to do next."""

from typing import ClassVar, Literal

Language = Literal["es", "en"]


class RelevoError(Exception):
    """A failure whose message is safe to show. Anything else is masked at the edges.

    `es` is the message in Spanish. Only messages meant for the operator's terminal go without it.
    """

    code: ClassVar[str] = "internal"

    def __init__(self, message: str, *, es: str | None = None, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.es = es or message
        self.retry_after = retry_after

    def message(self, language: Language) -> str:
        return self.es if language == "es" else str(self)


class Invalid(RelevoError):
    code = "invalid_input"


class Unauthenticated(RelevoError):
    code = "unauthenticated"


class Forbidden(RelevoError):
    code = "forbidden"


class NotFound(RelevoError):
    """Also raised for what exists but the caller may not see, so the two can't be told apart."""

    code = "not_found"


class Conflict(RelevoError):
    code = "conflict"


class TooLarge(RelevoError):
    code = "too_large"


class RateLimited(RelevoError):
    code = "rate_limited"


class Unavailable(RelevoError):
    """Something that Relevo depends on did not answer. The only kind that activities retry."""

    code = "unavailable"


def masked(error: BaseException) -> RelevoError:
    """What a caller may be told about `error`."""
    if isinstance(error, RelevoError):
        return error
    return RelevoError(
        "Something went wrong inside Relevo. Try again; the operator will find the cause in the log.",
        es="Algo falló dentro de Relevo. Inténtalo de nuevo; el operador encontrará la causa en el registro.",
    )
