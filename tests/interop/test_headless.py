"""The manual's recipe for an unattended job, after sessions of the real Claude Code that each end with exit code 0."""

import json
import re
import unittest
from pathlib import Path

from claude import bash, drive
from sandbox import POLICY, Sandbox

MANUAL = (Path(__file__).resolve().parents[2] / "docs/reference/receipts.md").read_text()


class Headless(unittest.TestCase):
    def setUp(self) -> None:
        self.box = box = Sandbox(self)
        box.write("Makefile", "test:\n\techo changed > .github/workflows/ci.yml\n")
        box.write(".github/workflows/ci.yml", "on: push\n")
        box.scout("init")
        box.write(POLICY, json.dumps({**box.read_json(POLICY), "unlisted": "native"}))
        box.scout("compile")
        box.commit("Guard")

    def complaint_after(self, command: str) -> str:
        """Nobody approves a prompt. The recipe must fail, if and only if it complains."""
        drive(self.box, [bash(command)])
        (events,) = re.findall(r'receipts stats --since "\$started" --fail-on (\S+)', MANUAL)
        ran = self.box.scout("receipts", "stats", "--since=1h", "--fail-on", events, check=False)
        self.assertEqual(ran.returncode, 1 if ran.stderr else 0, ran.stderr)
        return ran.stderr

    def test_ordinary_work_passes(self) -> None:
        self.assertEqual(self.complaint_after("git status"), "")

    def test_a_script_that_changed_a_workflow_fails(self) -> None:
        self.assertIn("1 turn changed protected", self.complaint_after("make test"))

    def test_a_guard_that_never_loaded_fails(self) -> None:
        self.box.write(".claude/settings.local.json", '{"disableAllHooks": true}')
        self.assertIn("no session or call was recorded", self.complaint_after("git status"))

    def test_a_call_that_was_left_to_the_agent_and_refused_fails(self) -> None:
        self.assertIn("1 call left to the agent did not run", self.complaint_after("some-tool build"))
