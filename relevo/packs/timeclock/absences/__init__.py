"""Patterns in past absences. Off until the organisation switches them on."""
