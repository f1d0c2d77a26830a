"""A provider's failures as Relevo's errors.

The provider's own sentence is matched but never repeated, because it may quote the key or the prompt.
"""

import math
import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from infra.errors import RelevoError, Unavailable
from infra.models.types import ModelRefused, ToolsUnsupported, WindowExceeded

LONGEST_WAIT = 3600

_WINDOW = re.compile(
    r"context_length_exceeded|exceed_context_size|(?:prompt|input) is too long"
    r"|maximum (?:context|model) length"
    r"|exceed.{0,40}context (?:size|window|length|limit)|context (?:size|window|length).{0,20}exceeded"
)
_QUOTA = re.compile(
    r"insufficient.(?:quota|balance|credits)|credit balance is too low|daily free allocation"
    r"|code\W{1,4}3036\b"
)
_BAD_KEY = re.compile(r"invalid.api.key|api key not valid|incorrect api key")
_NO_MODEL = re.compile(
    r"model_not_found|no such model|(?:invalid|unknown) model|\bmodel: |code\W{1,4}(?:5007|5028)\b"
    r"|\bmodel\b.{0,120}(?:not found|not exist|deprecated|decommissioned)"
)
_NO_TOOLS = re.compile(r"not support (?:tool|function)|enable-auto-tool-choice|requires --jinja")
_NO_IMAGES = re.compile(r"not support (?:image|vision)|image.{0,20} not supported|not a multimodal")
_FIELD = re.compile(
    r"\b(?:max_completion_tokens|max_tokens|reasoning_content|reasoning_effort|response_format|stream_options)\b"
)


def from_status(status: int, body: str, retry_after: str | None) -> RelevoError:
    said = body[:4000].lower()
    if status == 402 or _QUOTA.search(said):
        return ModelRefused(
            "The model provider's quota or credit is used up. An administrator must top it up.",
            es="La cuota o el saldo del proveedor del modelo se agotó. Un administrador debe recargarlo.",
        )
    if status != 429 and (status == 413 or _WINDOW.search(said)):
        return _window_exceeded()
    if lacking := _lacking(said):
        return lacking
    if status in (408, 409, 429) or status >= 500:
        return Unavailable(
            f"The model provider is busy or failing (HTTP {status}). Try again shortly.",
            es=f"El proveedor del modelo está saturado o falla (HTTP {status}). Inténtalo en un momento.",
            retry_after=seconds_to_wait(retry_after, datetime.now(UTC)),
        )
    return _refusal(status, said)


def _lacking(said: str) -> ModelRefused | None:
    if _NO_TOOLS.search(said):
        return ToolsUnsupported(
            "The model can't call tools. An administrator must switch them on or choose another.",
            es="El modelo no puede usar herramientas. Un administrador debe activarlas o elegir otro.",
        )
    if _NO_IMAGES.search(said):
        return ModelRefused(
            "The model can't read images. An administrator must choose one that can.",
            es="El modelo no puede leer imágenes. Un administrador debe elegir uno que pueda.",
        )
    return None


def _refusal(status: int, said: str) -> ModelRefused:
    if status in (401, 403) or _BAD_KEY.search(said):
        return ModelRefused(
            f"The model provider rejected the key (HTTP {status}). An administrator must check it.",
            es=f"El proveedor del modelo rechazó la clave (HTTP {status}). Un administrador debe revisarla.",
        )
    if _NO_MODEL.search(said):
        return ModelRefused(
            "The provider has no model of that name. An administrator must choose one that it offers.",
            es="El proveedor no tiene un modelo con ese nombre. Un administrador debe elegir otro.",
        )
    if status < 400:
        return ModelRefused(
            "The model's address redirects elsewhere. An administrator must give the final address.",
            es="La dirección del modelo redirige a otra. Un administrador debe indicar la definitiva.",
        )
    if status in (404, 405):
        return not_a_model()
    detail = f"HTTP {status}, {named[0]}" if (named := _FIELD.search(said)) else f"HTTP {status}"
    return ModelRefused(
        f"The provider rejected the request ({detail}). An administrator must check the model's profile.",
        es=f"El proveedor rechazó la petición ({detail}). Un administrador debe revisar el perfil.",
    )


def from_stream(error: object) -> RelevoError:
    """For an error that arrives after the provider answered 200."""
    return _window_exceeded() if _WINDOW.search(str(error)[:4000].lower()) else interrupted()


def seconds_to_wait(header: str | None, now: datetime) -> float | None:
    """Retry-After holds either seconds or a date."""
    if not header:
        return None
    try:
        seconds = float(header)
    except ValueError:
        try:
            when = parsedate_to_datetime(header)
        except (ValueError, OverflowError):
            return None
        seconds = (when.replace(tzinfo=when.tzinfo or UTC) - now).total_seconds()
    return None if math.isnan(seconds) else min(max(seconds, 0), LONGEST_WAIT)


def _window_exceeded() -> WindowExceeded:
    return WindowExceeded(
        "The conversation is too long for the model. Start a new one, or ask for less at a time.",
        es="La conversación es demasiado larga para el modelo. Empieza otra o pide menos cada vez.",
    )


def interrupted() -> Unavailable:
    return Unavailable(
        "The model's reply broke off before its end. Try again.",
        es="La respuesta del modelo se cortó antes de terminar. Inténtalo de nuevo.",
    )


def unreachable() -> Unavailable:
    return Unavailable(
        "The model could not be reached. Try again, or ask an administrator to check its address.",
        es="No se pudo conectar con el modelo. Inténtalo de nuevo o pide que se revise su dirección.",
    )


def stalled(seconds: float) -> Unavailable:
    return Unavailable(
        f"The model sent nothing for {seconds:g} s. Try again, or ask an administrator to allow it longer.",
        es=f"El modelo no envió nada en {seconds:g} s. Inténtalo de nuevo o pide que se le dé más tiempo.",
    )


def untrusted() -> ModelRefused:
    return ModelRefused(
        "The model server's TLS certificate is not trusted. The operator must renew it or trust its issuer.",
        es="El certificado TLS del modelo no es de confianza. El operador debe revisarlo.",
    )


def not_a_model() -> ModelRefused:
    return ModelRefused(
        "The model's address doesn't answer as an OpenAI-compatible API. Check it: most end in /v1.",
        es="La dirección del modelo no responde como una API de OpenAI. Revísala: suelen acabar en /v1.",
    )


def too_large() -> ModelRefused:
    return ModelRefused(
        "The model's reply is larger than Relevo accepts. Ask for less at a time.",
        es="La respuesta del modelo es mayor de lo que Relevo admite. Pide menos cada vez.",
    )


def unusable_answer() -> ModelRefused:
    return ModelRefused(
        "The model did not answer in the form that was asked for. Reword the request or use another model.",
        es="El modelo no respondió con la forma que se le pidió. Reformula la petición o usa otro modelo.",
    )


def answer_cut_short() -> ModelRefused:
    return ModelRefused(
        "The model ran out of room before finishing its answer. Ask for less at a time.",
        es="El modelo se quedó sin espacio antes de terminar su respuesta. Pide menos cada vez.",
    )


def declined() -> ModelRefused:
    return ModelRefused(
        "The model declined to answer. Reword the request.",
        es="El modelo se negó a responder. Reformula la petición.",
    )
