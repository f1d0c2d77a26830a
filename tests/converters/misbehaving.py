"""What a parser might do with a bad file. These run in the confined process."""

import os
import signal
import socket
import subprocess
import sys

from infra.errors import Invalid

seen = []


def facts(word):
    seen.append(word)
    return {"seen": seen, "niceness": os.nice(0), "environment": list(os.environ), "nursery": os.getppid()}


def refuse():
    raise Invalid("No.", es="Que no.")


def spin():
    while True:
        pass


def swell():
    return len(bytearray(2**30))


def crash():
    os.kill(os.getpid(), signal.SIGSEGV)


def hang(port):
    """Holds a connection to the test, as does a program that it starts, so the test sees both end."""
    connection = socket.create_connection(("127.0.0.1", port))
    subprocess.run([sys.executable, "-c", "import time; print(flush=True); time.sleep(60)"], stdout=connection)
