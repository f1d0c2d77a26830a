from dataclasses import dataclass
from uuid import UUID

from temporalio import activity

from relevo.identity.password_mail import attempt_mail
from relevo.notices.delivery import attempt_delivery
from relevo.runtime import Runtime


@dataclass(frozen=True)
class Attempt:
    id: str
    number: int


class NoticeActivities:
    """Each returns the seconds to wait before another attempt, or None."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    @activity.defn
    async def deliver_notice(self, attempt: Attempt) -> float | None:
        return await attempt_delivery(self._runtime, UUID(attempt.id), attempt.number)

    @activity.defn
    async def mail_password_link(self, attempt: Attempt) -> float | None:
        return await attempt_mail(self._runtime, UUID(attempt.id), attempt.number)
