"""Temporal activities: each opens a unit of work and calls one service."""
