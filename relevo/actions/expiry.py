"""What housekeeping does for actions."""

from datetime import datetime

from sqlalchemy import select

from relevo.actions.tables import Action, ActionStatus
from relevo.runtime import Work


async def expire_actions(work: Work, now: datetime) -> int:
    """One that nobody decided expires. One that was settled goes, with the data that its preview and receipt hold."""
    due = select(Action).where(Action.deadline <= now).limit(100).with_for_update(skip_locked=True)
    actions = (await work.db.scalars(due)).all()
    for action in actions:
        if action.status == ActionStatus.PENDING:
            action.settle(ActionStatus.EXPIRED, action.deadline)
        else:
            await work.db.delete(action)
    return len(actions)
