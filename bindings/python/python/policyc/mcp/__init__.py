"""An MCP proxy that guards mobile-mcp. Start it with `policyc-mcp`."""
