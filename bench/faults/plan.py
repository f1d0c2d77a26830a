"""What a seed decides: which jobs are sent, and what is broken when."""

import re
import string
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

JOB_WEIGHTS = {
    "turn": 64,
    "search": 6,
    "document": 8,
    "agent report": 6,
    "agent steps": 3,
    "approval": 5,
    "summary": 4,
    "publish": 2,
    "conversion": 2,
}
# Slow recoveries are rare. A short run takes the kinds in this order, as far as it goes.
FAULT_WEIGHTS = {
    "kill everything": 0.3,
    "kill worker": 13,
    "kill api": 5,
    "kill postgres": 7,
    "kill temporal": 5,
    "cut model": 11,
    "pause worker": 12,
    "kill s3": 4,
    "stall model": 11,
    "throttle model": 11,
    "stop api": 3,
    "stop worker": 3,
    "stop postgres": 4,
    "stop temporal": 4,
    "stop s3": 2,
    "kill opensearch": 0.3,
    "stop opensearch": 0.3,
}
MAX_JOBS = 100_000
TOKEN = re.compile("zq[a-z]{4}", re.IGNORECASE)


@dataclass(frozen=True)
class Job:
    kind: str
    number: int
    # From 0 to 1, for its own choices.
    chance: float

    @property
    def token(self) -> str:
        return token_of(self.number)

    @property
    def amount(self) -> int:
        """What the SQL source says was sold to its token."""
        return 100 + self.number % 900


@dataclass(frozen=True)
class Fault:
    verb: str
    target: str
    # How long the target stays down or paused.
    seconds: float

    @property
    def kind(self) -> str:
        return f"{self.verb} {self.target.partition('-')[0]}"


def token_of(number: int) -> str:
    """A word that is in all that a job causes. It has no digits, which the guard would take for a figure."""
    return "zq" + "".join(string.ascii_lowercase[number // 26**place % 26] for place in range(4))


def plan_jobs(seed: int, count: int) -> list[Job]:
    dice = Random(f"jobs {seed}")
    return [Job(kind, number, dice.random()) for number, kind in enumerate(_dealt(dice, JOB_WEIGHTS, count), 1)]


def plan_faults(seed: int, count: int) -> list[Fault]:
    dice, faults = Random(f"faults {seed}"), []
    for kind in _dealt(dice, FAULT_WEIGHTS, count):
        verb, target = kind.split()
        if target in ("api", "worker"):
            target += f"-{dice.randint(1, 2)}"
        # A pause outlasts the heartbeat's time-out, so that another worker takes the work over.
        faults.append(Fault(verb, target, dice.uniform(8, 12) if verb == "pause" else dice.uniform(0, 3)))
    return faults


def _dealt(dice: Random, weights: Mapping[str, float], count: int) -> list[str]:
    """One of each kind, and the rest by weight."""
    kinds = list(weights)[:count]
    kinds += dice.choices(list(weights), list(weights.values()), k=count - len(kinds))
    dice.shuffle(kinds)
    return kinds
