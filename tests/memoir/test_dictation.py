"""Local Whisper, which hears whoever has not agreed to the provider, is tested with the panel so that it loads once."""

import asyncio
from contextlib import closing, suppress
from itertools import chain

from aiohttp import web
from aiohttp.test_utils import TestServer as Server
from hypothesis import given, settings
from hypothesis import strategies as st

from infra.errors import Invalid
from infra.speech.audio import PIECE_FRAMES, as_wav, pieces_of, samples_of
from relevo.packs.memoir.dictation import service
from tests.support.speech import noise, silence, spoken

SAVE = 'mutation($url: String!) { saveProvider(name: "Ears", profile: "generic", url: $url, key: "k") { id } }'
CHOOSE = """mutation($id: UUID!) {
    testModel(providerId: $id, model: "ears-1", purpose: TRANSCRIPTION) { ok }
    chooseModel(providerId: $id, model: "ears-1", purpose: TRANSCRIPTION) { model } }"""


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from([0.0, 0.9]), st.integers(5, 1200)), max_size=5))
def test_all_speech_is_kept_in_order_in_pieces_that_whisper_can_hear(stretches):
    chances = [chance for chance, frames in stretches for _ in range(frames)]
    pieces = pieces_of(chances)
    kept = list(chain(*pieces))
    assert kept == sorted(set(kept))
    assert [at for at in kept if chances[at]] == [at for at, chance in enumerate(chances) if chance]
    assert all(len(piece) <= PIECE_FRAMES and any(chances[at] for at in piece) for piece in pieces)


def test_a_piece_ends_in_a_pause():
    assert [len(piece) for piece in pieces_of([0.9] * 700 + [0.0] * 12 + [0.9] * 500)] == [706, 506]


@given(st.integers(0, 43), st.integers(0, 255), st.integers(0, 60))
def test_a_damaged_file_is_read_or_refused(at, byte, length):
    wav = bytearray(as_wav(bytes(16)))
    wav[at] = byte
    with suppress(Invalid):
        assert len(samples_of(bytes(wav[:length]))) <= 16


async def test_a_provider_hears_only_speech_and_limits_come_before_the_body(library, api, people, monkeypatch):
    heard = []

    async def transcribe(request):
        form = await request.post()
        heard.append((form["model"], form["language"], request.headers["authorization"], form["file"].file.read()))
        return web.json_response({"text": " Hola, mundo. "})

    async def dictate(client, wav):
        return await client.post("/memoir/dictation", content=wav, headers={"accept-language": "es"})

    ears = web.Application()
    ears.router.add_post("/v1/audio/transcriptions", transcribe)
    async with Server(ears) as server:
        url = str(server.make_url("/v1"))
        chosen = await api.graphql(CHOOSE, id=(await api.graphql(SAVE, url=url))["saveProvider"]["id"])
        assert chosen["testModel"]["ok"]
        assert samples_of(heard.pop()[-1]) == silence(1)
        ana = await library.person()
        hers, words = await api.acting_as(ana), spoken("Hola, mundo.", "es")
        await library.agree(ana, url)
        assert (await hers.post("/memoir/dictation/begin")).json()["data"] == {"max_seconds": 300, "provider": url}
        assert (await dictate(hers, as_wav(silence(4) + words))).json()["data"] == {"text": "Hola, mundo."}
        assert heard[0][:3] == ("ears-1", "es", "Bearer k")
        assert len(words) / 2 < len(samples_of(heard[0][3])) < len(words + silence(1))
        for nothing in (b"", silence(1), noise(2)):
            assert (await dictate(hers, as_wav(nothing))).json()["data"] == {"text": ""}
        assert "16 kHz" in (await dictate(hers, b"OggS" + words)).json()["message"]
        assert len(heard) == 1

    async def status_before_the_body(client, length):
        reader, writer = await asyncio.open_connection(api.http.base_url.host, api.http.base_url.port)
        head = f"Host: here\r\nAuthorization: Bearer {client.token}\r\nContent-Length: {length}"
        writer.write(f"POST /memoir/dictation HTTP/1.1\r\n{head}\r\n\r\n".encode())
        with closing(writer):
            return int((await reader.readline()).split()[1])

    assert await status_before_the_body(hers, service.MAX_BYTES + 1) == 413
    assert await status_before_the_body(await api.acting_as(await people.outsider()), 100) == 403
    monkeypatch.setattr(service, "MAX_AN_HOUR", 5)
    assert await status_before_the_body(hers, 100) == 429
