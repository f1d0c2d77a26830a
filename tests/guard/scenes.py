"""A turn's results, for the guard to check replies against."""

import json
from datetime import UTC, datetime

from infra.models.types import ToolCall
from relevo.chat.assistant import GENERAL
from relevo.chat.grounds import Grounds
from relevo.chat.prompt import instructions
from relevo.chat.transcript import Request, Result, Round
from relevo.tools.tool import Source

A, B = "k3f9x2m1qa7c", "zz81hd02mmpq"
NOW = datetime(2026, 4, 15, 10, 47, tzinfo=UTC)


def grounds(*calls, question="¿Cuánto?"):
    """Each call is (tool, arguments, result, sources)."""
    request = Request(calls=[ToolCall("", tool, json.dumps(arguments)) for tool, arguments, _, _ in calls])
    results = [Result(content=json.dumps(result), ok=True, sources=sources) for _, _, result, sources in calls]
    rounds = [Round(0, request, dict(enumerate(results)))]
    return Grounds(instructions(GENERAL.prompt), NOW, question, [], rounds, GENERAL.tools)


def passages(*texts):
    found = [{"id": id, "text": text} for id, text in zip((A, B), texts, strict=False)]
    return "search", {}, {"results": found}, [Source("passage", one["id"], "Manual") for one in found]


def rows(*listed):
    return "run_capability", {}, {"id": A, "rows": list(listed)}, [Source("tool", A, "Ventas")]


def through(found, *pieces, called=False):
    """The text that is let through, its figures with their origins, and the fault."""
    guard = found.guard()
    parts = [part for piece in pieces for part in guard.feed(piece)] + guard.close(called=called)
    return "".join(part.text for part in parts), [tuple(part) for part in parts if part.origin], guard.fault
