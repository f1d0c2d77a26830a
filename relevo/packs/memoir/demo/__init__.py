"""An invented life."""
