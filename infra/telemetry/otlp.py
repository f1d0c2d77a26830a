"""Sends spans to a collector, from a thread of its own."""

import os
from collections.abc import Sequence
from importlib.metadata import version

from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan, TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExportResult
from opentelemetry.trace import Status, StatusCode

_PATH = "/v1/traces"
# Also how long a collector that is down can delay the end of a process.
TIMEOUT_SECONDS = 3


def provider_for(url: str, role: str) -> TracerProvider:
    name = os.environ.get("OTEL_SERVICE_NAME") or f"relevo-{role}"
    resource = Resource.create({"service.name": name, "service.version": version("relevo")})
    provider = TracerProvider(resource=resource, shutdown_on_exit=False)
    exporter = _Exporter(url.rstrip("/").removesuffix(_PATH) + _PATH, timeout=TIMEOUT_SECONDS)
    provider.add_span_processor(BatchSpanProcessor(exporter))
    return provider


class _Exporter(OTLPSpanExporter):
    def export(self, spans: Sequence[ReadableSpan]) -> SpanExportResult:
        return super().export([_without_messages(span) for span in spans])


def _without_messages(span: ReadableSpan) -> ReadableSpan:
    """Temporal's interceptor puts an exception's message in an event and in the status. Only its type leaves."""
    attributes, code = dict(span.attributes or {}), span.status.status_code
    for event in span.events:
        if kind := (event.attributes or {}).get("exception.type"):
            attributes["error.type"], code = kind, StatusCode.ERROR
    return ReadableSpan(
        span.name,
        span.context,
        span.parent,
        span.resource,
        attributes,
        links=span.links,
        kind=span.kind,
        status=Status(code),
        start_time=span.start_time,
        end_time=span.end_time,
        instrumentation_scope=span.instrumentation_scope,
    )
