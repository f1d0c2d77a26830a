"""Structured answers through instructor, which is slow to import: load this module only when it is needed."""

import json
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, cast

import instructor
from instructor.core import InstructorRetryException
from openai.types.chat import ChatCompletion
from pydantic import BaseModel

from infra.errors import RelevoError
from infra.models import failures
from infra.models.profiles import Profile
from infra.models.request import Json
from infra.models.types import Completion, Usage

T = TypeVar("T", bound=BaseModel)

REASKS = 2


async def extract(
    send: Callable[[Json], Awaitable[Completion]], profile: Profile, shape: type[T], body: Json
) -> tuple[T, Usage | None]:
    """The usage adds up every attempt."""
    spent: list[Usage] = []

    async def create(**request: Any) -> ChatCompletion:
        reply = await send(request)
        if reply.usage:
            spent.append(reply.usage)
        if reply.finish != "stop":
            raise failures.declined() if reply.finish == "refusal" else failures.answer_cut_short()
        return _for_instructor(reply)

    if profile.mode == "JSON_SCHEMA":
        body = body | {"messages": _with_schema(body["messages"], shape)}
    ask = cast(Any, instructor.patch(create=create, mode=instructor.Mode[profile.mode]))
    try:
        answer: T = await ask(response_model=shape, max_retries=REASKS, **body, **profile.extract_extras)
    except InstructorRetryException as error:
        cause = error.__cause__
        raise cause if isinstance(cause, RelevoError) else failures.unusable_answer() from None
    total = Usage(sum(usage.input for usage in spent), sum(usage.output for usage in spent))
    # instructor answers with a subclass of its own, which is not equal to a `shape` with the same fields.
    return shape.model_construct(answer.model_fields_set, **dict(answer)), total if spent else None


def _with_schema(messages: list[Json], shape: type[BaseModel]) -> list[Json]:
    """A local server turns the schema into a grammar, and the model never reads what the fields mean."""
    schema = json.dumps(shape.model_json_schema(), ensure_ascii=False)
    wanted = f"Answer with one JSON object that follows this schema: {schema}"
    if messages and messages[0]["role"] == "system":
        wanted, messages = f"{messages[0]['content']}\n\n{wanted}", messages[1:]
    return [{"role": "system", "content": wanted}, *messages]


def _for_instructor(reply: Completion) -> ChatCompletion:
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": reply.text}}
    return ChatCompletion.model_validate(
        {"id": "", "object": "chat.completion", "created": 0, "model": reply.model, "choices": [choice]}
    )
