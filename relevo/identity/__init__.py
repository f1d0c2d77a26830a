"""Organisations, people, roles, permissions and signing in."""
