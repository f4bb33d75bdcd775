"""Runs the real Claude Code through a script of tool calls, playing the user who answers its prompts."""

import json
import os
import subprocess
import threading
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from mock_api import MARKER, Script, serving
from sandbox import Json, Sandbox

Outcome = Literal["ran", "prompted", "refused", "failed"]

SESSION_SECONDS = 180
OFFLINE = (
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "DISABLE_TELEMETRY",
    "DISABLE_ERROR_REPORTING",
    "DISABLE_AUTOUPDATER",
)


def tool(name: str, /, **arguments: object) -> Json:
    return {"id": f"toolu_{uuid.uuid4().hex}", "name": name, "input": arguments}


def bash(command: str) -> Json:
    return tool("Bash", command=command)


@dataclass
class Session:
    outcomes: list[Outcome]
    #: What the model was told of each call.
    results: list[str]
    #: The last request to the model, which holds the whole conversation.
    heard: str
    #: How many times the model was asked what to do next.
    steps: int
    #: The names of the tools that the model could call.
    offered: set[str]


def offline_environment(box: Sandbox, url: str, start: Path) -> dict[str, str]:
    """Trusts the repository, and gives an environment that knows only the mock at `url`."""
    config = box.home / ".claude"
    config.mkdir(exist_ok=True)
    trusted = {str(path): {"hasTrustDialogAccepted": True} for path in (box.repo, start, start.parent)}
    (config / ".claude.json").write_text(json.dumps({"projects": trusted}))
    (box.base / "tmp").mkdir(exist_ok=True)
    return {
        **box.env,
        **dict.fromkeys(OFFLINE, "1"),
        "SHELL": "/bin/bash",
        "TMPDIR": str(box.base / "tmp"),
        "CLAUDE_CONFIG_DIR": str(config),
        "ANTHROPIC_API_KEY": "made-up-key",
        "ANTHROPIC_BASE_URL": url,
    }


def drive(box: Sandbox, calls: list[Json], start: Path | None = None, approve: bool = False, *flags: str) -> Session:
    start = start or box.repo
    script = Script(list(calls))
    with serving(script) as url:
        messages = converse(start, offline_environment(box, url, start), approve, flags)

    prompted = {it["request"].get("tool_use_id") for it in messages if it["type"] == "control_request"}
    refused = {denial["tool_use_id"] for it in messages for denial in it.get("permission_denials", [])}
    contents = [it["message"]["content"] for it in messages if it["type"] == "user"]
    results = {
        block.get("tool_use_id"): block for content in contents if isinstance(content, list) for block in content
    }

    def outcome(call_id: str) -> Outcome:
        if call_id in prompted:
            return "prompted"
        if call_id in refused:
            return "refused"
        return "failed" if results[call_id].get("is_error") else "ran"

    ids = [call["id"] for call in calls]
    outcomes, told = [outcome(it) for it in ids], [str(results[it]["content"]) for it in ids]
    return Session(outcomes, told, script.heard[-1], len(script.heard), script.offered)


def converse(start: Path, env: dict[str, str], approve: bool, flags: tuple[str, ...]) -> list[Json]:
    argv = [os.environ["CLAUDE_BIN"], "-p", "--verbose", "--permission-mode", "default", *flags]
    argv += ["--input-format", "stream-json", "--output-format", "stream-json", "--permission-prompt-tool", "stdio"]
    messages: list[Json] = []
    with subprocess.Popen(argv, cwd=start, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as claude:
        assert claude.stdin and claude.stdout
        watchdog = threading.Timer(SESSION_SECONDS, claude.kill)
        watchdog.start()
        opening = {"type": "user", "message": {"role": "user", "content": MARKER}}
        print(json.dumps(opening), file=claude.stdin, flush=True)
        for line in claude.stdout:
            messages.append(message := json.loads(line))
            if message["type"] == "control_request":
                print(json.dumps(answer_to(message, approve)), file=claude.stdin, flush=True)
            elif message["type"] == "result":
                claude.stdin.close()
        watchdog.cancel()
    return messages


def answer_to(prompt: Json, approve: bool) -> Json:
    allow = {"behavior": "allow", "updatedInput": prompt["request"].get("input")}
    choice = allow if approve else {"behavior": "deny", "message": "no"}
    response = {"subtype": "success", "request_id": prompt["request_id"], "response": choice}
    return {"type": "control_response", "response": response}
