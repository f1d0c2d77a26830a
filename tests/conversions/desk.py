"""Uploads, follows and publishes through the API."""

FIELDS = "id stage pages pagesDone failure code jobId warnings { message pages } header { code title area tags }"


class Desk:
    def __init__(self, api):
        self.api = api

    async def upload(self, content, name="manual.pdf", **fields):
        response = await self.api.post("/docs/conversions", files={"original": (name, content)}, data=fields)
        assert response.status_code == 202, response.text
        return response.json()["data"]["conversion_id"]

    async def get(self, id):
        found = await self.api.graphql(f"query($id: UUID!) {{ conversion(id: $id) {{ {FIELDS} markdown }} }}", id=id)
        return found["conversion"]

    async def progress(self, id):
        follow = f"subscription($id: UUID!) {{ conversionProgress(ids: [$id]) {{ {FIELDS} }} }}"
        async for update in self.api.subscribe(follow, id=id):
            yield update["conversionProgress"][0]

    async def ended(self, id):
        async for _ in self.progress(id):
            pass
        return await self.get(id)

    async def convert(self, content, name="manual.pdf", **fields):
        return await self.ended(await self.upload(content, name, **fields))

    async def publish(self, id, **variables):
        publish = """mutation($id: UUID!, $header: DocumentHeaderInput, $replace: Boolean! = false) {
            publishConversion(id: $id, header: $header, replace: $replace) { code jobId }
        }"""
        return (await self.api.graphql(publish, id=id, **variables))["publishConversion"]

    async def discard(self, id):
        await self.api.graphql("mutation($id: UUID!) { discardConversion(id: $id) }", id=id)

    async def choose(self, model, purpose):
        save = 'mutation($url: String!) { saveProvider(name: "p", profile: "generic", url: $url) { id } }'
        provider = (await self.api.graphql(save, url=model.url))["saveProvider"]["id"]
        await self.api.graphql(
            f'mutation {{ chooseModel(providerId: "{provider}", model: "scripted", purpose: {purpose}) {{ model }} }}'
        )
