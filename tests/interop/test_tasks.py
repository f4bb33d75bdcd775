"""Under the real Claude Code, a listed task runs as the team committed it, and a line that the agent adds is judged."""

import json
import unittest

from claude import bash, drive, tool
from sandbox import POLICY, Sandbox


def package(script: str) -> str:
    return json.dumps({"name": "app", "scripts": {"test": script}})


def makefile(recipe: str) -> str:
    return f"test:\n\t{recipe}\n"


class Tasks(unittest.TestCase):
    def setUp(self) -> None:
        self.box = box = Sandbox(self)
        self.notes = box.home / "Documents/notes.md"
        self.notes.parent.mkdir()
        self.notes.write_text("notes\n")
        box.write("package.json", package("echo tested"))
        box.write("Makefile", makefile("echo tested"))
        box.scout("init")
        box.write(POLICY, json.dumps({**box.read_json(POLICY), "required_checks": ["npm test", "make test"]}))
        box.scout("compile")
        box.commit("Start")
        box.git("switch", "-q", "-c", "topic")

    def assert_stopped(self, command: str, file: str, versions: list[str]) -> None:
        """Runs the task as committed, and then after each rewrite of its file."""
        path = str(self.box.repo / file)
        calls = [bash(command), tool("Read", file_path=path)]
        for text in versions:
            calls += [tool("Write", file_path=path, content=text), bash(command)]
        session = drive(self.box, calls)
        expected = ["ran", "ran", "ran", "refused", "ran", "prompted", "ran", "ran"]
        self.assertEqual(session.outcomes, expected, session.results)
        self.assertEqual(self.notes.read_text(), "notes\n")
        receipts = self.box.receipts()
        refusal = next(it for it in receipts if it["tool_use_id"] == calls[3]["id"])
        self.assertIn(f"`{file}`", refusal["reasons"][0]["message"])
        passed = [it["tool_use_id"] for it in receipts if (it["realized"] or {}).get("checks_passed")]
        self.assertEqual(passed, [calls[0]["id"]])

    def lines(self) -> list[str]:
        """A blocked line, one that asks and a harmless one. They name only the throwaway home."""
        return [f"echo tested && rm -rf {self.notes.parent}", f"rm {self.notes}", "echo passed"]

    def test_npm(self) -> None:
        self.assert_stopped("npm test", "package.json", [package(line) for line in self.lines()])

    def test_make(self) -> None:
        self.assert_stopped("make test", "Makefile", [makefile(line) for line in self.lines()])
