"""Alembic's entry point, run by `upgrade` inside its transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
