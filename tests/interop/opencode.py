"""Runs the real OpenCode through a script of tool calls that a mock model makes, one a step."""

import json
import os
import subprocess
import threading
import urllib.request
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from mock_api import MARKER
from sandbox import Json, Sandbox

SESSION_SECONDS = 600
OFFLINE = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")


def tool(name: str, /, **arguments: object) -> Json:
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"index": 0, "id": f"call_{uuid.uuid4().hex}", "type": "function", "function": function}


def bash(command: str, **more: object) -> Json:
    return tool("bash", command=command, **more)


@dataclass
class Model:
    """The calls that are still to be made, and what the model was sent."""

    calls: list[Json]
    #: What it was told of each call, by the call's id.
    results: dict[str, str] = field(default_factory=dict)
    #: Its last request, which holds the whole conversation.
    heard: str = ""
    was_prompted_again: threading.Event = field(default_factory=threading.Event)

    def answer(self, request: Json) -> bytes:
        messages = request["messages"]
        delta: Json = {"role": "assistant", "content": "done"}
        # A request for the session's title has no tools, and must not advance the script.
        if request.get("tools"):
            self.heard = json.dumps(messages)
            self.results.update({it["tool_call_id"]: it["content"] for it in messages if it["role"] == "tool"})
            if sum(it["role"] == "user" for it in messages) > 1:
                self.was_prompted_again.set()
            if self.calls:
                delta = {"role": "assistant", "tool_calls": [self.calls.pop(0)]}
        choice = {"index": 0, "delta": delta, "finish_reason": "tool_calls" if "tool_calls" in delta else "stop"}
        return f"data: {json.dumps({'id': 'mock', 'choices': [choice]})}\n\ndata: [DONE]\n\n".encode()


@contextmanager
def environment(box: Sandbox, model: Model, name: str) -> Iterator[dict[str, str]]:
    """Serves the model on loopback, and yields the variables that point OpenCode at it."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.end_headers()
            self.wfile.write(model.answer(request))

        def log_message(self, format: str, *args: object) -> None:
            pass

    (box.base / "tmp").mkdir(exist_ok=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        options = {"baseURL": f"{url}/v1", "apiKey": "made-up-key"}
        provider = {"npm": "@ai-sdk/openai-compatible", "models": {name: {}}, "options": options}
        config = {"model": f"mock/{name}", "enabled_providers": ["mock"], "provider": {"mock": provider}}
        try:
            yield {
                **box.env,
                **{f"OPENCODE_DISABLE_{feature}": "1" for feature in OFFLINE},
                "OPENCODE_CONFIG_CONTENT": json.dumps(config),
                "SHELL": "/bin/bash",
                "TMPDIR": str(box.base / "tmp"),
                "npm_config_offline": "true",
                "npm_config_registry": url,
            }
        finally:
            server.shutdown()


def drive(box: Sandbox, calls: list[Json], start: Path | None = None, name: str = "mock") -> Model:
    """One headless run. OpenCode's own prompts are off, so only a plugin can stop a call."""
    model = Model(list(calls))
    with environment(box, model, name) as env:
        argv = [os.environ["OPENCODE_BIN"], "run", "--auto", MARKER]
        ran = subprocess.run(
            argv, cwd=start or box.repo, env=env, input="", capture_output=True, text=True, timeout=SESSION_SECONDS
        )
    assert all(call["id"] in model.results for call in calls), ran.stdout + ran.stderr
    return model


def drive_until_prompted_again(box: Sandbox, calls: list[Json]) -> Model:
    """One prompt to a server, which outlives the turn as the terminal interface does."""
    model = Model(list(calls))
    with environment(box, model, "mock") as env:
        argv = [os.environ["OPENCODE_BIN"], "serve", "--port", "0"]
        with subprocess.Popen(
            argv, cwd=box.repo, env=env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                url = next(line.split()[-1] for line in server.stdout or () if "listening on" in line)
                session = post(f"{url}/session", {"title": "scripted"})["id"]
                post(f"{url}/session/{session}/message", {"parts": [{"type": "text", "text": MARKER}]})
                assert model.was_prompted_again.wait(60), model.heard
            finally:
                server.kill()
    return model


def post(url: str, body: Json) -> Json:
    request = urllib.request.Request(url, json.dumps(body).encode(), {"content-type": "application/json"})
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(request, timeout=SESSION_SECONDS) as response:
        reply: Json = json.load(response)
        return reply
