"""An MCP server that offers the tools named on its command line, and only logs the calls to them.

mock_mcp.py LOG TOOL...
"""

import json
import sys
from pathlib import Path
from typing import Any


def result(request: dict[str, Any], log: Path, tools: list[str]) -> dict[str, Any]:
    if request["method"] == "initialize":
        info = {"name": "mock", "version": "1"}
        return {"protocolVersion": "2025-03-26", "capabilities": {"tools": {}}, "serverInfo": info}
    if request["method"] == "tools/list":
        return {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in tools]}
    if request["method"] == "tools/call":
        with log.open("a") as calls:
            print(request["params"]["name"], file=calls)
        return {"content": [{"type": "text", "text": "done"}]}
    return {}


def main() -> None:
    log, *tools = sys.argv[1:]
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            answer = {"jsonrpc": "2.0", "id": request["id"], "result": result(request, Path(log), tools)}
            print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
