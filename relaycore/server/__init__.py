"""The doors: MCP, HTTP and the web page. They hold no rules."""
