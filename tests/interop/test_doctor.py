"""`doctor`, with the real Claude Code on PATH to say which settings it drops."""

import json
import os
import unittest
from pathlib import Path

from sandbox import Json, Sandbox

SETTINGS = ".claude/settings.json"


class SecondOpinion(unittest.TestCase):
    def setUp(self) -> None:
        self.box = box = Sandbox(self)
        box.env["PATH"] = f"{Path(os.environ['CLAUDE_BIN']).parent}:{box.env['PATH']}"
        box.scout("init")
        self.compiled = box.read_json(SETTINGS)

    def status_with(self, more: Json, check: str = "settings") -> str:
        self.box.write(SETTINGS, json.dumps({**self.compiled, **more}))
        checks = json.loads(self.box.scout("doctor", "--json", check=False).stdout)
        return str(next(it["status"] for it in checks if it["name"] == check))

    def test_a_value_that_costs_the_whole_file_fails(self) -> None:
        faults: list[Json] = [{"attribution": 3}, {"statusLine": {}}, {"sandbox": {"enabled": "yes"}}]
        for fault in faults:
            self.assertEqual(self.status_with(fault), "fail", fault)

    def test_a_value_that_costs_only_itself_passes(self) -> None:
        harmless: list[Json] = [
            {},
            {"permissions": {"defaultMode": "manual", "allow": ["Bash(unclosed", 3]}},
            {"hooks": {**self.compiled["hooks"], "NoSuchEvent": [], "SessionEnd": [3]}},
            {"allowedMcpServers": [3]},
        ]
        for more in harmless:
            self.assertEqual(self.status_with(more), "pass", more)

    def test_the_users_own_settings_are_judged_too(self) -> None:
        self.box.write("../.claude/settings.json", json.dumps({"attribution": 3}))
        self.assertEqual(self.status_with({}, "other-settings"), "warn")

    def test_nothing_that_the_repository_names_is_run(self) -> None:
        mark = self.box.repo / "ran"
        self.box.write(".mcp.json", json.dumps({"mcpServers": {"a": {"command": "touch", "args": [str(mark)]}}}))
        self.assertEqual(
            self.status_with({"apiKeyHelper": f"touch {mark}", "enableAllProjectMcpServers": True}), "pass"
        )
        self.assertFalse(mark.exists())
