"""Models that run on this machine, and embedding endpoints."""

from infra.telemetry.libraries import silence_libraries

silence_libraries()
