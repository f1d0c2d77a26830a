"""Checks a reply against what its turn retrieved, before anybody reads it."""
