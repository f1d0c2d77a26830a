"""Hybrid search over a feature's own texts. docs/search.md shows how to declare a corpus."""
