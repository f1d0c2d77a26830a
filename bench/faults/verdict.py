"""Compares what was asked for with what was found. Nothing here reads or waits."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bench.faults.plan import TOKEN, Job


class Wrong(Exception):
    """A job's result is not what was asked for."""


class Failed(Exception):
    """The product said that the job failed."""


@dataclass
class Account:
    """What one job's client saw."""

    job: Job
    # How many of each effect the job must have. One that failed may have fewer.
    effects: Counter[str] = field(default_factory=Counter)
    has_ended: bool = False
    failure: str | None = None
    wrong: str | None = None
    # Each is (number, kind, data).
    events: Sequence[tuple[int, str, dict[str, Any]]] = ()
    # A path, and what it must still give at the end.
    file: tuple[str, bytes] | None = None

    @property
    def name(self) -> str:
        return f"{self.job.kind} {self.job.token}"


@dataclass
class Evidence:
    # For each effect, a text for each of its rows that holds the job's token.
    effects: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # By the turn's id.
    replies: Mapping[str, str] = field(default_factory=dict)
    # For each index, the ids that Postgres says it has, and those that it has.
    indexes: Mapping[str, tuple[set[str], set[str]]] = field(default_factory=dict)
    unfinished: Sequence[str] = ()


def judge(accounts: Sequence[Account], evidence: Evidence) -> dict[str, list[str]]:
    """The offenders under `lost`, `duplicated` and `stuck`, and apart from them the jobs that `failed`."""
    lost, duplicated, stuck, failed = [], [], list(evidence.unfinished), []
    found = Counter((_token_in(text), effect) for effect, texts in evidence.effects.items() for text in texts)
    for account in accounts:
        token, name = account.job.token, account.name
        if not account.has_ended:
            stuck.append(f"{name} did not end")
        elif account.failure:
            failed.append(f"{name}: {account.failure}")
        if problem := account.wrong or (account.has_ended and _stream_problem(account.events, evidence.replies)):
            lost.append(f"{name} {problem}")
        is_whole = account.has_ended and not account.failure and not account.wrong
        for effect, wanted in account.effects.items():
            have = found.pop((token, effect), 0)
            if have > wanted:
                duplicated.append(f"{name} has {have} of {effect}, not {wanted}")
            elif have < wanted and is_whole:
                lost.append(f"{name} has {have} of {effect}, not {wanted}")
    duplicated += [f"{token} has {have} of {effect}, unasked" for (token, effect), have in found.items()]
    for index, (stored, indexed) in evidence.indexes.items():
        lost += [f"the index of {index} lacks {id}" for id in sorted(stored - indexed)]
        duplicated += [f"the index of {index} has {id}, which Postgres has not" for id in sorted(indexed - stored)]
    return {"lost": lost, "duplicated": duplicated, "stuck": stuck, "failed": failed}


def _token_in(text: str) -> str:
    return match[0].lower() if (match := TOKEN.search(text)) else repr(text[:80])


def _stream_problem(events: Sequence[tuple[int, str, dict[str, Any]]], replies: Mapping[str, str]) -> str | None:
    if not events:
        return None
    if (numbers := [number for number, _, _ in events]) != list(range(1, len(events) + 1)):
        return f"was streamed as the events {numbers}"
    shown, stored = _shown(events), replies.get(events[0][2]["turn_id"])
    return None if shown == stored else f"was streamed as {shown!r} and stored as {stored!r}"


def _shown(events: Iterable[tuple[int, str, dict[str, Any]]]) -> str:
    text = ""
    for _, kind, data in events:
        text = "" if kind == "reset" else text + (data["content"] if kind == "delta" else "")
    return text
