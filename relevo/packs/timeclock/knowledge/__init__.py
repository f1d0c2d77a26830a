"""Official texts by article, and Relevo's own guides. A model quotes them, and never writes either."""
