"""Personal keys for the OpenAI-compatible API and for MCP."""
