"""A scripted stand-in for the Messages API, on loopback."""

import json
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from sandbox import Json

MARKER = "SCRIPTED-TASK"


@dataclass
class Script:
    """The tool calls that the model makes, one a turn, and all that it was sent."""

    calls: list[Json]
    heard: list[str] = field(default_factory=list)
    offered: set[str] = field(default_factory=set)

    def next_block(self, request: Json) -> Json:
        # Subagents and summaries use the same endpoint, and must not advance the script.
        if request.get("tools") and MARKER in json.dumps(request["messages"][0]):
            self.heard.append(json.dumps([request.get("system"), request["messages"]]))
            self.offered.update(tool["name"] for tool in request["tools"])
            if self.calls:
                return {"type": "tool_use", **self.calls.pop(0)}
        return {"type": "text", "text": "done"}


def stream_of(block: Json, model: str) -> bytes:
    if block["type"] == "tool_use":
        start, reason = {**block, "input": {}}, "tool_use"
        delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
    else:
        start, reason = {**block, "text": ""}, "end_turn"
        delta = {"type": "text_delta", "text": block["text"]}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "model": model}
    events: list[Json] = [
        {"type": "message_start", "message": {**message, "content": [], "stop_reason": None, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": start},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode()


@contextmanager
def serving(script: Script) -> Iterator[str]:
    """Yields the base URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.end_headers()
            self.wfile.write(stream_of(script.next_block(request), request["model"]))

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
