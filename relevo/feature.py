"""What a feature or a pack declares, and the catalogue that the composition root makes of them."""

from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from infra.errors import Language
from relevo.chat.assistant import Assistant
from relevo.chat.quick_actions import QuickAction
from relevo.identity.actor import Actor, Permission
from relevo.jobs.kind import JobKind
from relevo.privacy.holdings import Holdings
from relevo.runtime import Runtime, Work
from relevo.search.corpora.corpus import Corpus
from relevo.tools.tool import Tool
from relevo.usage.rules import Limits

# Removes one bounded batch of what has expired by the given time, in S3 too, and returns its size.
Expiry = Callable[[Work, datetime], Awaitable[int]]
# Of these source ids, returns those that the actor may read right now.
SourceCheck = Callable[[Work, Actor, Collection[str]], Awaitable[set[str]]]
# The tools that the actor's organisation has made and the actor may use: those with these names, or all.
# The last argument is the conversation's scope.
OwnTools = Callable[[Work, Actor, Collection[str] | None, str | None], Awaitable[Sequence[Tool[Any, Any]]]]


@dataclass(frozen=True)
class Pack:
    """Its permissions start with its name, and nobody holds them until the organisation switches it on."""

    name: str
    title: Mapping[Language, str]
    summary: Mapping[Language, str]
    # Added to the organisation's plans, by name, when it is first switched on.
    plans: Mapping[str, Limits] = field(default_factory=dict)


@dataclass(frozen=True)
class Feature:
    pack: Pack | None = None
    permissions: tuple[Permission, ...] = ()
    tools: tuple[Tool[Any, Any], ...] = ()
    own_tools: OwnTools | None = None
    assistants: tuple[Assistant, ...] = ()
    expiries: Mapping[str, Expiry] = field(default_factory=dict)
    source_checks: Mapping[str, SourceCheck] = field(default_factory=dict)
    corpora: tuple[Corpus, ...] = ()
    # Those that this person is offered with the named assistant.
    quick_actions: Callable[[Work, Actor, str], Awaitable[Sequence[QuickAction]]] | None = None
    # Background workflows that take no argument, by name, each with a cron expression in UTC.
    schedules: Mapping[str, str] = field(default_factory=dict)
    # Its work, for the administrators' page of what is running and what has failed.
    jobs: tuple[JobKind, ...] = ()
    # Who may export each of its tables, its stored files, and what erasing someone takes.
    holdings: Holdings | None = None
    # Adds to the demo, as its administrator. Runs at every `up --demo`, with the feature's pack switched on.
    demo: Callable[[Work, Actor], Awaitable[object]] | None = None
    # Makes what the feature needs outside Postgres (an index, a bucket). Runs at every start, and may race.
    prepare: Callable[[Runtime], Awaitable[None]] | None = None
    # Loads what would otherwise make a server's first request slow.
    warm: Callable[[Runtime], Awaitable[None]] | None = None


class Catalogue:
    def __init__(self, features: Iterable[Feature]) -> None:
        self.features = tuple(features)
        self.packs = {feature.pack.name: feature.pack for feature in self.features if feature.pack}
        self.schedules = {name: cron for feature in self.features for name, cron in feature.schedules.items()}
        self.permissions = {item.code: item for feature in self.features for item in feature.permissions}
        self.tools = {item.name: item for feature in self.features for item in feature.tools}
        self.own_tools = [feature.own_tools for feature in self.features if feature.own_tools]
        self.assistants = {item.name: item for feature in self.features for item in feature.assistants}
        self.corpora = {item.name: item for feature in self.features for item in feature.corpora}
        self.jobs = {item.name: item for feature in self.features for item in feature.jobs}
        self.expiries = {name: run for feature in self.features for name, run in feature.expiries.items()}
        self.source_checks = {kind: check for feature in self.features for kind, check in feature.source_checks.items()}
