"""`python -m infra.speech.whisper MODEL` answers each line `[language, pieces in base64]` with a line of JSON text.

Only this program imports torch. It ends when its input closes, as it also does if its parent dies.
"""

import json
import os
import sys
from base64 import b64decode
from typing import Any

import numpy as np
import torch
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from infra.speech.audio import BYTES_PER_SECOND, RATE

# Nobody speaks faster, so more would be the model repeating itself.
TOKENS_PER_SECOND = 12


def load(name: str, *, offline: bool) -> tuple[Any, Any]:
    model = WhisperForConditionalGeneration.from_pretrained(name, local_files_only=offline, dtype=torch.float32)
    return WhisperProcessor.from_pretrained(name, local_files_only=offline), model


def hear(processor: Any, model: Any, piece: bytes, language: str) -> str:
    heard = processor(np.frombuffer(piece, "<i2") / np.float32(2**15), sampling_rate=RATE, return_tensors="pt")
    told = {"language": language, "task": "transcribe"} if model.generation_config.is_multilingual else {}
    longest = 16 + len(piece) * TOKENS_PER_SECOND // BYTES_PER_SECOND
    tokens = model.generate(heard.input_features, max_new_tokens=longest, **told)
    return str(processor.decode(tokens[0], skip_special_tokens=True)).strip()


def serve(name: str) -> None:
    answers, sys.stdout = sys.stdout, sys.stderr
    # Chat goes on meanwhile.
    torch.set_num_threads(max(1, (os.cpu_count() or 1) // 2))
    try:
        processor, model = load(name, offline=True)
    except OSError:
        processor, model = load(name, offline=False)
    for line in sys.stdin:
        language, pieces = json.loads(line)
        text = " ".join(hear(processor, model, b64decode(piece), language) for piece in pieces)
        print(json.dumps(text), file=answers, flush=True)


if __name__ == "__main__":
    serve(sys.argv[1])
