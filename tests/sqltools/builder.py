"""Someone who builds tools through GraphQL."""

import json
from io import BytesIO
from urllib.parse import urlsplit

import openpyxl

from tests.sqltools import shop

VERSION = "id number status failure authorName checks { kind verdict message }"
TABLE = (
    "title columns { name label kind by } rows totals { column { label } value } rowCount cut isSeries notes excelUrl"
)


class Builder:
    def __init__(self, api):
        self.api = api

    async def do(self, operation, selection="", /, **arguments):
        """`operation` is like `mutation publishTool`. The arguments' types are read from the schema."""
        from schema.root import schema

        kind, field = operation.split()
        types = getattr(schema._schema, f"{kind}_type").fields[field].args
        declared = ", ".join(f"${name}: {types[name].type}" for name in arguments)
        passed = ", ".join(f"{name}: ${name}" for name in arguments)
        call = f"{field}({passed})" if arguments else field
        document = (
            f"{kind}{f'({declared})' if arguments else ''} {{ {call} {f'{{ {selection} }}' if selection else ''} }}"
        )
        return (await self.api.graphql(document, **arguments))[field]

    async def progress(self, version):
        followed = f"subscription($id: ID!) {{ toolVersionProgress(id: $id) {{ {VERSION} }} }}"
        return [update["toolVersionProgress"] async for update in self.api.subscribe(followed, id=version["id"])]

    async def apply(self, **parts):
        [version] = await self.do("mutation applyTools", "id", text=json.dumps(shop.definition(**parts)))
        return (await self.progress(version))[-1]

    async def publish(self, **parts):
        version = await self.apply(**parts)
        assert version["status"] == "PASSED", version["failure"]
        return version

    async def quick_actions(self):
        return (await self.do("query assistants", "quickActions { id message }"))[0]["quickActions"]

    async def sheets(self, url):
        response = await self.api.http.get(urlsplit(url).path)
        assert response.status_code == 200
        return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(BytesIO(response.content))}
