"""How providers of the OpenAI-compatible API differ."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from infra.errors import Invalid
from infra.models.types import Endpoint
from infra.outbound import host_and_port

OLLAMA_PORT = 11434
# How the names start of OpenAI's models that call tools only through the Responses API.
RESPONSES_ONLY = ("gpt-6",)


@dataclass(frozen=True)
class Profile:
    """`label` and `url`, the usual base URL, are for a settings form. `hosts` give the provider away."""

    label: str
    url: str
    hosts: tuple[str, ...] = ()
    api: Literal["chat", "responses"] = "chat"
    cap: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    # The field in which earlier reasoning goes back, and whether it must be there even when empty.
    reasoning_field: str | None = None
    reasoning_required: bool = False
    # No provider uses instructor's TOOLS mode: its forced tool choice is refused or ignored by many.
    mode: Literal["JSON_SCHEMA", "JSON", "MD_JSON"] = "JSON_SCHEMA"
    # Added to a request that offers tools, by how the model's name starts.
    tool_extras: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    # Added to a request for a structured answer.
    extract_extras: Mapping[str, Any] = field(default_factory=dict)


PROFILES = {
    "openai": Profile(
        "OpenAI",
        "https://api.openai.com/v1",
        hosts=("api.openai.com", "openai.azure.com"),
        cap="max_completion_tokens",
        tool_extras={"gpt-5.6": {"reasoning_effort": "none"}},
    ),
    "openai-responses": Profile(
        "OpenAI (Responses API)",
        "https://api.openai.com/v1",
        api="responses",
        cap="max_completion_tokens",
        reasoning_field="reasoning",
    ),
    "deepseek": Profile(
        "DeepSeek",
        "https://api.deepseek.com/v1",
        hosts=("api.deepseek.com",),
        reasoning_field="reasoning_content",
        reasoning_required=True,
        mode="JSON",
        # instructor asks again without the earlier reasoning, which a thinking model may refuse.
        extract_extras={"thinking": {"type": "disabled"}},
    ),
    "anthropic": Profile("Anthropic", "https://api.anthropic.com/v1", ("api.anthropic.com",), mode="MD_JSON"),
    "workers-ai": Profile(
        "Cloudflare Workers AI",
        "https://api.cloudflare.com/client/v4/accounts/ACCOUNT_ID/ai/v1",
        hosts=("api.cloudflare.com",),
    ),
    "ollama": Profile(
        "Ollama", f"http://localhost:{OLLAMA_PORT}/v1", hosts=("ollama.com",), reasoning_field="reasoning"
    ),
    "vllm": Profile("vLLM", "http://localhost:8000/v1", reasoning_field="reasoning"),
    "llama.cpp": Profile("llama.cpp", "http://localhost:8080/v1", reasoning_field="reasoning_content"),
    # Asking for JSON in the prompt is the only way that every server accepts.
    "generic": Profile("OpenAI-compatible", "", mode="MD_JSON"),
}


def profile_of(endpoint: Endpoint) -> Profile:
    name = (endpoint.profile or recognise(endpoint.url)).strip().lower()
    if name not in PROFILES:
        names = ", ".join(PROFILES)
        raise Invalid(
            f"There is no provider profile called {name}. Choose one of {names}.",
            es=f"No existe el perfil de proveedor {name}. Elige uno de estos: {names}.",
        )
    return PROFILES["openai-responses" if name == "openai" and endpoint.model.startswith(RESPONSES_ONLY) else name]


def recognise(url: str) -> str:
    host, port = host_and_port(url)
    for name, profile in PROFILES.items():
        if any(f".{host}".endswith(f".{known}") for known in profile.hosts):
            return name
    return "ollama" if port == OLLAMA_PORT else "generic"
