"""Every way in: the HTTP application, the command line and the root that composes them."""
