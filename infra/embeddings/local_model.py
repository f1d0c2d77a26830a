"""A model on this machine: exported once into the cache, then loaded once per process, with no network."""

import asyncio
import fcntl
import hashlib
import json
import logging
import re
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from infra.errors import Unavailable

GRAPH, TOKENIZER, CARD = "model.onnx", "tokenizer.json", "card.json"
INPUTS = ("input_ids", "token_type_ids")
EXPORT_FORMAT = 2
RETRY_SECONDS = 120
# A question is read again with every passage, so a very long one would multiply the cost of reranking.
QUESTION_TOKENS = 96

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Card:
    window: int
    query_prompt: str = ""
    passage_prompt: str = ""


@dataclass(frozen=True)
class ModelFiles:
    kind: str
    name: str
    cache: Path

    @property
    def folder(self) -> Path:
        digest = hashlib.sha256(f"{EXPORT_FORMAT} {self.kind} {self.name}".encode()).hexdigest()[:8]
        return self.cache / "models" / f"{re.sub(r'[^A-Za-z0-9]+', '-', self.name)[-60:].strip('-')}-{digest}"

    def prepare(self) -> None:
        """Blocks while this process or another exports. A folder that exists is always complete."""
        if self.folder.exists():
            return
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        with self.folder.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if self.folder.exists():
                return
            partial = self.folder.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            command = [sys.executable, "-P", "-m", "infra.embeddings.export", self.kind, self.name, str(partial)]
            # The child shares the lock, so one that outlives a killed parent is not disturbed by the next.
            export = subprocess.run(command, capture_output=True, text=True, pass_fds=[lock.fileno()])
            if export.returncode:
                shutil.rmtree(partial)
                raise RuntimeError(export.stderr.strip().rpartition("\n")[2] or f"exit code {export.returncode}")
            partial.rename(self.folder)


class LocalModel:
    """Safe to call from many threads. Each call uses only the caller's thread."""

    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self.card = Card(**json.loads((folder / CARD).read_text()))
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self.special_tokens: int = self._tokenizer.num_special_tokens_to_add(False)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # x86 processors without VNNI saturate when they multiply by int8 weights. Widening those is slower.
        options.add_session_config_entry("session.x64quantprecision", "0" if _has_vnni() else "1")
        self._session = onnxruntime.InferenceSession(
            str(folder / GRAPH), options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )
        self._inputs = [node.name for node in self._session.get_inputs()]

    def count_tokens(self, text: str) -> int:
        # The batch call, unlike `encode`, lets other Python threads run meanwhile.
        return len(self._tokenizer.encode_batch_fast([text], add_special_tokens=False)[0])

    def run(self, text: str, question: str | None = None) -> NDArray[np.float32]:
        """One text at a time: nothing is padded, and a text's result never depends on its neighbours."""
        texts = [text] if question is None else [question, text]
        *asked, read = (self._tokenizer.encode_batch_fast([part], add_special_tokens=False)[0] for part in texts)
        for part in asked:
            part.truncate(QUESTION_TOKENS)
        read.truncate(self.card.window - self._tokenizer.num_special_tokens_to_add(bool(asked)) - sum(map(len, asked)))
        encoding = self._tokenizer.post_process(*asked, read)
        values = dict(zip(INPUTS, (encoding.ids, encoding.type_ids), strict=True))
        feed = {name: np.array([values[name]], dtype=np.int64) for name in self._inputs}
        return np.asarray(self._session.run(None, feed)[0][0], dtype=np.float32)


def _has_vnni() -> bool:
    processors = Path("/proc/cpuinfo")
    return processors.exists() and "vnni" in processors.read_text()


_loads: dict[ModelFiles, Future[LocalModel]] = {}
_retry_at: dict[ModelFiles, float] = {}
_loads_lock = threading.Lock()


def load(files: ModelFiles) -> Future[LocalModel]:
    """Start loading, unless this process already has. A failure is remembered for a while, then tried again."""
    with _loads_lock:
        if files not in _loads or time.monotonic() > _retry_at.get(files, float("inf")):
            _retry_at.pop(files, None)
            _loads[files] = future = Future[LocalModel]()
            # Once running it can't be cancelled, so one caller that gives up does not fail the others.
            future.set_running_or_notify_cancel()
            threading.Thread(target=_load_into, args=(files, future), daemon=True).start()
        return _loads[files]


async def loaded(files: ModelFiles) -> LocalModel:
    loading = load(files)
    return loading.result() if loading.done() else await asyncio.wrap_future(loading)


async def loaded_if_here(files: ModelFiles) -> LocalModel:
    """Never waits for a download: a person is waiting for the answer."""
    if not load(files).done() and not files.folder.exists():
        raise Unavailable(
            f"The model {files.name} is still being prepared. Try again in a minute.",
            es=f"El modelo {files.name} aún se está preparando. Inténtalo de nuevo en un minuto.",
        )
    return await loaded(files)


def _load_into(files: ModelFiles, future: Future[LocalModel]) -> None:
    try:
        files.prepare()
        future.set_result(LocalModel(files.folder))
    except Exception as error:
        # As text, so that the log keeps it: nothing that people wrote has come near it.
        log.warning("The model %s could not be prepared: %s", files.name, str(error))
        _retry_at[files] = time.monotonic() + RETRY_SECONDS
        future.set_exception(
            Unavailable(
                f"The model {files.name} could not be prepared. Check its name, and that the model hub "
                "can be reached; the log has the cause.",
                es=f"No se pudo preparar el modelo {files.name}. Revisa su nombre y el acceso al repositorio "
                "de modelos; la causa está en el registro.",
            )
        )
