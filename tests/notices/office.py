"""Sends notices, and waits for what becomes of them."""

from sqlalchemy import select

from relevo.notices.service import notify
from relevo.notices.tables import Delivery, Notice

FIELDS = "id subject body sender link readAt workbook { url expiresAt }"


class Office:
    def __init__(self, runtime, admin):
        self._runtime = runtime
        self._admin = admin

    async def send(self, people, key, subject="Late deliveries", body="Three are late.", **options):
        async with self._runtime.work() as work:
            ids = [person.id for person in people]
            return await notify(work, self._admin.organisation_id, ids, key, subject, body, **options)

    async def deliveries(self, key):
        async with self._runtime.work() as work:
            return (await work.db.scalars(select(Delivery).join(Notice).where(Notice.key == key))).all()

    async def workflows(self, key):
        await self._runtime.settled()
        client = await self._runtime.temporal()
        return [client.get_workflow_handle(str(one.workflow_id)) for one in await self.deliveries(key)]

    async def ended(self, key):
        """Each delivery's channel and status, once all their workflows have returned."""
        for handle in await self.workflows(key):
            await handle.result()
        return sorted((one.channel, one.status) for one in await self.deliveries(key))


async def inbox(client):
    return (await client.graphql(f"{{ notices(first: 100) {{ nodes {{ {FIELDS} }} }} }}"))["notices"]["nodes"]


async def waits(handle, count):
    """The seconds of a workflow's first timers, as soon as it has set that many."""
    found = []
    async for event in handle.fetch_history_events(wait_new_event=True):
        if event.HasField("timer_started_event_attributes"):
            found.append(event.timer_started_event_attributes.start_to_fire_timeout.ToMilliseconds() / 1000)
        if len(found) == count:
            break
    return found
