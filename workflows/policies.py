"""The time-outs and retries that workflows share."""

from datetime import timedelta

from temporalio.common import RetryPolicy

# How long a dead worker goes unnoticed in the middle of an activity.
HEARTBEAT = timedelta(seconds=6)

# Outlasts a quarter of an hour's outage. Counted in attempts, so time with the machine off costs none.
PATIENT = RetryPolicy(
    initial_interval=timedelta(milliseconds=500), maximum_interval=timedelta(seconds=10), maximum_attempts=100
)

# For the step that records a failure: giving up there would leave the job running for ever.
TIRELESS = RetryPolicy(maximum_interval=timedelta(seconds=30))
