"""Clients and plumbing."""
