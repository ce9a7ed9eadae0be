"""Serves the skills' tools and cards over MCP."""
