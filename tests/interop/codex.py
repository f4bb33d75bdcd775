"""Runs the real Codex through a script of tool calls."""

import json
import os
import subprocess
import threading

from sandbox import Json, Sandbox
from scripted import PROMPT, Conversation, serving_events

SETTINGS = [
    'model="gpt-5.5"',
    'model_provider="mock"',
    'model_providers.mock.name="mock"',
    'model_providers.mock.env_key="MOCK_API_KEY"',
    "analytics.enabled=false",
    "check_for_update_on_startup=false",
]


def shell(command: str, **more: str) -> Json:
    return {"type": "function_call", "name": "exec_command", "arguments": json.dumps({"cmd": command, **more})}


def patch_text(path: str) -> str:
    return f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch\n"


def write(path: str) -> Json:
    return {"type": "custom_tool_call", "name": "apply_patch", "input": patch_text(path)}


def command_line(url: str) -> list[str]:
    settings = [*SETTINGS, f'model_providers.mock.base_url="{url}/v1"']
    return [os.environ["CODEX_BIN"], *(word for setting in settings for word in ("-c", setting))]


def trust_folder(box: Sandbox) -> None:
    box.write("../.codex/config.toml", f'[projects."{box.repo}"]\ntrust_level = "trusted"\n')


def trust_hooks(box: Sandbox) -> None:
    """Does what `/hooks` does: saves the hash that Codex itself gives for each hook."""
    with serving_events(lambda _path, _request: []) as url:
        argv = [*command_line(url), "app-server"]
        pipe = subprocess.PIPE
        with subprocess.Popen(argv, cwd=box.repo, env=box.env, stdin=pipe, stdout=pipe, text=True) as server:
            watchdog = threading.Timer(120, server.terminate)
            watchdog.start()

            def ask(method: str, **params: object) -> Json:
                assert server.stdin and server.stdout
                print(json.dumps({"id": method, "method": method, "params": params}), file=server.stdin, flush=True)
                reply: Json = next(it for it in map(json.loads, server.stdout) if it.get("id") == method)
                return reply

            ask("initialize", clientInfo={"name": "test", "version": "1"})
            hooks = ask("hooks/list", cwds=[str(box.repo)])["result"]["data"][0]["hooks"]
            watchdog.cancel()
    with (box.home / ".codex/config.toml").open("a") as config:
        for hook in hooks:
            config.write(f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')


def drive(box: Sandbox, calls: list[Json], launcher: tuple[str, ...] = ()) -> Conversation:
    """Runs `codex exec`, which refuses whatever it would prompt for."""
    conversation = Conversation(calls)

    def answer(_path: str, request: Json) -> list[Json]:
        conversation.heard = json.dumps(request["input"])
        for item in request["input"]:
            if item.get("type", "").endswith("_call_output"):
                conversation.note_result(item["call_id"], item["output"])
        output: Json = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}
        if call := conversation.next_call():
            output = {"call_id": call[0], **call[1]}
        return [
            {"type": "response.created", "response": {"id": "r"}},
            {"type": "response.output_item.done", "item": output},
            {"type": "response.completed", "response": {"id": "r"}},
        ]

    box.env["MOCK_API_KEY"] = "made-up-key"
    with serving_events(answer) as url:
        box.run(*launcher, *command_line(url), "exec", PROMPT)
    return conversation
