"""Changes that wait for a person, and their undoing."""
