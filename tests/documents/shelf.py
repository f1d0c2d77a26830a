"""Loads and finds documents through the product's services."""

from relevo.documents.drafts import read_draft
from relevo.documents.jobs import follow_jobs
from relevo.documents.submission import submit_one
from relevo.identity.permissions import create_area
from relevo.search.service import search


def markdown(code, body, area="general", title="Manual"):
    return f"---\ndoc_code: {code}\ndoc_title: {title}\narea: {area}\n---\n\n{body}\n"


class Shelf:
    def __init__(self, runtime, admin):
        self.runtime = runtime
        self.admin = admin

    async def call(self, service, *arguments, actor=None, **options):
        async with self.runtime.work() as work:
            return await service(work, actor or self.admin, *arguments, **options)

    async def area(self, name):
        await self.call(create_area, name)

    async def submit(self, text, name="file.md", actor=None, **options):
        return await self.call(submit_one, read_draft(name, text.encode(), **options), actor=actor)

    async def load(self, text, name="file.md", actor=None, **options):
        """Needs a worker. Returns the ended job."""
        submitted = await self.submit(text, name, actor, **options)
        return (await self.ended([submitted.job_id], actor))[0]

    async def ended(self, ids, actor=None):
        return [jobs async for jobs in follow_jobs(self.runtime, actor or self.admin, ids)][-1]

    async def search(self, query, actor=None):
        return await self.call(search, query, actor=actor)

    async def codes(self, query, actor=None):
        return list(dict.fromkeys(found.code for found in await self.search(query, actor)))

    async def indexed(self):
        """How many passages OpenSearch holds."""
        return (await self.runtime.opensearch.count(index=f"{self.runtime.settings.installation}-passages"))["count"]
