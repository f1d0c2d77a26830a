"""Temporal workflows: order, retries and timers."""
