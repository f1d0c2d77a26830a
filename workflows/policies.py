"""The time-outs and retries that workflows share."""

from datetime import timedelta

from temporalio.common import RetryPolicy

from activities.interceptor import hearts

# How long a dead worker goes unnoticed in the middle of an activity.
HEARTBEAT = timedelta(seconds=6)
_CROWDED_HEARTBEAT = timedelta(seconds=40)

# Outlasts a quarter of an hour's outage. Counted in attempts, so time with the machine off costs none.
PATIENT = RetryPolicy(
    initial_interval=timedelta(milliseconds=500), maximum_interval=timedelta(seconds=10), maximum_attempts=100
)

# For the step that records a failure: giving up there would leave the job running for ever.
TIRELESS = RetryPolicy(maximum_interval=timedelta(seconds=30))


def crowd_heartbeat() -> timedelta:
    """For activities that run by the hundred: the more this worker has, the less often each must beat.

    Temporal writes every beat to its database. Past what it can write, healthy activities would time out, and their
    retries would add to the load. Replay does not compare time-outs, so a workflow may ask this.
    """
    return min(max(HEARTBEAT, len(hearts) * timedelta(milliseconds=200)), _CROWDED_HEARTBEAT)
