"""Speech to text."""

from infra.telemetry.libraries import silence_libraries

silence_libraries()
