"""Runs the real Copilot CLI, headless, through a script of tool calls that a mock model makes."""

import json
import os
import subprocess
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Literal

from mock_api import MARKER
from sandbox import Json, Sandbox

#: Nobody answers a prompt, so a call that was `asked` about did not run.
Outcome = Literal["ran", "asked", "refused", "failed"]

SESSION_SECONDS = 600


def tool(name: str, /, **arguments: object) -> Json:
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"id": f"call_{uuid.uuid4().hex}", "type": "function", "function": function}


def bash(command: str) -> Json:
    return tool("bash", command=command, description="scripted")


def patch(*lines: str) -> Json:
    custom = {"name": "apply_patch", "input": "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""])}
    return {"id": f"call_{uuid.uuid4().hex}", "type": "custom", "custom": custom}


@dataclass
class Session:
    outcomes: list[Outcome]
    #: What the model was told of each call.
    results: list[str]
    #: The last request to the model, which holds the whole conversation.
    heard: str
    #: What Copilot printed for the user.
    shown: str


def drive(box: Sandbox, calls: list[Json], *flags: str, model: str = "mock") -> Session:
    """The model makes all the calls in one step. Copilot's own prompts are off, so only a hook can stop one."""
    config = box.home / ".copilot"
    config.mkdir(exist_ok=True)
    (config / "config.json").write_text(json.dumps({"trustedFolders": [str(box.repo)]}))
    (box.base / "tmp").mkdir(exist_ok=True)
    requests: list[str] = []
    with serving(calls, requests) as url:
        env = {
            **box.env,
            "TMPDIR": str(box.base / "tmp"),
            # Copilot unpacks itself here, which is too slow to repeat.
            "XDG_CACHE_HOME": os.environ["COPILOT_CACHE"],
            "COPILOT_OFFLINE": "true",
            "COPILOT_MODEL": model,
            "COPILOT_PROVIDER_API_KEY": "made-up-key",
            "COPILOT_PROVIDER_BASE_URL": url,
        }
        argv = [os.environ["COPILOT_BIN"], "-p", MARKER, "--allow-all", *flags]
        ran = subprocess.run(
            argv, cwd=box.repo, env=env, input="", capture_output=True, text=True, timeout=SESSION_SECONDS
        )

    transcripts = config.glob("session-state/*/events.jsonl")
    events = [json.loads(line) for path in transcripts for line in path.read_text().splitlines()]
    ends = {it["data"]["toolCallId"]: it["data"] for it in events if it["type"] == "tool.execution_complete"}
    assert all(call["id"] in ends for call in calls), ran.stdout + ran.stderr
    in_order = [ends[call["id"]] for call in calls]
    return Session([outcome(end) for end in in_order], [result(end) for end in in_order], requests[-1], ran.stdout)


def result(end: Json) -> str:
    return str(end["result"]["content"] if end["success"] else end["error"]["message"])


def outcome(end: Json) -> Outcome:
    if end["success"]:
        return "failed" if end.get("shellExecution", {}).get("exitCode") else "ran"
    if "unable to ask user" in result(end):
        return "asked"
    return "refused" if end["error"].get("code") in ("denied", "rejected") else "failed"


def completion(calls: list[Json]) -> bytes:
    delta: Json = {"role": "assistant", "content": "done"}
    if calls:
        delta = {"role": "assistant", "tool_calls": [{**call, "index": index} for index, call in enumerate(calls)]}
    chunk = {
        "id": "mock",
        "object": "chat.completion.chunk",
        "choices": [{"index": 0, "delta": delta, "finish_reason": "tool_calls" if calls else "stop"}],
    }
    return f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode()


@contextmanager
def serving(calls: list[Json], requests: list[str]) -> Iterator[str]:
    """Yields the base URL of a stand-in for the Chat Completions API."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            is_first_step = bool(request.get("tools")) and not requests
            if request.get("tools"):
                requests.append(json.dumps(request["messages"]))
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.end_headers()
            self.wfile.write(completion(calls if is_first_step else []))

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
