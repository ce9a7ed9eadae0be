"""The server: MCP, HTTP, the web pages, channels and satellites. It carries requests, and the household decides."""
