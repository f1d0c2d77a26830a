"""What a step's reply may rest on: the turn's results, its conversation and its context."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import orjson

from relevo.chat.prompt import Exchange
from relevo.chat.transcript import Result, Round, consulted
from relevo.guard import gathering
from relevo.guard.calculator import CALCULATE, CalculateInput, Calculation, add_calculation, untraced_operands
from relevo.guard.evidence import Evidence
from relevo.guard.mentions import Mention, Origin
from relevo.guard.release import Guard
from relevo.tools.rules import cleaned


@dataclass
class Grounds:
    prompt: str
    now: datetime
    question: str
    # With only the answers that can vouch for a figure.
    history: Sequence[Exchange]
    rounds: Sequence[Round]
    tools: Sequence[str]
    # What the assistant told the model about the person. Unlike the prompt, it may be repeated.
    told: str = ""

    def guard(self) -> Guard:
        return Guard(lambda: self._evidence, consulted(self.rounds), self.tools, self.prompt)

    def bear_out(self, text: str) -> bool:
        guard = self.guard()
        guard.feed(text)
        guard.close(called=False)
        return guard.fault is None

    def refuse_unfounded_calculations(self) -> None:
        """Puts an error in place of each result of `calculate` that has an operand from nowhere."""
        if any(call.name == CALCULATE.name for round in self.rounds for call in round.request.calls):
            _ = self._evidence

    @cached_property
    def _evidence(self) -> Evidence:
        evidence = Evidence()
        for question in (self.question, *(past.question for past in self.history)):
            gathering.add_question(evidence, question)
        for past in self.history:
            evidence.add_text(past.answer, Mention(Origin("conversation")))
        gathering.add_context(evidence, self.now, f"{self.prompt}\n{self.told}")
        calculations = []
        for round in self.rounds:
            for position, result in sorted(round.results.items()):
                call = round.request.calls[position]
                if call.name != CALCULATE.name:
                    titles = {source.id: source.title for source in result.sources}
                    gathering.add_result(evidence, call.name, call.arguments, orjson.loads(result.content), titles)
                elif result.ok:
                    calculations.append((round, position, call.arguments))
        for round, position, arguments in calculations:
            if untraced := untraced_operands(CalculateInput(**cleaned(orjson.loads(arguments))), evidence):
                round.results[position] = _refusal(untraced)
            else:
                add_calculation(evidence, Calculation.model_validate_json(round.results[position].content))
        return evidence


def _refusal(operands: Sequence[str]) -> Result:
    message = f"No result and no message of the person's has {', '.join(operands)}. Copy each operand exactly."
    return Result(content=orjson.dumps({"error": "untraced_operand", "message": message}).decode(), ok=False)
