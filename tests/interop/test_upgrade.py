"""This build beside the real 3.0.0, which build-3.0.0.sh builds from the repository's history."""

import json
import os
import shutil
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sandbox import Sandbox, our_binaries

PROGRAMS = ("frontier-scout-daemon", "frontier-scout-hook", "frontier-scout")


def old_binaries() -> Path:
    return Path(os.environ["OLD_RELEASE_BIN"])


class Upgrade(unittest.TestCase):
    def setUp(self) -> None:
        self.box = Sandbox(self)
        self.box.env["CLAUDE_PROJECT_DIR"] = str(self.box.repo)
        self.prefix = self.box.base / "bin"
        self.prefix.mkdir()
        self.box.env["PATH"] = f"{self.prefix}:/usr/bin:/bin"

    def install(self, binaries: Path) -> None:
        """Replaces each program in one step, as a package manager does."""
        for program in PROGRAMS:
            staged = self.prefix / "staged"
            shutil.copy(binaries / program, staged)
            staged.replace(self.prefix / program)

    def call(self, call_id: str) -> dict[str, str]:
        event = {
            "hook_event_name": "PreToolUse",
            "session_id": "upgrade",
            "cwd": str(self.box.repo),
            "tool_use_id": call_id,
            "tool_name": "Bash",
            "tool_input": {"command": "git status"},
        }
        reply = self.box.run("frontier-scout-hook", stdin=json.dumps(event))
        answer: dict[str, str] = json.loads(reply.stdout)["hookSpecificOutput"]
        return answer

    def daemon_pid(self) -> int:
        return int(json.loads(self.box.scout("daemon", "status", "--json").stdout)["pid"])

    def test_upgrading_under_a_running_daemon_loses_no_receipt(self) -> None:
        self.install(old_binaries())
        self.box.scout("init")
        self.box.scout("daemon", "start")
        old_daemon = self.daemon_pid()
        sent: list[str] = []

        def allowed(call_id: str) -> None:
            sent.append(call_id)
            answer = self.call(call_id)
            self.assertEqual(answer["permissionDecision"], "allow", answer)

        def session(name: str) -> None:
            for number in range(5):
                allowed(f"{name}-{number}")

        session("before")
        stored = self.box.receipts()
        with ThreadPoolExecutor(4) as pool:
            upgrade = pool.submit(self.install, our_binaries())
            while not upgrade.done():
                list(pool.map(session, [f"during-{len(sent)}-{name}" for name in "abc"]))
            upgrade.result()
            list(pool.map(session, [f"after-{name}" for name in "abcd"]))
        allowed("last")

        self.assertNotEqual(self.daemon_pid(), old_daemon)
        receipts = self.box.receipts()
        self.assertEqual(receipts[: len(stored)], stored)
        self.assertCountEqual([receipt["tool_use_id"] for receipt in receipts], sent)
        self.assertEqual(len({receipt["policy_hash"] for receipt in receipts}), 1)

    def test_the_old_release_given_the_new_starter_says_upgrade(self) -> None:
        self.install(our_binaries())
        self.box.scout("init")
        self.install(old_binaries())

        compiled = self.box.scout("compile", check=False)
        self.assertEqual(compiled.returncode, 1)
        self.assertIn("upgrade frontier-scout", compiled.stderr)
        answer = self.call("too-old")
        self.assertEqual(answer["permissionDecision"], "deny")
        self.assertIn("upgrade frontier-scout", answer["permissionDecisionReason"])
