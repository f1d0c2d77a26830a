"""How a feature declares a tool."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any, Generic, TypeVar
from uuid import UUID

from pydantic import BaseModel

from relevo.identity.actor import Actor
from relevo.runtime import Work

RESULT_BYTES = 40_000

In = TypeVar("In", bound=BaseModel)
Out = TypeVar("Out", bound=BaseModel)


class ToolClass(StrEnum):
    READ = "read"
    NOTIFY = "notify"
    CHANGE = "change"


@dataclass(frozen=True)
class Source:
    """Something that a result drew on, and that an answer can cite by `id`.

    `kind` names the feature's source check, which says who may still read it.
    """

    kind: str
    id: str
    title: str
    section: str = ""
    page: int | None = None
    url: str = ""


@dataclass(frozen=True)
class ToolContext:
    work: Work
    actor: Actor
    # The same on every retry of one call. A tool with an effect outside the transaction must key it by this.
    idempotency_key: str
    scope: str | None = None
    # The gate cuts a larger result. A tool that knows its true totals does better to cut its own.
    result_bytes: int = RESULT_BYTES
    # The chat turn or the run that calls.
    origin_id: UUID | None = None
    # For a confidential assistant, the address of the provider that will read the result, if any will.
    provider: str | None = None


@dataclass(frozen=True)
class Forward:
    """A tool's `run` may return this. The gate then calls, and audits, that tool of the organisation in its place."""

    tool: str
    arguments: dict[str, Any]


@dataclass(frozen=True)
class Tool(Generic[In, Out]):
    name: str
    description: str
    kind: ToolClass
    permission: str
    input: type[In]
    output: type[Out]
    run: Callable[[ToolContext, In], Awaitable[Out | Forward]]
    sources: Callable[[Out], Sequence[Source]] = lambda _: ()
    # Arguments that the audit must not keep.
    unaudited: frozenset[str] = frozenset()
    # Result fields, at any depth, that never reach a model.
    private: frozenset[str] = frozenset()
    # Its `run` stores a pending action and does nothing else, so it needs no confirmation. `change_tool` sets this.
    only_proposes: bool = False

    @cached_property
    def input_schema(self) -> dict[str, Any]:
        return self.input.model_json_schema()

    @cached_property
    def output_schema(self) -> dict[str, Any]:
        return self.output.model_json_schema(mode="serialization")

    @cached_property
    def audited(self) -> frozenset[str]:
        """Undeclared arguments are left out too: a misspelt private one would otherwise be kept."""
        return frozenset(field.alias or name for name, field in self.input.model_fields.items()) - self.unaudited
