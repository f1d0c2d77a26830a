"""What goes to a language model and what comes back, in no provider's terms."""

from dataclasses import dataclass, field
from typing import Any, Literal

from infra.errors import RelevoError
from infra.outbound import Leave

Finish = Literal["stop", "length", "refusal"]


@dataclass(frozen=True)
class Endpoint:
    """A model at an address.

    With no `profile`, the provider is recognised from the URL. `timeout` is the longest silence, in seconds.
    With no `leave`, the address is the operator's own and is not checked.
    """

    url: str
    model: str
    key: str | None = field(default=None, repr=False)
    profile: str | None = None
    window: int = 32_000
    timeout: float = 60
    leave: Leave | None = None
    # If not, tool results reach it as part of the question.
    calls_tools: bool = True


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True)
class ToolCall:
    """`arguments` is the model's own text, which should be JSON and may not be."""

    id: str
    name: str
    arguments: str


@dataclass(frozen=True)
class Usage:
    input: int
    output: int


@dataclass(frozen=True)
class Message:
    """`images` are PNG files. `reasoning` goes back only to a provider whose profile asks for it."""

    role: Literal["system", "user", "assistant", "tool"]
    content: str
    calls: tuple[ToolCall, ...] = ()
    call_id: str | None = None
    reasoning: str = ""
    images: tuple[bytes, ...] = ()


@dataclass(frozen=True)
class Completion:
    """`finish` is "stop" for a reply with tool calls too. `usage` is None if the provider reported none."""

    text: str
    calls: tuple[ToolCall, ...]
    reasoning: str
    refusal: str
    finish: Finish
    usage: Usage | None
    model: str


class ModelRefused(RelevoError):
    """The provider turned the request down, and sending it again would not help."""

    code = "model_refused"


class WindowExceeded(ModelRefused):
    """The prompt is longer than the model's window. A shorter one may work."""


class ToolsUnsupported(ModelRefused):
    """The model or its server takes no tools. A request without them may work."""
