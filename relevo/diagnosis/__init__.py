"""Whether each service that Relevo depends on answers."""
