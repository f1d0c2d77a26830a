"""Every metric. A label's values come from the code, so neither people nor their data can add series."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import Counter, Gauge, Histogram

from infra.errors import masked
from infra.telemetry.traces import Span, recording

_SECONDS = (0.005, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)


def _timer(name: str, meaning: str, *labels: str) -> Histogram:
    return Histogram(f"relevo_{name}_seconds", meaning, labels, buckets=_SECONDS)


REQUESTS = _timer("http_request", "Until the response begins", "method", "route", "status")
FIRST_TEXT = _timer("turn_first_text", "From a person's question to the first text of its reply")
MODEL_CALLS = _timer("model_call", "Calls to a language model", "outcome")
TOOL_CALLS = _timer("tool_call", "Calls through the gate", "tool", "outcome")
SEARCHES = _timer("search", "Stages of a search", "stage", "outcome")
SQL_READS = _timer("sql_read", "Reads of a SQL source, with the wait for a connection", "engine", "outcome")
ACTIVITIES = _timer("activity", "Attempts at an activity", "activity", "outcome")
TURNS = Counter("relevo_turns", "Turns that ended", ["status"])
TOKENS = Counter("relevo_model_tokens", "As the providers reported them", ["direction"])
GUARD_FAULTS = Counter("relevo_guard_faults", "Replies that the guard withheld", ["action"])
OPEN_REQUESTS = Gauge("relevo_open_requests", "Requests and WebSockets being served", ["kind"])
OPEN_STREAMS = Gauge("relevo_open_streams", "Clients that are following a turn")
OUTBOX = Gauge("relevo_outbox_backlog", "Workflows not yet known to have started, in the whole installation")
POOL = Gauge("relevo_database_connections", "This process's pool", ["state"])


@contextmanager
def timed(timer: Histogram, *labels: str) -> Iterator[None]:
    """Counts a call under its outcome: `ok`, `cancelled` or an error's code."""
    began, outcome = time.perf_counter(), "ok"
    try:
        yield
    except asyncio.CancelledError:
        outcome = "cancelled"
        raise
    except Exception as failure:
        outcome = masked(failure).code
        raise
    finally:
        timer.labels(*labels, outcome).observe(time.perf_counter() - began)


@contextmanager
def observed(timer: Histogram, name: str, *labels: str) -> Iterator[Span]:
    """`timed`, in a span named after the labels too."""
    span = Span(" ".join((name, *labels)))
    with recording(span), timed(timer, *labels):
        yield span
