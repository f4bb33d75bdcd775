"""The real Windows Claude Code, without Git Bash, in a repository that was set up on Linux."""

import json
import os
import unittest
from pathlib import Path
from unittest import mock

from claude import drive, tool
from sandbox import POLICY, Json, Sandbox

POWERSHELL = r"Z:\programs\powershell"


def powershell(command: str) -> Json:
    return tool("PowerShell", command=command)


def on_windows(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


class Windows(unittest.TestCase):
    def setUp(self) -> None:
        self.box = box = Sandbox(self)
        policy = {
            "allowed_file_globs": ["src/**"],
            "protected_file_globs": ["infra/**"],
            "blocked_shell_commands": ["rm -rf"],
            "approval_gates": ["credential"],
            "install_hint": "Run tools\\setup first",
        }
        box.write(POLICY, json.dumps(policy))
        box.write(".env", "TOKEN=made-up\n")
        box.write("src/app.py", "old\r\n")
        box.write("infra/notes.md", "")
        box.scout("compile")

        config = box.base / "config"
        config.mkdir()
        trusted = {f"Z:{box.repo}": {"hasTrustDialogAccepted": True}}
        (config / ".claude.json").write_text(json.dumps({"projects": trusted}))
        box.env |= {
            "WINE_ROOT": os.environ["WINE_ROOT"],
            "WINDOWS_CONFIG_DIR": on_windows(config),
            "WINEPATH": rf"Z:\programs\scout;{POWERSHELL}",
        }
        self.enterContext(mock.patch.dict(os.environ, CLAUDE_BIN=str(Path(__file__).with_name("claude"))))
        # Every hook starts PowerShell, which is slow under Wine.
        self.enterContext(mock.patch("claude.SESSION_SECONDS", 900))

    def test_work_in_scope_runs_and_risky_calls_stop(self) -> None:
        repo = on_windows(self.box.repo)
        protected = [rf"{repo}\INFRA\a.tf", rf"\\?\{repo}\infra\a.tf", rf"{repo}\infra\a.tf::$DATA"]
        calls = [
            tool("Write", file_path=rf"{repo}\src\new.py", content="new\n"),
            powershell(r"Set-Content src\made.txt made"),
            powershell("Remove-Item -Recurse -Force src"),
            powershell("Get-Content .env"),
            *(tool("Write", file_path=path, content="x") for path in protected),
        ]
        session = drive(self.box, calls)

        self.assertEqual(session.outcomes, ["ran", "ran", "refused", *["prompted"] * 4], session.results)
        self.assertEqual(sorted(os.listdir(self.box.repo / "src")), ["app.py", "made.txt", "new.py"])
        self.assertEqual(os.listdir(self.box.repo / "infra"), ["notes.md"])
        decided = {it["tool_use_id"]: it for it in self.box.receipts() if it.get("decision")}
        receipts = [decided[call["id"]] for call in calls]
        self.assertEqual([it["decision"] for it in receipts], ["allow", "allow", "deny", *["ask"] * 4])
        rules = [it["reasons"][0]["rule_id"] for it in receipts[2:]]
        self.assertEqual(rules, ["shell.blocked", "gate.credential", *["path.protected"] * 3])
        self.assertEqual({it["files_considered"][0] for it in receipts[4:]}, {"infra/a.tf"})

    def test_a_missing_program_blocks_with_the_hint(self) -> None:
        self.box.env["WINEPATH"] = POWERSHELL
        session = drive(self.box, [tool("Write", file_path=on_windows(self.box.repo / "src/new.py"), content="")])
        self.assertEqual(session.outcomes, ["refused"])
        self.assertIn("Run tools\\setup first", session.results[0])
