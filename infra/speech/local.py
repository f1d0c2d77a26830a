"""Whisper on this machine, in a process that exists only while it is in use, so that its memory comes back."""

import asyncio
import os
import sys
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import orjson

from infra.errors import Unavailable

IDLE_SECONDS = 120
# With the model's download, the first time.
LONGEST_SECONDS = 900
_QUIET = {"TRANSFORMERS_VERBOSITY": "error", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}


class Whisper:
    """Hears one recording at a time."""

    def __init__(self, model: str) -> None:
        self._model = str(Path(model).expanduser().resolve()) if Path(model).expanduser().is_dir() else model
        self._process: asyncio.subprocess.Process | None = None
        self._idle: asyncio.TimerHandle | None = None
        self._turn = asyncio.Lock()

    async def expect(self, within: float) -> None:
        """Loads the model while somebody is still speaking."""
        if not self._turn.locked():
            async with self._turn:
                await self._running()
                self._end_after(within)

    async def transcribe(self, pieces: Sequence[bytes], language: str) -> str:
        async with self._turn:
            process, answer = await self._running(), b""
            assert process.stdin and process.stdout
            try:
                with suppress(ConnectionError, TimeoutError):
                    async with asyncio.timeout(LONGEST_SECONDS):
                        process.stdin.write(orjson.dumps([language, [b64encode(p).decode() for p in pieces]]) + b"\n")
                        await process.stdin.drain()
                        answer = await process.stdout.readline()
            finally:
                # An answer that came late would be taken for that of the next person's recording.
                if not answer:
                    self._end()
            if not answer:
                raise Unavailable(
                    "The speech model could not be run. Try again, or ask the operator to check RELEVO_SPEECH_MODEL "
                    "and the server's log.",
                    es="No se pudo ejecutar el modelo de voz. Inténtalo de nuevo, o pide al operador que revise "
                    "RELEVO_SPEECH_MODEL y el registro del servidor.",
                )
            self._end_after(IDLE_SECONDS)
            return str(orjson.loads(answer))

    async def close(self) -> None:
        if process := self._process:
            self._end()
            await process.wait()

    async def _running(self) -> asyncio.subprocess.Process:
        if self._idle:
            self._idle.cancel()
        if self._process is None or self._process.returncode is not None:
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "infra.speech.whisper", self._model),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                cwd=Path(__file__).parents[2],
                env=_QUIET | {name: value for name, value in os.environ.items() if not name.startswith("RELEVO_")},
                limit=2**20,
            )
        return self._process

    def _end_after(self, seconds: float) -> None:
        self._idle = asyncio.get_running_loop().call_later(seconds, self._end)

    def _end(self) -> None:
        if self._process:
            with suppress(ProcessLookupError):
                self._process.kill()
        self._process = None
