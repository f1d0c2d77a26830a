"""One JSON object a line. An exception gives its type and frames, because its message may quote anything."""

import logging
import os
import sys
import threading
import traceback
import warnings
from collections.abc import Mapping
from contextvars import ContextVar
from datetime import UTC, datetime
from types import MappingProxyType
from typing import Any

import orjson

from infra.errors import RelevoError
from infra.telemetry.traces import trace_id

_PACKAGES = ("api", "schema", "workflows", "activities", "relevo", "infra")
MAX_CAUSES = 8

log = logging.getLogger(__name__)

_ids: ContextVar[Mapping[str, str | None]] = ContextVar("ids", default=MappingProxyType({}))


def identify(**ids: str | None) -> None:
    """For the rest of this task, so that the server's own line about a crash has them too."""
    _ids.set({**ids, "trace_id": trace_id()})


def log_as_json(level: str) -> None:
    """`level` is Relevo's own. The libraries stay at warnings."""
    from temporalio.runtime import LogForwardingConfig, LoggingConfig, Runtime, TelemetryConfig

    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for package in _PACKAGES:
        logging.getLogger(package).setLevel(level.upper())
    # SQLAlchemy names a pool's logger after its class, which is ours.
    logging.getLogger("infra.database._Pool").setLevel(logging.WARNING)
    # Each of these would otherwise print by itself, values and all.
    sys.excepthook = lambda _, error, __: log.critical("The process crashed", exc_info=error)
    threading.excepthook = lambda crash: log.error("A thread crashed", exc_info=crash.exc_value)
    warnings.showwarning = lambda _, kind, file, line, *__: log.warning("%s at %s:%d", kind.__name__, file, line)
    # Temporal's core keeps what varies in fields, apart from its sentence.
    core = LogForwardingConfig(logging.getLogger("infra.temporal"), append_log_fields_to_message=False)
    Runtime.set_default(Runtime(telemetry=TelemetryConfig(logging=LoggingConfig(LoggingConfig.default.filter, core))))


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        ours = record.name.partition(".")[0] in _PACKAGES
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _our_words(record) if ours else _library_words(record),
            "at": None if ours else f"{record.pathname}:{record.lineno}",
            **_ids.get(),
            "exceptions": _chain(record.exc_info[1]) if record.exc_info else None,
        }
        return orjson.dumps({name: value for name, value in line.items() if value}).decode()


def _our_words(record: logging.LogRecord) -> str:
    given = record.args if isinstance(record.args, tuple) else (record.args,)
    shown = tuple(
        _kind(one) if isinstance(one, BaseException) and not isinstance(one, RelevoError) else one for one in given
    )
    return str(record.msg) % shown if record.args else str(record.msg)


def _library_words(record: logging.LogRecord) -> str:
    """Only as much of the message as stands in the library's source. The rest are values, and may be anybody's."""
    if isinstance(record.msg, BaseException):
        return _kind(record.msg)
    message = str(record.msg)
    written = (
        constant
        for frame, _ in traceback.walk_stack(sys._getframe())
        if frame.f_code.co_filename == record.pathname
        for constant in frame.f_code.co_consts
        if isinstance(constant, str) and message.startswith(constant)
    )
    return max(written, key=len, default="").strip() or "A library's message was left out"


def _chain(error: BaseException | None) -> list[dict[str, Any]]:
    """The exception, then what caused it and what a group holds."""
    errors = [error] if error else []
    for one in errors:
        cause = one.__cause__ or (None if one.__suppress_context__ else one.__context__)
        held = one.exceptions if isinstance(one, BaseExceptionGroup) else ()
        errors.extend([other for other in (cause, *held) if other is not None][: MAX_CAUSES - len(errors)])
    return [{"type": _kind(one), "frames": _frames(one)} for one in errors]


def _frames(error: BaseException) -> list[str]:
    frames = traceback.walk_tb(error.__traceback__)
    return [f"{frame.f_globals.get('__name__')}:{line} {frame.f_code.co_name}" for frame, line in frames]


def _kind(error: BaseException) -> str:
    """With the code that a database, a server or the system gave it."""
    kind = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    if isinstance(error, OSError) and isinstance(error.errno, int):
        return f"{kind} ({os.strerror(error.errno)})"
    if isinstance(error, RelevoError):
        return f"{kind} ({error.code})"
    code = getattr(error, "sqlstate", None) or getattr(error, "status_code", None)
    return f"{kind} ({code})" if code else kind
