"""Temporal's single-process server, kept in SQLite and tuned for short workflows."""

import json

from infra.stack.services.site import LOOPBACK, Prepared, Site, http_get

PACKAGES = ("temporalio-cli ==1.7.0",)
DYNAMIC_CONFIG = {
    # It would report this server to its makers every day.
    "frontend.enableServerVersionCheck": False,
    "system.enableActivityEagerExecution": True,
    "system.enableEagerWorkflowStart": True,
    # The server has one shard, which by default looks for new tasks only 20 times a second.
    "history.transferProcessorMaxPollRPS": 2000,
    # With a few workers, more partitions only pass tasks and polls from one to another.
    "matching.numTaskqueueReadPartitions": 1,
    "matching.numTaskqueueWritePartitions": 1,
}


def prepare(site: Site) -> Prepared:
    port, http_port = site.port("grpc"), site.port("http")
    command = [
        *("temporal", "server", "start-dev", "--headless", "--log-level=warn", f"--ip={LOOPBACK}"),
        *(f"--port={port}", f"--http-port={http_port}", f"--metrics-port={site.port('metrics')}"),
        *(
            "--db-filename=temporal.db",
            "--sqlite-pragma=journal_mode=WAL",
            "--sqlite-pragma=synchronous=FULL",
        ),
        *(f"--dynamic-config-value={key}={json.dumps(value)}" for key, value in DYNAMIC_CONFIG.items()),
    ]
    probe = f"http://{LOOPBACK}:{http_port}/api/v1/namespaces/default"
    program = site.program(command, lambda: http_get(probe)[0] == 200, GOGC="400", GOMEMLIMIT="600MiB")
    return program, {"temporal_url": f"{LOOPBACK}:{port}"}
