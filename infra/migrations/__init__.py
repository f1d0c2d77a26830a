"""The one chain of database migrations."""
