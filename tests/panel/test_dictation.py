"""Real speech through Chromium's fake microphone and the real Whisper, at its smallest."""

import asyncio
import re

import psutil
import pytest
from playwright.async_api import async_playwright, expect

from infra.speech import local
from infra.speech.audio import BYTES_PER_SECOND, as_wav
from tests.memoir.library import Library
from tests.memoir.test_dictation import SAVE
from tests.panel.conftest import chromium
from tests.support.browser import assert_accessible, button, screenshot
from tests.support.speech import silence, spoken


@pytest.fixture
def overrides():
    return {"speech_model": "openai/whisper-tiny"}


@pytest.fixture
async def browser(built_panel, tmp_path):
    (voice := tmp_path / "voice.wav").write_bytes(
        as_wav(spoken("My grandmother had a house by the river.") + silence(1))
    )
    flags = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(
            executable_path=chromium(), args=[*flags, f"--use-file-for-fake-audio-capture={voice}"]
        )


async def test_words_are_dictated_reviewed_and_heard_on_this_server(
    panel, api, runtime, people, admin, model, monkeypatch
):
    library = await Library.open(runtime, people, admin)
    await library.born(library.admin, "1978")
    book = await library.book(library.admin)
    # A provider is chosen, and nobody has agreed to it.
    provider = (await api.graphql(SAVE, url=model.url))["saveProvider"]["id"]
    await api.graphql(
        f'mutation {{ chooseModel(providerId: "{provider}", model: "m", purpose: TRANSCRIPTION) {{ model }} }}'
    )

    page = await panel.open(f"/memoir/books/{book}/write")
    text = page.get_by_label("Text", exact=True)
    await button(page, "Dictate").click()
    await expect(page.get_by_text("Transcribed on this server")).to_be_visible()
    await text.fill("Typed meanwhile.")
    await assert_accessible(page)
    await screenshot(page, "dictation-editor")
    await expect(page.get_by_role("timer")).not_to_have_text(re.compile(r"^0:0[0-3]"))
    refusal = {"ok": False, "error": "rate_limited", "message": "Not now."}
    await page.route("**/memoir/dictation", lambda route: route.fulfill(status=429, json=refusal), times=1)
    await button(page, "Finish dictating").click()
    await button(page, "Transcribe it again").click()
    await expect(text).to_have_value(re.compile(r"^Typed meanwhile\.\s.*house by the river", re.S), timeout=200_000)

    await page.goto("/panel/memoir")
    await button(page, "Ask Ámbar").click()
    await button(page, "Dictate").click()
    await page.get_by_label("Your message").fill("Hello")
    await expect(page.get_by_role("timer")).to_be_visible()
    await expect(button(page, "Send")).to_be_disabled()
    await screenshot(page, "dictation-chat")
    await button(page, "Discard the recording").click()
    await expect(button(page, "Send")).to_be_enabled()

    (whisper,) = (child for child in psutil.Process().children() if "infra.speech.whisper" in child.cmdline())
    monkeypatch.setattr(local, "IDLE_SECONDS", 0)
    middle = "Mi padre trabajaba en la ciudad, y mi madre era maestra en la escuela del pueblo. " * 5
    speech = spoken(f"Mi primera casa era blanca. {middle} Y al final llegó el invierno.", "es")
    assert len(speech) > 30 * BYTES_PER_SECOND
    heard = await api.post("/memoir/dictation", content=as_wav(speech), headers={"accept-language": "es"})
    assert re.search(r"casa.*ciudad.*final", heard.json()["data"]["text"].lower())
    await asyncio.to_thread(psutil.wait_procs, [whisper], 30)
    assert not whisper.is_running()
