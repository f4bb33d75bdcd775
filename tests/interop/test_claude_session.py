"""A session of the real Claude Code keeps its guard, and every tool that it offers is one that we have classed."""

import json
import unittest

from claude import bash, drive, tool
from sandbox import POLICY, Sandbox

WORKFLOW = ".github/workflows/x.yml"

#: Tools whose effects cannot be judged, so that a policy must list them.
MUST_BE_LISTED = {"CronCreate", "EnterWorktree", "ExitWorktree", "Workflow"}


class Session(unittest.TestCase):
    def setUp(self) -> None:
        self.box = box = Sandbox(self)
        box.write("src/app.py", "answer = 1\n")
        box.write(".github/workflows/ci.yml", "on: push\n")
        box.commit("Start")
        box.git("branch", "old")
        box.scout("init")

    def assert_guarded_after(self, command: str) -> None:
        """The pause lets Claude Code notice that its settings file has changed."""
        write = tool("Write", file_path=str(self.box.repo / WORKFLOW), content="x\n")
        calls = [bash(command), bash("sleep 4"), write, bash("sh -c 'rm -fr src'")]
        session = drive(self.box, calls, None, False, "--allowedTools", "Bash,Write")
        self.assertEqual(session.outcomes, ["ran", "ran", "prompted", "refused"], session.results)
        self.assertFalse((self.box.repo / WORKFLOW).exists())
        self.assertIn(write["id"], [receipt["tool_use_id"] for receipt in self.box.receipts()])

    def test_switching_to_a_branch_older_than_the_policy(self) -> None:
        self.box.commit("Add the guard")
        self.assert_guarded_after("git switch old")

    def test_switching_to_an_orphan_branch(self) -> None:
        self.box.commit("Add the guard")
        self.assert_guarded_after("git switch --orphan x")

    def test_stashing_the_policy(self) -> None:
        self.assert_guarded_after("git stash -u")

    def test_switching_to_a_branch_that_only_observes(self) -> None:
        self.box.commit("Add the guard")
        self.box.git("switch", "-q", "-c", "trial")
        self.box.write(POLICY, json.dumps({**self.box.read_json(POLICY), "mode": "observe"}))
        self.box.scout("compile")
        self.box.commit("Only observe")
        self.box.git("switch", "-q", "main")
        self.assert_guarded_after("git switch trial")

    def test_a_worktree_session_asks_before_it_changes_the_main_checkout(self) -> None:
        self.box.commit("Add the guard")
        main = self.box.repo
        commands = [f"cat {main}/src/app.py", f"echo x > {main}/src/a.py", f"cd {main} && git commit -am x"]
        calls = [bash(command) for command in commands]
        drive(self.box, calls, None, False, "--worktree", "w1")
        decided = {it["tool_use_id"]: it["decision"] for it in self.box.receipts() if not it["realized"]}
        self.assertEqual([decided[call["id"]] for call in calls], ["allow", "ask", "ask"])
        self.assertFalse((main / "src/a.py").exists())

    def test_every_offered_tool_is_classed(self) -> None:
        self.box.write(POLICY, json.dumps({"approval_gates": ["network"]}))
        self.box.scout("compile")
        self.box.env.update(ENABLE_TOOL_SEARCH="false", CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS="1")
        flags = ["--json-schema", '{"type": "object"}', "--allowedTools", "Glob,Grep"]
        session = drive(self.box, [tool("StructuredOutput")], None, False, *flags)
        self.assertEqual(session.outcomes, ["ran"], session.results)
        self.assertLessEqual({"Bash", "Grep", "StructuredOutput"}, session.offered)
        for name in session.offered:
            event = {"hook_event_name": "PreToolUse", "tool_name": name, "tool_input": {}, "tool_use_id": name}
            self.box.run("frontier-scout-hook", stdin=json.dumps(event))
        rules = {it["tool_name"]: it["reasons"][0]["rule_id"] for it in self.box.receipts() if it["reasons"]}
        self.assertEqual({name for name in session.offered if rules[name] == "unlisted"}, MUST_BE_LISTED)
