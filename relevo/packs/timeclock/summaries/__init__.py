"""One stored and searchable summary for each person and week."""
