from collections.abc import Awaitable, Callable
from datetime import timedelta

from temporalio import workflow

with workflow.unsafe.imports_passed_through():
    from activities.notices import Attempt, NoticeActivities
    from infra.temporal import Subject
    from workflows.policies import HEARTBEAT, PATIENT


@workflow.defn
class DeliverNotice:
    @workflow.run
    async def run(self, delivery: Subject) -> None:
        """One for the mail and one for each browser, so that none waits for another."""
        await _insist(NoticeActivities.deliver_notice, delivery)


@workflow.defn
class MailPasswordLink:
    @workflow.run
    async def run(self, link: Subject) -> None:
        await _insist(NoticeActivities.mail_password_link, link)


async def _insist(attempt: Callable[[NoticeActivities, Attempt], Awaitable[float | None]], subject: Subject) -> None:
    """An attempt says how long to wait for the next. Temporal's own retries are for a dead worker or database."""
    number = 1
    while wait := await workflow.execute_activity_method(
        attempt,
        Attempt(subject.id, number),
        start_to_close_timeout=timedelta(minutes=10),
        heartbeat_timeout=HEARTBEAT,
        retry_policy=PATIENT,
    ):
        await workflow.sleep(wait)
        number += 1
