"""Relevo as its own OAuth 2.1 server, so that an MCP client connects with only the URL."""
