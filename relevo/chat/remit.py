"""A turn that nobody watches: an agent's run. It has its own tools and limits, and fails where a chat would make do."""

from collections.abc import Sequence
from decimal import Decimal

from pydantic import BaseModel

from infra.errors import Language, RelevoError
from infra.models.types import Endpoint, Usage
from relevo.chat import wording
from relevo.chat.assistant import GENERAL, Assistant, Lookup
from relevo.chat.transcript import Round
from relevo.identity.actor import Actor
from relevo.providers.service import ChosenModel
from relevo.runtime import Runtime, Work
from relevo.tools.tool import Source

AGENTS_MANAGE = "agents.manage"
# The assistant of a run's conversation. It is in no catalogue, so nobody can chat with it.
AGENT = "agent"
NO_FINDINGS = "NO_FINDINGS"

_PROMPT = f"""You are an agent of Relevo. You carry out one standing instruction for its owner, through your tools. \
Nobody is watching, and nobody can answer a question.

- Look up what the instruction needs, and then write your report. It is sent as a notice to recipients whom the owner \
has already chosen.
- If the lookups worked and there is nothing that the instruction asks to be told of, reply with only {NO_FINDINGS}. \
Nothing is sent then.
- State only what the results say. Never guess a figure, a date or a name. Take sums and counts from `totals` and \
`row_count`, and pass on a result's `notes`.
- After each statement, cite the result that it comes from by its id, like this: [#id]. Write no list of sources and \
no link: they are added for you.
- Write briefly, in the language of the instruction, in plain text with no tables or Markdown."""


class Remit(BaseModel):
    tools: tuple[str, ...]
    tokens: int
    cost: Decimal | None = None
    # A change is previewed, and no proposal is left.
    rehearsal: bool = False

    def require_room(self, model: ChosenModel, rounds: Sequence[Round]) -> None:
        """Before each call of the model, so a run can overshoot by one call."""
        spent = sum(round.request.spent_tokens for round in rounds)
        written = sum(round.request.output_tokens for round in rounds)
        if spent >= self.tokens:
            raise OverLimit(
                f"The run reached its limit of {self.tokens} tokens. Narrow the instruction, or raise limits.tokens.",
                es=f"La ejecución llegó a su límite de {self.tokens} tokens. Acota su trabajo o sube limits.tokens.",
            )
        if self.cost is not None and model.prices is None:
            raise OverLimit(
                f"limits.cost needs a price for {model.endpoint.model}. An administrator can give it under Models.",
                es=f"limits.cost necesita el precio de {model.endpoint.model}. Un administrador lo indica en Modelos.",
            )
        if self.cost is not None and model.cost(Usage(spent - written, written)) >= self.cost:
            raise OverLimit(
                f"The run reached its cost limit of {self.cost}. Narrow the instruction, or raise limits.cost.",
                es=f"La ejecución llegó a su límite de coste de {self.cost}. Acota la instrucción o sube limits.cost.",
            )


class OverLimit(RelevoError):
    code = "over_limit"


class NoModel(RelevoError):
    code = "no_model"


class NoReport(RelevoError):
    code = "no_report"


def no_model(why: str, language: Language) -> NoModel:
    """`why` is in the owner's language, and is all that is known of a model that failed."""
    if why != wording.phrase("no_model", language):
        return NoModel(why)
    return NoModel(
        "An instruction needs a model, and none is set. Connect one under Models, or use fixed steps.",
        es="Una instrucción necesita un modelo, y no hay ninguno. Conecta uno en Modelos, o usa pasos fijos.",
    )


def unfounded() -> NoReport:
    return NoReport(
        "The model's report had something that the results don't bear out, twice, so it was not sent. "
        "If it must work out figures, add calculate to the tools.",
        es="El informe del modelo tenía, dos veces, algo que los resultados no respaldan, y no se envió. "
        "Si debe calcular cifras, añade calculate a las herramientas.",
    )


def declined() -> NoReport:
    return NoReport(
        "The model declined the instruction. Reword it.", es="El modelo se negó a seguir la instrucción. Reformúlala."
    )


def keepers(runtime: Runtime, tools: Sequence[str]) -> list[Assistant]:
    """The packs' assistants whose tools these are."""
    theirs = set(tools) - set(GENERAL.tools)
    return [one for one in runtime.catalogue.assistants.values() if theirs.intersection(one.tools)]


def assistant_with(runtime: Runtime, remit: Remit) -> Assistant:
    """A pack's say over which provider sees its data also holds when an agent borrows its tools."""
    packs = keepers(runtime, remit.tools)

    async def brief(work: Work, actor: Actor, scope: str | None, model: Endpoint) -> str:
        briefs = [one.brief for one in packs if one.brief and actor.can(one.permission)]
        return "\n\n".join([await one(work, actor, scope, model) for one in briefs])

    async def unsendable(work: Work, actor: Actor, model: Endpoint, sources: Sequence[Source]) -> set[str]:
        return {id for one in packs if one.unsendable for id in await one.unsendable(work, actor, model, sources)}

    def direct(instruction: str) -> Lookup:
        if "search" in remit.tools:
            return Lookup("search", {"query": instruction})
        raise NoModel(
            "The model can't call tools. Give the agent fixed steps that fetch what it needs.",
            es="El modelo no sabe llamar a herramientas. Dale al agente pasos fijos que obtengan lo que necesita.",
        )

    return Assistant(AGENT, _PROMPT, remit.tools, direct, AGENTS_MANAGE, brief=brief, unsendable=unsendable)
