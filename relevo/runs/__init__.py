"""Machine clients, and the short-lived tokens with which they run agents for a person."""
