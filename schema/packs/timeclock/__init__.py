"""The time-clock pack."""
