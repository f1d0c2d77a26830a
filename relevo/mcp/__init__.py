"""What outside clients and agent runs reach over MCP."""
