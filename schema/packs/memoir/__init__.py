"""The memoir pack."""
