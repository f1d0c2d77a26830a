from dataclasses import replace

import pytest
from pydantic import BaseModel, Field

from infra.errors import Unavailable
from infra.models.profiles import PROFILES
from infra.models.types import Message, ModelRefused, Usage
from tests.support.scripted_model import fail, refuse, say


class Allowance(BaseModel):
    days: int = Field(gt=0, description="Working days a year")


ASKED = [Message("user", "22 days {{ 1 + 1 }}")]
GOOD = '{"days": 22}'
FORMATS = {"deepseek": "json_object", "anthropic": None, "generic": None}


@pytest.mark.parametrize("profile", [name for name, profile in PROFILES.items() if profile.api == "chat"])
async def test_each_profile_asks_in_its_own_way_and_again_after_a_bad_answer(models, provider, endpoint, profile):
    provider.script(say('{"days": -1}'), say('<think>{"days": 1}?</think>', GOOD))
    answer, usage = await models.extract(replace(endpoint, profile=profile), Allowance, ASKED)
    assert (answer, usage) == (Allowance(days=22), Usage(20, 10))

    first, second = provider.requests
    assert first.get("response_format", {}).get("type") == FORMATS.get(profile, "json_schema")
    assert set(first) - {"response_format", "thinking"} == {"model", "messages", PROFILES[profile].cap}
    assert ("thinking" in first) == (profile == "deepseek")
    assert "Working days a year" in str(first["messages"])
    assert "{{ 1 + 1 }}" in str(first["messages"])
    assert "greater than 0" in str(second["messages"])


async def test_json_inside_prose(models, provider, endpoint):
    provider.script(say(f"Here it is:\n```json\n{GOOD}\n```"))
    assert (await models.extract(endpoint, Allowance, ASKED))[0].days == 22


async def test_images_reach_the_model(models, provider, endpoint):
    provider.script(say(GOOD))
    await models.extract(endpoint, Allowance, [Message("user", "Read it", images=(b"png",))])
    assert "data:image/png;base64,cG5n" in str(provider.requests[0]["messages"])


@pytest.mark.parametrize("profile", ["generic", "deepseek", "openai"])
@pytest.mark.parametrize(
    ("step", "kind", "words", "attempts"),
    [
        (say("no idea"), ModelRefused, "form", 3),
        (say(), ModelRefused, "form", 3),
        (say('{"da', finish="length"), ModelRefused, "ran out of room", 1),
        (refuse("No."), ModelRefused, "declined", 1),
        (fail(401, "no"), ModelRefused, "key", 1),
        (fail(503, "busy"), Unavailable, "busy", 1),
    ],
)
async def test_failures(models, provider, endpoint, profile, step, kind, words, attempts):
    provider.respond = lambda _: step
    with pytest.raises(kind, match=words):
        await models.extract(replace(endpoint, profile=profile), Allowance, ASKED)
    assert len(provider.requests) == attempts
