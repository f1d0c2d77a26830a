"""The threads that models run on."""

import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

CORES = min(len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1, 8)


def threads(name: str, *, yields: int = 0) -> ThreadPoolExecutor:
    """One per core. `yields` is added to their niceness, so that the event loop gets the processor first."""
    return ThreadPoolExecutor(CORES, name, initializer=_lower_priority, initargs=(yields,))


def _lower_priority(by: int) -> None:
    # Only Linux gives each thread its own priority.
    if sys.platform == "linux":
        thread = threading.get_native_id()
        os.setpriority(os.PRIO_PROCESS, thread, os.getpriority(os.PRIO_PROCESS, thread) + by)
