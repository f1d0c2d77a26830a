"""Speaking instead of typing."""
