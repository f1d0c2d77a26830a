"""Reads other people's SQL databases: Postgres, MySQL or MariaDB, and SQL Server."""
