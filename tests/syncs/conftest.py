import pytest

from relevo.documents.library import list_documents
from relevo.syncs import service
from tests.documents.shelf import Shelf


class Keeper(Shelf):
    async def add(self, location, actor=None, **options):
        return await self.ran(
            await self.call(service.add_sync, service.NewSync(str(location), "general", **options), actor=actor)
        )

    async def run(self, sync):
        return await self.ran(await self.call(service.run_sync, sync.id))

    async def ran(self, sync):
        return [found async for found in service.follow_sync(self.runtime, self.admin, sync.id)][-1][0][0]

    async def library(self):
        return sorted(document.code for document in (await self.call(list_documents)).items)

    async def notes(self, sync):
        return {file.path: file.note["en"] for file in (await self.call(service.list_notes, sync.id)).items}


@pytest.fixture
def keeper(runtime, admin, worker):
    return Keeper(runtime, admin)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "shared" / "sub").mkdir(parents=True)
    return tmp_path / "shared"
