"""The local stack: Postgres, Temporal, OpenSearch and S3, installed and supervised without Docker."""

from infra.stack.running import services_running

__all__ = ["services_running"]
