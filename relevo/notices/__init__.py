"""Notices to people: an inbox, mail and Web Push."""
