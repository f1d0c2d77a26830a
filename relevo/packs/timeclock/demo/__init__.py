"""The invented staff of Distribuciones Valdeolmo, and their clockings."""
