"""Which model answers for an organisation."""
