"""An MCP server, run as a program, that never answers a call with `stall` in its arguments."""

import json
import sys

RESULTS = {
    "initialize": {"protocolVersion": "2025-06-18", "capabilities": {}, "serverInfo": {"name": "s", "version": "1"}},
    "tools/list": {"tools": []},
    "tools/call": {"content": []},
}

for line in sys.stdin:
    message = json.loads(line)
    if message.get("params", {}).get("arguments", {}).get("stall"):
        print("stalled", file=sys.stderr, flush=True)
    elif "id" in message:
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": RESULTS[message["method"]]}), flush=True)
