"""Traces, metrics and logs. Each holds names from the code, ids and numbers, and never what a person wrote."""
