"""The product's logic, a folder per feature."""
