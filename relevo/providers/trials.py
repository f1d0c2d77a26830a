"""Tries what Relevo needs of a model: streaming, tool calls and structured answers."""

import asyncio
import time
from dataclasses import dataclass

from pydantic import BaseModel, Field

from infra.errors import Language, RelevoError
from infra.models.types import Endpoint, Message, ToolSpec, ToolsUnsupported
from infra.speech.audio import BYTES_PER_SECOND, as_wav
from relevo.diagnosis.service import Check
from relevo.identity.rights import local_actor
from relevo.providers.service import CHAIN, chosen_model
from relevo.runtime import Runtime

TRIAL_SECONDS = 90

_CLOCK = ToolSpec("get_time", "Returns the current time.", {"type": "object", "properties": {}})
_SLOW = {"en": "The model took too long to answer.", "es": "El modelo tardó demasiado en responder."}


class _Capital(BaseModel):
    city: str = Field(min_length=1)


@dataclass(frozen=True)
class Trial:
    ok: bool
    calls_tools: bool = False
    milliseconds: int = 0
    problem: str | None = None


async def try_chat(runtime: Runtime, endpoint: Endpoint, language: Language) -> Trial:
    """One short call that asks for a tool. Like every trial, it carries nothing of the organisation's."""
    began = time.perf_counter()
    asking = [Message("user", "What time is it? Use the get_time tool.")]
    try:
        async with asyncio.timeout(TRIAL_SECONDS):
            said = await runtime.models.chat(endpoint, asking, tools=[_CLOCK], max_tokens=500, on_text=lambda _: None)
    except ToolsUnsupported:
        calls_tools = False
    except RelevoError as error:
        return Trial(False, problem=error.message(language))
    except TimeoutError:
        return Trial(False, problem=_SLOW[language])
    else:
        calls_tools = bool(said.calls)
    return Trial(True, calls_tools, round((time.perf_counter() - began) * 1000))


async def try_transcription(runtime: Runtime, endpoint: Endpoint, language: Language) -> Trial:
    """Sends a second of silence."""
    began = time.perf_counter()
    try:
        await runtime.models.transcribe(endpoint, as_wav(bytes(BYTES_PER_SECOND)), language)
    except RelevoError as error:
        return Trial(False, problem=error.message(language))
    return Trial(True, milliseconds=round((time.perf_counter() - began) * 1000))


async def examine_models(runtime: Runtime) -> list[Check]:
    """Each model in the first administrator's chain. With none, or no database, there is nothing to try."""
    try:
        async with runtime.work(atomic=False) as work:
            actor = await local_actor(work, None)
            chain = [await chosen_model(work, actor, purpose) for purpose in CHAIN]
    except RelevoError:
        return []
    return [check for model in chain if model for check in await _examine(runtime, model.endpoint)]


async def _examine(runtime: Runtime, endpoint: Endpoint) -> list[Check]:
    name, pieces = f"model {endpoint.model}", list[str]()
    try:
        counting = [Message("user", "Count from one to ten, in words.")]
        await runtime.models.chat(endpoint, counting, max_tokens=500, on_text=pieces.append)
    except RelevoError as error:
        return [Check(name, False, str(error), "Check its address, key and name, in the panel or in RELEVO_MODEL_*.")]
    streams = f"The reply came in {len(pieces)} pieces."
    checks = [Check(f"{name}: streaming", len(pieces) > 1, streams, "Turn off buffering in any proxy before it.")]
    if endpoint.calls_tools:
        trial = await try_chat(runtime, endpoint, "en")
        detail = trial.problem or ("It called the tool." if trial.calls_tools else "It did not call the tool.")
        remedy = "Switch tool calls on in its server, or mark it as having none, so that it is given passages."
        checks.append(Check(f"{name}: tool calls", trial.calls_tools, detail, remedy))
    try:
        await runtime.models.extract(endpoint, _Capital, [Message("user", "What is the capital of France?")])
    except RelevoError as error:
        remedy = "Check that the provider's profile is the right one. Chat works without this."
        return [*checks, Check(f"{name}: structured answers", False, str(error), remedy)]
    return [*checks, Check(f"{name}: structured answers", True, "Its answer had the shape asked for.")]
