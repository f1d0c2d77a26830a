"""Exporting and erasing the data of a person or an organisation."""
