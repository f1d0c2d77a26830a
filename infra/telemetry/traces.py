"""Spans. Until `exporting` is entered, nothing here does anything or imports OpenTelemetry."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from infra.errors import masked

if TYPE_CHECKING:
    from opentelemetry.trace import Tracer
    from temporalio.client import Interceptor

# Never the global one: FastAPI and the MCP library would then record URLs and names that callers choose.
_tracer: "Tracer | None" = None


@dataclass
class Span:
    """Read when the span ends, so its owner can fill in what it learns meanwhile."""

    name: str
    attributes: dict[str, str | int] = field(default_factory=dict)
    # The code or status of a failure.
    error: str | None = None


@contextmanager
def exporting(url: str, role: str) -> Iterator[None]:
    """Enter it before connecting to Temporal. Leaving it sends the last spans."""
    from infra.telemetry.otlp import provider_for

    global _tracer
    provider = provider_for(url, role)
    _tracer = provider.get_tracer("relevo")
    try:
        yield
    finally:
        _tracer = None
        provider.shutdown()


@contextmanager
def recording(span: Span, *, request: bool = False) -> Iterator[None]:
    """A request begins a new trace, whatever its caller says: a stranger must not choose what is sampled."""
    if _tracer is None:
        yield
        return
    from opentelemetry.context import Context
    from opentelemetry.trace import SpanKind, StatusCode

    parent, kind = (Context(), SpanKind.SERVER) if request else (None, SpanKind.INTERNAL)
    with _tracer.start_as_current_span(
        span.name, parent, kind, record_exception=False, set_status_on_exception=False
    ) as recorded:
        try:
            yield
        except Exception as failure:
            span.error = masked(failure).code
            raise
        finally:
            recorded.update_name(span.name)
            recorded.set_attributes(span.attributes)
            if span.error:
                recorded.set_attribute("error.type", span.error)
                recorded.set_status(StatusCode.ERROR)


def traceparent() -> str | None:
    """The current span in the W3C's notation, for `continuing`."""
    if _tracer is None:
        return None
    from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

    carrier: dict[str, str] = {}
    TraceContextTextMapPropagator().inject(carrier)
    return carrier.get("traceparent")


def trace_id() -> str | None:
    parent = traceparent()
    return parent and parent.split("-")[1]


@contextmanager
def continuing(parent: str | None) -> Iterator[None]:
    if _tracer is None or parent is None:
        yield
        return
    from opentelemetry import context
    from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

    token = context.attach(TraceContextTextMapPropagator().extract({"traceparent": parent}))
    try:
        yield
    finally:
        context.detach(token)


def temporal_interceptors() -> "list[Interceptor]":
    """A client passes them on to its workers."""
    if _tracer is None:
        return []
    from temporalio.contrib.opentelemetry import TracingInterceptor

    return [TracingInterceptor(_tracer)]
