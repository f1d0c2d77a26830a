"""The real command, and a real worker that is really killed."""

from api.worker import running
from infra.temporal import Queue
from tests.agents.desk import notices
from tests.support.agent_kills import run_killed_at

FILE = """
name: sums
steps:
  - call: calculate
    arguments: {operation: sum, operands: [20, 22]}
  - notify: It is {result}
"""


async def test_a_worker_that_dies_as_its_notice_commits_leaves_one_run_and_one_notice(
    runtime, admin, processes, tmp_path
):
    (tmp_path / "sums.yaml").write_text(FILE)
    assert (await processes.run("agent", "apply", "sums.yaml", "--json")).json["version"] == 1

    story, killed = await run_killed_at(runtime, admin, processes, "sums", 2, ["notices"])
    assert (killed, story.run.status, len(story.timeline)) == (True, "delivered", 2)

    async with running(runtime, [Queue.AGENTS], drain=0):
        rehearsed = (await processes.run("agent", "run", "sums", "--rehearse", "--json")).json
    assert (rehearsed["status"], rehearsed["text"]) == ("delivered", "It is 42")
    assert [call["tool"] for call in rehearsed["calls"]] == ["calculate"]
    assert [notice.subject for notice in await notices(runtime, admin)] == ["It is 42"]
