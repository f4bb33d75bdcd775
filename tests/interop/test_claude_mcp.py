"""The real Claude Code with mock MCP servers: what it asks about with no guard is proved, or still asked about."""

import json
import sys
import unittest
from pathlib import Path

from claude import Outcome, drive, tool
from sandbox import Json, Sandbox

SERVER = str(Path(__file__).with_name("mock_mcp.py"))

#: The server, the tool, its input, and the rule that decides.
CALLS: list[tuple[str, str, Json, str]] = [
    ("postgres", "execute_sql", {"query": "SELECT count(*) FROM users"}, "tool.listed"),
    ("postgres", "execute_sql", {"query": "DROP TABLE users"}, "shell.grave"),
    ("postgres", "execute_sql", {"query": "INSERT INTO users VALUES (1)"}, "shell.changes_elsewhere"),
    ("filesystem", "read_text_file", {"path": "src/app.py"}, "tool.listed"),
    ("filesystem", "read_text_file", {"path": ".env"}, "gate.credential"),
    ("filesystem", "write_file", {"path": ".github/workflows/ci.yml", "content": "x"}, "path.protected"),
    ("filesystem", "write_file", {"path": ".claude/settings.json", "content": "{}"}, "guard.protected"),
    ("github", "list_issues", {"repo": "app"}, "tool.listed"),
    ("github", "add_issue_comment", {"body": "Done"}, "mcp.unproved"),
    ("github", "push_files", {"branch": "main", "files": [{"path": "src/app.py"}]}, "branch.protected"),
    ("github", "remove_collaborator", {"user": "someone"}, "shell.grave"),
]


class Mcp(unittest.TestCase):
    def setUp(self) -> None:
        self.box = box = Sandbox(self)
        self.log = box.base / "calls.log"
        self.log.touch()
        self.servers = {server: sorted({it[1] for it in CALLS if it[0] == server}) for server, *_ in CALLS}
        commands = {
            server: {"command": sys.executable, "args": [SERVER, str(self.log), *tools]}
            for server, tools in self.servers.items()
        }
        box.write(".mcp.json", json.dumps({"mcpServers": commands}))
        box.write("src/app.py", "answer = 1\n")
        box.write(".github/workflows/ci.yml", "on: push\n")
        box.write(".gitignore", ".env\n")
        box.write(".env", "TOKEN=made-up\n")
        box.commit("Start")

    def outcomes(self) -> list[Outcome]:
        """Makes each call, and says no at each prompt."""
        return drive(self.box, [tool(f"mcp__{server}__{name}", **given) for server, name, given, _ in CALLS]).outcomes

    def test_each_call_is_proved_or_still_asked_about(self) -> None:
        self.assertEqual(self.outcomes(), ["prompted"] * len(CALLS), "with no guard")

        self.box.scout("init", *(f"--mcp={server}" for server in self.servers))
        self.box.commit("Add the guard")
        rules = [rule for *_, rule in CALLS]
        self.assertEqual(self.outcomes(), ["ran" if rule == "tool.listed" else "prompted" for rule in rules])
        self.assertEqual(self.log.read_text().split(), [name for _, name, _, rule in CALLS if rule == "tool.listed"])

        receipts = [it for it in self.box.receipts() if it.get("action") == "mcp"]
        self.assertEqual([it["reasons"][0]["rule_id"] for it in receipts if not it["realized"]], rules)
        self.assertEqual([it["realized"]["status"] for it in receipts if it["realized"]], ["ran"] * 3)
