"""Repositories and locks pass between the real 2.2.0 and this release, and Claude Code accepts what we compile."""

import json
import unittest

from claude import bash, drive, tool
from sandbox import POLICY, Sandbox

SETTINGS = ".claude/settings.json"
LOCK = "policy.lock.json"
WORKFLOW = ".github/workflows/frontier-scout-verify.yml"


class Migration(unittest.TestCase):
    def setUp(self) -> None:
        self.box = Sandbox(self)
        for path in ("src/app.py", "tools/src/build.sh", "pyproject.toml"):
            self.box.write(path, "")

    def verdicts_on_a_branch(self) -> list[str]:
        """Those of 2.2.0's verifier and of ours, for a change in scope."""
        self.box.commit("Set up")
        self.box.git("switch", "-qc", "fix")
        self.box.write("src/app.py", "fixed = True\n")
        self.box.commit("Fix it")
        command = ("agent", "verify-pr", "--base", "main", "--json")
        return [json.loads(run(*command).stdout)["verdict"] for run in (self.box.reference, self.box.scout)]

    def test_both_verifiers_accept_its_lock(self) -> None:
        self.box.write(POLICY, json.dumps({"allowed_file_globs": ["src/**"], "decision_model": {"ask_at": 0.00001}}))
        self.box.reference("agent", "compile")
        self.assertEqual(self.verdicts_on_a_branch(), ["pass", "pass"])

    def test_both_verifiers_accept_our_lock(self) -> None:
        self.box.write("café/notes.txt", "")
        self.box.scout("init")
        self.assertEqual(self.verdicts_on_a_branch(), ["pass", "pass"])

    def test_compile_takes_over_a_repository_that_it_compiled(self) -> None:
        box = self.box
        box.reference("agent", "compile")
        box.reference("agent", "check", "list files")
        box.run("python3", ".claude/hooks/pre_tool_use.py", stdin='{"tool_name": "Read", "tool_input": {}}')
        settings = box.read_json(SETTINGS)
        settings["permissions"]["allow"].append("Bash(mine:*)")
        box.write(SETTINGS, json.dumps(settings))
        box.commit("Set up")

        self.assertIn("\n  tools/src/build.sh\n", box.scout("compile").stdout)
        self.assertEqual(box.git("status", "--porcelain", POLICY, LOCK, WORKFLOW), "")
        self.assertFalse((box.repo / ".claude/hooks").exists())
        self.assertNotIn("allowedMcpServers", box.read_json("managed-settings.json"))
        self.assertEqual(len(json.loads(box.scout("receipts", "list", "--json").stdout)), 2)
        self.assertEqual(drive(box, [bash("pwd"), bash("ls && touch x")]).outcomes, ["ran", "prompted"])

        box.scout("uninstall")
        self.assertEqual(box.read_json(SETTINGS), {"permissions": {"allow": ["Bash(mine:*)"]}})

    def test_no_rule_of_an_untidy_policy_is_left_behind(self) -> None:
        twice = {"allowed_file_globs": ["src/**"] * 2, "protected_file_globs": ["/infra/", "./db/*"] * 2}
        commands = {"allowed_shell_commands": [" make  test "], "blocked_shell_commands": ["curl | sh"] * 2}
        tools = {"mcp_server_allowlist": ["My.Server"], "allowed_tools": ["Read"], "blocked_tools": ["Workflow"]}
        self.box.write(POLICY, json.dumps(twice | commands | tools))
        self.box.reference("agent", "compile")
        self.box.scout("compile")
        self.box.scout("uninstall")
        self.assertFalse((self.box.repo / SETTINGS).exists() and self.box.read_json(SETTINGS))

    def test_json_keys_and_exit_codes_are_kept(self) -> None:
        self.box.reference("agent", "compile")
        for command in (
            ("scan", "--strict"),
            ("policy", "explain"),
            ("check", "list the files"),
            ("check", "update the docs"),
            ("check", "run sudo make"),
        ):
            with self.subTest(command):
                theirs, ours = (
                    run("agent", *command, "--json", check=False) for run in (self.box.reference, self.box.scout)
                )
                self.assertEqual(ours.returncode, theirs.returncode)
                keys = list(json.loads(theirs.stdout))
                self.assertEqual(list(json.loads(ours.stdout))[: len(keys)], keys)


class NativeRules(unittest.TestCase):
    def setUp(self) -> None:
        self.box = Sandbox(self)
        for path in ("src/app.py", "src/migrations/1.sql", ".env", ".env.example"):
            self.box.write(path, "text\n")
        self.box.scout("init")

    def test_they_hold_when_hooks_are_off(self) -> None:
        # The usual starter leaves out the native asks for edits, so that a prompt shows our reason.
        self.box.scout("init", "--force", "--strict")
        self.box.write(".claude/settings.local.json", '{"disableAllHooks": true}')
        paths = ("src/new.py", "src/migrations/2.sql", "src/policy.lock.json")
        writes = [tool("Write", file_path=str(self.box.repo / path), content="") for path in paths]
        secret = tool("Read", file_path=str(self.box.repo / ".env"))
        calls = [*writes, secret, bash("git reset --hard")]
        # In this mode, only an ask rule makes Claude Code prompt for a write.
        outcomes = drive(self.box, calls, None, False, "--permission-mode", "acceptEdits").outcomes
        self.assertEqual(outcomes, ["ran", "prompted", "prompted", "prompted", "refused"])

    def test_they_catch_nothing_that_the_engine_allows(self) -> None:
        commands = ("ls -la .env", "test -f .env", "cat .env.example", "grep -rn text src", "git checkout -b fix")
        self.assertEqual(drive(self.box, [bash(it) for it in commands]).outcomes, ["ran"] * len(commands))
