"""Other programs' ways in: MCP and Inspect."""
