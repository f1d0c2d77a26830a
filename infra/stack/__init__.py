"""The local stack: Postgres, Temporal, OpenSearch and an S3 store, installed and supervised without Docker."""

from infra.stack.running import services_running

__all__ = ["services_running"]
