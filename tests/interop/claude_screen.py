"""Runs the real Claude Code's interactive screen on a pseudo-terminal, playing the user who says yes."""

import fcntl
import json
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time

from claude import SESSION_SECONDS, offline_environment
from mock_api import MARKER, Script, serving
from sandbox import Json, Sandbox

ROWS, COLUMNS = 60, 200
#: The screen takes no key in the first moments after it shows a prompt.
QUIET_SECONDS = 1.5
ESCAPES = re.compile(r"\x1b(?:\[[0-9;?<>=]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[()][A-Z0-9]|[=>78])")


def squeezed(text: str) -> str:
    """The screen moves the cursor instead of printing spaces, so text is compared without any."""
    return re.sub(r"[\s│]+", "", ESCAPES.sub("", text))


def prompts_of(box: Sandbox, calls: list[Json]) -> tuple[list[str], str]:
    """Approves every prompt. Gives the text drawn for each one, and all that was drawn."""
    script = Script(list(calls))
    with serving(script) as url:
        env = {**offline_environment(box, url, box.repo), "TERM": "xterm-256color"}
        skip_first_run(box, env["ANTHROPIC_API_KEY"])
        ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", ROWS, COLUMNS, 0, 0))
        argv = [os.environ["CLAUDE_BIN"], "--permission-mode", "default", MARKER]
        with subprocess.Popen(
            argv, cwd=box.repo, env=env, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True
        ) as claude:
            try:
                return answer_prompts(ours, script, len(calls))
            finally:
                claude.kill()
                os.close(ours)
                os.close(theirs)


def skip_first_run(box: Sandbox, key: str) -> None:
    state_file = box.home / ".claude/.claude.json"
    state = json.loads(state_file.read_text())
    state.update(hasCompletedOnboarding=True, theme="dark", customApiKeyResponses={"approved": [key[-20:]]})
    state_file.write_text(json.dumps(state))


def answer_prompts(terminal: int, script: Script, calls: int) -> tuple[list[str], str]:
    prompts: list[str] = []
    drawn = b""
    everything = b""
    shown_at: float | None = None
    answered_step = 0
    deadline = time.monotonic() + SESSION_SECONDS
    while len(script.heard) <= calls:
        if time.monotonic() > deadline:
            raise AssertionError(f"the session did not end: {squeezed(everything.decode(errors='replace'))[-2000:]}")
        if select.select([terminal], [], [], 0.1)[0]:
            chunk = os.read(terminal, 65536)
            drawn += chunk
            everything += chunk
        text = squeezed(drawn.decode(errors="replace"))
        step = len(script.heard)
        if shown_at is None and step > answered_step and "Doyouwantto" in text:
            shown_at = time.monotonic()
        if shown_at is not None and time.monotonic() - shown_at > QUIET_SECONDS:
            prompts.append(text)
            os.write(terminal, b"\r")
            drawn, shown_at, answered_step = b"", None, step
    return prompts, squeezed(everything.decode(errors="replace"))
