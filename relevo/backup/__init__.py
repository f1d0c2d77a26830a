"""Backing up the whole installation to one file, and restoring it."""
