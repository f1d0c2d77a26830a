from datetime import UTC, datetime, timedelta
from io import BytesIO

import openpyxl
import pytest

from infra.errors import NotFound
from infra.sql.types import Column, Kind
from relevo.exports import service
from relevo.exports.service import Workbook, download, publish
from relevo.housekeeping import expire


async def test_a_link_needs_no_login_cannot_be_altered_and_ends_after_seven_days(runtime, api, monkeypatch):
    monkeypatch.setattr(service, "PART_BYTES", 2_000)
    with Workbook("UTC", "es") as book:
        book.add("Pedidos", [Column("id", Kind.INTEGER)], ([number] for number in range(500)))
        export = await publish(runtime, book, 'Pedidos "añejos"/../x')
    path = export.url.removeprefix(runtime.settings.public_url)
    _, _, token, file_name = path.split("/")

    response = await api.http.get(path)

    assert response.headers["content-disposition"] == 'attachment; filename="Pedidos-anejos-x.xlsx"'
    assert [row[0] for row in openpyxl.load_workbook(BytesIO(response.content))["Pedidos"].values] == [
        "id",
        *range(500),
    ]
    expiry, size, secret = token.split("-")
    for altered in (f"f{expiry}-{size}-{secret}", f"{expiry}-1-{secret}", f"{expiry}-{size}-{'0' * 32}", "x"):
        refusal = await api.http.get(f"/exports/{altered}/{file_name}")
        assert (refusal.status_code, refusal.json()["error"]) == (404, "not_found")
    assert (await api.http.get(f"/exports/{token}/other.xlsx")).status_code == 404

    almost, past = (datetime.now(UTC) + timedelta(days=7, minutes=minutes) for minutes in (-10, 1))
    assert await expire(runtime, "exports", almost) == 0
    assert (await download(runtime, token, file_name, almost))[0].size == len(response.content)
    with pytest.raises(NotFound):
        await download(runtime, token, file_name, past)
    assert await expire(runtime, "exports", past) > 1
    assert await runtime.storage.written("exports/") == {}
