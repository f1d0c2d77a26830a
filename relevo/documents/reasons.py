"""An error as a row keeps it, to be shown later in its reader's language."""

from typing import Any

from infra.errors import RelevoError


def reason_of(error: RelevoError) -> dict[str, Any]:
    return {"code": error.code, "en": str(error), "es": error.es}
