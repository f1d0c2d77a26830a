from infra.errors import Invalid


class Refused(Invalid):
    """`reason` is the error's name in the OAuth RFCs."""

    def __init__(self, reason: str, message: str, *, es: str | None = None) -> None:
        super().__init__(message, es=es)
        self.reason = reason
