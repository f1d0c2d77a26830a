"""The fault run's own logic: a checker that can't see a fault proves nothing."""

from collections import Counter

import pytest

from bench.faults.plan import FAULT_WEIGHTS, JOB_WEIGHTS, MAX_JOBS, TOKEN, Job, plan_faults, plan_jobs, token_of
from bench.faults.verdict import Account, Evidence, judge

JOB = Job("turn", 27, 0.5)
EVENTS = [
    (1, "start", {"turn_id": "t"}),
    (2, "delta", {"content": "Withdrawn"}),
    (3, "reset", {}),
    (4, "delta", {"content": "It is "}),
    (5, "delta", {"content": "34."}),
    (6, "done", {}),
]
ONCE = {"turn": [f"Total sales for {JOB.token.upper()}"], "tool call": [JOB.token]}


def verdicts(seen=(), **found):
    account = {"effects": Counter(["turn", "tool call"]), "has_ended": True, "events": EVENTS, **dict(seen)}
    evidence = {"effects": ONCE, "replies": {"t": "It is 34."}, "indexes": {"words": ({"a"}, {"a"})}, **found}
    return {
        verdict: len(named)
        for verdict, named in judge([Account(JOB, **account)], Evidence(**evidence)).items()
        if named
    }


@pytest.mark.parametrize(
    ("seen", "found", "wanted"),
    [
        ({}, {}, {}),
        ({}, {"effects": ONCE | {"tool call": []}}, {"lost": 1}),
        ({}, {"effects": ONCE | {"tool call": [JOB.token] * 2}}, {"duplicated": 1}),
        ({}, {"effects": ONCE | {"tool call": [token_of(28)]}}, {"lost": 1, "duplicated": 1}),
        ({}, {"effects": ONCE | {"notice": [JOB.token, "of no job"]}}, {"duplicated": 2}),
        ({"wrong": "gave 35"}, {}, {"lost": 1}),
        ({}, {"replies": {}}, {"lost": 1}),
        ({}, {"replies": {"t": "WithdrawnIt is 34."}}, {"lost": 1}),
        ({"events": [EVENTS[0], *EVENTS[2:]]}, {}, {"lost": 1}),
        ({"events": [*EVENTS[:3], *EVENTS[2:]]}, {}, {"lost": 1}),
        ({}, {"indexes": {"words": ({"a", "b"}, {"a", "c", "d"})}}, {"lost": 1, "duplicated": 2}),
        ({"has_ended": False, "events": EVENTS[:2]}, {"effects": {}}, {"stuck": 1}),
        ({}, {"unfinished": ["a workflow"]}, {"stuck": 1}),
        ({"failure": "No answer"}, {"effects": {}}, {"failed": 1}),
        ({"failure": "No answer"}, {"effects": {"tool call": [JOB.token] * 2}}, {"failed": 1, "duplicated": 1}),
    ],
)
def test_each_way_of_going_wrong_is_counted_under_its_name(seen, found, wanted):
    assert verdicts(seen, **found) == wanted


def test_a_seed_decides_the_plan():
    for plan in (plan_jobs, plan_faults):
        assert plan(7, 100) == plan(7, 100) != plan(8, 100)
        assert [len(plan(7, count)) for count in (0, 3, 100)] == [0, 3, 100]


@pytest.mark.parametrize("seed", range(3))
def test_the_shortest_plan_with_room_for_them_has_every_kind(seed):
    assert {job.kind for job in plan_jobs(seed, len(JOB_WEIGHTS))} == set(JOB_WEIGHTS)
    assert {fault.kind for fault in plan_faults(seed, len(FAULT_WEIGHTS))} == set(FAULT_WEIGHTS)


def test_no_two_jobs_share_a_token():
    assert len({TOKEN.fullmatch(token_of(number))[0] for number in range(MAX_JOBS + 1)}) == MAX_JOBS + 1
