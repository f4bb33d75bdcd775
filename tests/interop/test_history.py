"""Transcripts and receipts that the real Claude Code and the real 2.2.0 wrote, read back by us."""

import json
import unittest

from claude import bash, drive, tool
from sandbox import POLICY, Sandbox


class History(unittest.TestCase):
    def test_replay_reads_a_session_that_had_no_guard(self) -> None:
        box = Sandbox(self)
        box.write("src/app.py", "answer = 1\n")
        policy = {"allowed_file_globs": ["src/**"], "blocked_shell_commands": ["rm -rf"]}
        calls = [
            bash("cd src"),
            tool("Write", file_path="new.py", content="x\n"),
            tool("Write", file_path=str(box.repo / "docs/a.md"), content="x\n"),
            bash("rm -fr absent"),
        ]
        drive(box, calls, approve=True)
        box.write(POLICY, json.dumps(policy))

        report = json.loads(box.scout("replay", "--json").stdout)
        self.assertEqual([report[it] for it in ("allow", "ask", "deny")], [2, 1, 1])
        self.assertEqual([it["value"] for it in report["suggestions"]], ["docs/a.md"])
        self.assertEqual(report["skipped"], {"unknown": 0, "torn": 0, "huge": 0, "incomplete": 0})

    def test_receipts_tell_an_approved_call_from_a_refused_one(self) -> None:
        box = Sandbox(self)
        box.write(POLICY, "{}")
        box.scout("compile")
        drive(box, [bash("touch approved")], approve=True)
        drive(box, [bash("touch refused")])

        asked = json.loads(box.scout("receipts", "list", "--decision", "ask", "--json").stdout)
        self.assertEqual(
            [(it["command"], it["ran"]) for it in asked], [("touch refused", False), ("touch approved", True)]
        )
        self.assertEqual(box.scout("receipts", "stats", "--fail-on", "ask,deny", check=False).returncode, 1)
        self.assertEqual(json.loads(box.scout("replay", "--json").stdout)["calls"], 2)

    def test_we_list_all_that_the_python_release_lists(self) -> None:
        box = Sandbox(self)
        box.reference("agent", "compile")
        box.reference("agent", "check", "delete the build directory", "--changed-files", "a.c", check=False)
        box.env["CLAUDE_PROJECT_DIR"] = str(box.repo)
        event = json.dumps({"tool_name": "Bash", "tool_input": {"command": "make"}})
        for script in ("pre_tool_use.py", "post_tool_use.py"):
            box.run("python3", f".claude/hooks/{script}", stdin=event)

        theirs = json.loads(box.reference("agent", "receipts", "list", "--json").stdout)
        ours = json.loads(box.scout("agent", "receipts", "list", "--json").stdout)
        self.assertEqual((len(theirs), len(ours)), (3, 3))
        for their, our in zip(theirs, ours, strict=True):
            self.assertEqual({key: our[key] for key in their}, their)
            box.scout("agent", "receipts", "show", their["receipt_id"])
