"""What tests of chat share: a few documents to ask about, and reading a turn's events."""

import json
import re

from relevo.documents.drafts import read_draft
from relevo.documents.jobs import follow_jobs
from relevo.documents.submission import submit_one
from relevo.identity.permissions import create_area
from relevo.search.service import search

HANDBOOK = {
    "VAC": ("general", "# Vacaciones\n\n<!-- page: 2 -->\n## Duración\n\nCada persona tiene 23 días de vacaciones."),
    "DEV": ("general", "# Devoluciones\n\n## Plazo\n\nUn cliente puede devolver mercancía durante 45 días."),
    "SAL": ("rrhh", "# Salarios\n\n## Prima\n\nLa prima zarzamora es de 900 euros."),
}


async def load_handbook(runtime, admin):
    """Needs a worker. Returns each document's one passage id, by code."""
    async with runtime.work() as work:
        await create_area(work, admin, "rrhh")
        jobs = [
            (await submit_one(work, admin, read_draft(f"{code}.md", text.encode(), area=area, code=code))).job_id
            for code, (area, text) in HANDBOOK.items()
        ]
    async for _ in follow_jobs(runtime, admin, jobs):
        pass
    async with runtime.work() as work:
        return {code: (await search(work, admin, code))[0].id for code in HANDBOOK}


def text_of(events):
    """What a client ends up showing."""
    text = ""
    for event in events:
        if event.kind == "reset":
            text = ""
        elif event.kind == "delta":
            text += event.data["content"]
    return text


async def until(stream, wanted, seen=None):
    """Reads events until the text contains `wanted`."""
    seen = list(seen or ())
    while wanted not in text_of(seen):
        seen.append(await anext(stream))
    return seen


async def rest(stream):
    return [event async for event in stream]


def tool_results(request):
    contents = (message["content"] for message in request["messages"] if message["role"] == "tool")
    return [undelimited(content) for content in contents]


def undelimited(content):
    return json.loads(re.fullmatch(r"<tool_result>(.*)</tool_result>", content, re.DOTALL)[1])
