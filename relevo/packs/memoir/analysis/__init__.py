"""The deep analysis of an entry, a period or a book."""
