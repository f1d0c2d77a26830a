"""What the scripted model answers, and the trouble that it can be told to make."""

import asyncio
import json
import re
from collections import Counter, deque
from typing import Any

from bench.faults.plan import TOKEN
from tests.support.scripted_model import Gate, call, cut, fail, say
from tests.support.turns import tool_results

CALLS_HIT = 4
# The product gives a model up at its third failure in a row, by design.
HITS_PER_JOB = 2
TOOL_FAILED = "The tool failed"


def reply(token: str, finding: str) -> list[str]:
    """In sentences, which is how the guard lets text through."""
    return [f"This is about {token}. ", "I looked it up. ", f"The answer is {finding}. ", "That is all."]


class Script:
    """It answers from the request alone, so a repeated call gets the same reply, and says what the tool gave it."""

    def __init__(self) -> None:
        self.troubles: deque[str] = deque()
        self._hits: Counter[str] = Counter()

    def respond(self, request: dict[str, Any]) -> Any:
        asked = "".join(str(message["content"]) for message in request["messages"] if message["role"] == "user")
        verb, subject, token = re.findall(rf"(Total|Find|Retire) (\S+) for ({TOKEN.pattern})", asked)[-1]
        if self.troubles and self._hits[token] < HITS_PER_JOB:
            self._hits[token] += 1
            return _trouble(self.troubles.popleft())
        if not (results := tool_results(request)):
            total = call("run_capability", name=subject, arguments=json.dumps({"customer": token}))
            return {
                "Total": total if "run_capability" in str(request["tools"]) else call(subject, customer=token),
                "Find": call("search", query=f"{subject} {token}"),
                "Retire": call("retire_document", document=subject),
            }[verb]
        result = results[-1]
        if "error" in result:
            return say(f"{TOOL_FAILED}: {result['error']}.")
        if verb == "Find":
            finding = "there" if subject in str(result["results"]) else "missing"
        else:
            finding = result["totals"]["sold"] if verb == "Total" else "waiting"
        # Slowly, so that faults find replies half written.
        sentences = enumerate(reply(token, finding), 1)
        return say(*(piece for place, sentence in sentences for piece in (sentence, _opening_in(0.3 * place))))


def _trouble(verb: str) -> Any:
    begun = ("This must be withdrawn. ", "So must this. ", "And")
    if verb == "throttle":
        return fail(429, "Too many requests.", retry_after=1)
    return say(*begun, Gate()) if verb == "stall" else cut(*begun, _opening_in(0.3))


def _opening_in(seconds: float) -> Any:
    gate = Gate()
    asyncio.get_running_loop().call_later(seconds, gate.open)
    return gate
