"""The relevo command."""
