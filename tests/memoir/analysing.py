"""Runs analyses as the panel does, with a scripted model that cites what it is given."""

import json

from relevo.packs.memoir.analysis import preview, reports, service
from tests.support.scripted_model import say


def given(request):
    """The entries, or the notes, of one call. A reminder of the answer's format may follow them."""
    content = request["messages"][1]["content"]
    return json.JSONDecoder().raw_decode(content if isinstance(content, str) else content[0]["text"])[0]


def claim(section, text, *entries, title="A title", mood=0):
    return {"section": section, "title": title, "text": text, "entries": list(entries), "mood": mood}


def answer(*claims, before=()):
    return say(*before, json.dumps({"claims": claims}))


def cite_both_ends(request, before=()):
    ids = [entry["id"] for item in given(request) for entry in item.get("entries", [item])]
    ends = (claim(section, "Days go by.", ids[0], ids[-1], mood=1) for section in ("overview", "themes", "arc"))
    return answer(*ends, before=before)


async def start(library, actor, book, **part):
    subject = preview.Subject(book, **part)
    shown = await library.do(preview.preview_analysis, actor, subject)
    return await library.do(service.start_analysis, actor, subject, shown.stamp)


async def ended(runtime, actor, report):
    return [summary async for (summary,) in reports.follow_report(runtime, actor, report)][-1]
