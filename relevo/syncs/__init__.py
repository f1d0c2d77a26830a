"""Folders and S3 prefixes whose files are kept loaded."""
