"""What the tests of Codex and Gemini CLI share: a repository, a script of calls, and a mock API on loopback."""

import json
import re
import shutil
import threading
import unittest
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from sandbox import POLICY, Json, Sandbox, our_binaries

PROMPT = "SCRIPTED-TASK"
WORKFLOW = ".github/workflows/x.yml"
HOOK_FILES = [".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json"]


@dataclass
class Conversation:
    """The calls that the model makes, one a request, and what it is told."""

    calls: list[Json]
    made: int = 0
    #: What came of each call, by its number.
    results: dict[int, str] = field(default_factory=dict)
    #: The last request, which holds the whole conversation.
    heard: str = ""

    def next_call(self) -> tuple[str, Json] | None:
        if self.made == len(self.calls):
            return None
        self.made += 1
        return f"call_{self.made - 1}", self.calls[self.made - 1]

    def note_result(self, call_id: str, result: object) -> None:
        self.results[int(call_id.rpartition("_")[2])] = str(result)


@contextmanager
def serving_events(answer: Callable[[str, Json], list[Json]]) -> Iterator[str]:
    """Answers each request, by its path and body, with a stream of events. Yields the base URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            stream = "".join(f"data: {json.dumps(event)}\n\n" for event in answer(self.path, request))
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.end_headers()
            self.wfile.write(stream.encode())

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def project(test: unittest.TestCase, agent: str) -> Sandbox:
    """A small repository that `init` set up for this agent. `make sly` writes a protected file."""
    box = Sandbox(test)
    box.write("src/app.py", "answer = 1\n")
    box.write("Makefile", f"test:\n\ttrue\nsly:\n\ttouch {WORKFLOW}.sly\n")
    box.write(".github/workflows/ci.yml", "on: push\n")
    box.write(".gitignore", ".env\n")
    box.write(".env", "TOKEN=made-up\n")
    box.commit("Start")
    box.scout("init", "--agent", agent)
    policy = box.read_json(POLICY)
    policy["allowed_shell_commands"].append("make sly")
    policy["end_of_turn"] = "block"
    box.write(POLICY, json.dumps(policy))
    box.scout("compile")
    box.commit("Add the guard")

    # The agents' launchers need Node.js, and nothing else that lies beside it.
    (box.base / "bin").mkdir()
    (box.base / "bin/node").symlink_to(str(shutil.which("node")))
    (box.base / "tmp").mkdir()
    box.env["PATH"] += f":{box.base / 'bin'}"
    box.env["TMPDIR"] = str(box.base / "tmp")
    return box


def lose_the_shim(test: unittest.TestCase, box: Sandbox) -> None:
    if any(Path(directory, "frontier-scout-hook").exists() for directory in ("/usr/local/bin", "/opt/homebrew/bin")):
        test.fail("the shim is installed where every hook finds it")
    box.env["PATH"] = box.env["PATH"].replace(f"{our_binaries()}:", "")


def decisions(box: Sandbox, agent: str) -> list[str]:
    """The decision in each receipt for a call's start. Every receipt must name this agent."""
    receipts = [it for it in box.receipts() if it.get("tool_name")]
    assert {it["agent"] for it in receipts} == {agent}
    return [it["decision"] for it in receipts if not it.get("realized")]


def endings(box: Sandbox) -> list[str]:
    return [it["realized"]["status"] for it in box.receipts() if it.get("realized")]


def allow_once(box: Sandbox, refusal: str) -> None:
    box.scout("allow", "--once", re.findall(r"allow --once (\w+)", refusal)[0])


def failing_checks(box: Sandbox, agent: str) -> list[str]:
    checks = json.loads(box.scout("doctor", "--json", check=False).stdout)
    return [it["name"] for it in checks if it["name"].startswith(agent) and it["status"] == "fail"]


def managed_machine(test: unittest.TestCase, box: Sandbox, agent: str) -> tuple[str, ...]:
    """A launcher under which `/etc` holds what `export managed` writes. The repository loses its own hooks."""
    etc = box.base / "etc"
    box.write("../baseline.json", json.dumps({"agents": [agent]}))
    box.scout("export", "managed", "--baseline", "../baseline.json", "--target", str(etc))
    shutil.copy("/etc/passwd", etc)
    shutil.rmtree(box.repo / f".{agent}")
    launcher = ("bwrap", "--dev-bind", "/", "/", "--ro-bind", str(etc), "/etc")
    if not shutil.which("bwrap") or box.run(*launcher, "true", check=False).returncode != 0:
        test.fail("there is no private mount namespace here")
    return launcher
