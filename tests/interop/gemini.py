"""Runs the real Gemini CLI through a script of tool calls, headless or on a terminal."""

import fcntl
import json
import os
import re
import select
import signal
import struct
import subprocess
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager

from sandbox import Json, Sandbox
from scripted import PROMPT, Conversation, serving_events

SESSION_SECONDS = 180
SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "model": {"disableLoopDetection": True},
}


def shell(command: str, **more: str) -> Json:
    return {"name": "run_shell_command", "args": {"command": command, **more}}


def write(path: str) -> Json:
    return {"name": "write_file", "args": {"file_path": path, "content": "x\n"}}


def trust_folder(box: Sandbox) -> None:
    box.write("../.gemini/settings.json", json.dumps(SETTINGS))
    box.write("../.gemini/trustedFolders.json", json.dumps({str(box.repo): "TRUST_FOLDER"}))


@contextmanager
def mocked(box: Sandbox, conversation: Conversation) -> Iterator[list[str]]:
    """Yields the start of a command line on which Gemini CLI has no prompts of its own."""

    def answer(path: str, request: Json) -> list[Json]:
        part: Json = {"text": "done"}
        if "streamGenerateContent" in path:
            conversation.heard = json.dumps(request["contents"])
            for content in request["contents"]:
                for result in (it["functionResponse"] for it in content["parts"] if "functionResponse" in it):
                    conversation.note_result(result["id"], result["response"])
            if call := conversation.next_call():
                part = {"functionCall": {"id": call[0], **call[1]}, "thoughtSignature": "c2ln"}
        return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]

    with serving_events(answer) as url:
        box.env.update(GEMINI_API_KEY="made-up-key", GOOGLE_GEMINI_BASE_URL=url, TERM="xterm-256color")
        yield [os.environ["GEMINI_BIN"], "-m", "gemini-2.5-pro", "--approval-mode", "yolo"]


def drive(
    box: Sandbox, calls: list[Json], mode: str = "-p", launcher: tuple[str, ...] = ()
) -> tuple[Conversation, str]:
    """Runs on a terminal, headless (`-p`) or not (`-i`), and says yes to one prompt. Also gives the screen's text."""
    conversation = Conversation(calls)
    terminal, side = os.openpty()
    fcntl.ioctl(side, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
    screen = ""
    with mocked(box, conversation) as argv:
        gemini = subprocess.Popen(
            [*launcher, *argv, mode, PROMPT],
            cwd=box.repo,
            env=box.env,
            stdin=side,
            stdout=side,
            stderr=side,
            start_new_session=True,
        )
        deadline = time.monotonic() + SESSION_SECONDS
        while gemini.poll() is None and time.monotonic() < deadline:
            if select.select([terminal], [], [], 1)[0]:
                screen += os.read(terminal, 1 << 16).decode(errors="replace")
            elif "Allow once" in screen and not conversation.results:
                os.write(terminal, b"\r")
            if mode == "-i" and len(conversation.results) == len(calls):
                break
        if gemini.poll() is None:
            os.killpg(gemini.pid, signal.SIGKILL)
        gemini.wait()
    os.close(terminal)
    os.close(side)
    return conversation, re.sub(r"\x1b\[[0-9;?<>]*[A-Za-z]", "", screen)
