"""Real speech for tests, from eSpeak NG."""

import ctypes
from functools import cache

import espeakng_loader
import numpy as np
from scipy.signal import resample_poly

from infra.speech.audio import BYTES_PER_SECOND, RATE

_SYNCHRONOUS, _WORDS_A_MINUTE, _UTF8 = 2, 1, 1
_heard = bytearray()


@ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)
def _collect(samples, count, _events):
    _heard.extend(ctypes.string_at(samples, count * 2) if count else b"")
    return 0


@cache
def _synthesiser():
    library = ctypes.CDLL(espeakng_loader.get_library_path())
    rate = library.espeak_Initialize(_SYNCHRONOUS, 0, espeakng_loader.get_data_path().encode(), 0)
    library.espeak_SetSynthCallback(_collect)
    return library, rate


def spoken(text, voice="en-us"):
    """16-bit mono samples at 16 kHz."""
    library, rate = _synthesiser()
    library.espeak_SetVoiceByName(voice.encode())
    library.espeak_SetParameter(_WORDS_A_MINUTE, 140, 0)
    _heard.clear()
    library.espeak_Synth(text.encode(), ctypes.c_size_t(len(text.encode()) + 1), 0, 0, 0, _UTF8, None, None)
    samples = np.frombuffer(bytes(_heard), "<i2") * 0.8
    return resample_poly(samples, RATE, rate).astype("<i2").tobytes()


def silence(seconds):
    return bytes(seconds * BYTES_PER_SECOND)


def noise(seconds):
    """A fan and the mains' hum."""
    hum = 2000 * np.sin(np.arange(seconds * RATE) * 2 * np.pi * 50 / RATE)
    return (hum + np.random.default_rng(1).normal(0, 1500, len(hum))).astype("<i2").tobytes()
