"""People to act as."""

from itertools import count

from sqlalchemy import update

from relevo.identity.organisations import create_organisation
from relevo.identity.people import create_person
from relevo.identity.rights import announce_rights_change, load_actor
from relevo.identity.tables import Person, Role

ADMIN_EMAIL = "admin@example.com"
PASSWORD = "a long test password"


class People:
    def __init__(self, runtime, admin):
        self._runtime = runtime
        self._admin = admin
        self._numbers = count(1)

    async def add(self, *permissions, password=None):
        """Someone in the administrator's organisation: a plain user, or one with exactly these permissions."""
        name, role = f"person{next(self._numbers)}", "user"
        async with self._runtime.work() as work:
            if permissions:
                role = name
                organisation_id = self._admin.organisation_id
                work.db.add(Role(organisation_id=organisation_id, name=role, permissions=list(permissions)))
            person = await create_person(
                work, self._admin, email=f"{name}@example.com", name=name, password=password, role=role
            )
            return await load_actor(work, person.id)

    async def outsider(self):
        """The administrator of another organisation."""
        name = f"other{next(self._numbers)}"
        async with self._runtime.work() as work:
            person = await create_organisation(
                work,
                self._admin,
                name=name,
                admin_email=f"{name}@example.org",
                admin_name=name,
                admin_password=None,
            )
            return await load_actor(work, person.id)

    async def find(self, person_id):
        async with self._runtime.work() as work:
            return await load_actor(work, int(person_id))

    async def change(self, actor, **columns):
        async with self._runtime.work() as work:
            await work.db.execute(update(Person).where(Person.id == actor.id).values(**columns))
            await announce_rights_change(work, actor.organisation_id)
