"""The real Claude Code with its Bash sandbox on, in a repository that `init` set up."""

import json
import subprocess
import unittest

from claude import bash, drive, tool
from sandbox import POLICY, Json, Sandbox

SETTINGS = ".claude/settings.json"
LEAVES_SANDBOX = "Bash(dangerouslyDisableSandbox:true)"
#: The listed command of these tests. It says where it ran.
LISTED = "make test"
MAKEFILE = 'test:\n\t@echo "confined=$$SANDBOX_RUNTIME."\n'


def unconfined(command: str) -> Json:
    return tool("Bash", command=command, dangerouslyDisableSandbox=True)


def can_confine() -> bool:
    trial = ["bwrap", "--ro-bind", "/", "/", "--unshare-all", "true"]
    return subprocess.run(trial, capture_output=True, check=False).returncode == 0


class Sandboxed(unittest.TestCase):
    def setUp(self) -> None:
        if not can_confine():
            self.fail("bubblewrap cannot make namespaces here")
        self.box = box = Sandbox(self)
        box.write("src/app.py", "answer = 1\n")
        box.write("tests/test_app.py", "")
        box.write("README.md", "# App\n")
        box.write("Makefile", MAKEFILE)
        # Claude Code lets a command that an allow rule matches leave the sandbox unprompted.
        permissions = {"allow": [f"Bash({LISTED}:*)"]}
        sandbox = {"enabled": True, "failIfUnavailable": True}
        box.write(SETTINGS, json.dumps({"permissions": permissions, "sandbox": sandbox}))
        box.commit("Start")
        box.scout("init")
        box.commit("Add the guard")

    def change_settings(self, settings: Json) -> None:
        self.box.write(SETTINGS, json.dumps(settings))
        self.box.commit("Change the settings")

    def test_a_listed_command_leaves_the_sandbox_only_after_a_prompt(self) -> None:
        calls = [bash(LISTED), unconfined(LISTED)]
        session = drive(self.box, calls, approve=True)
        self.assertEqual(session.outcomes, ["ran", "prompted"], session.results)
        self.assertIn("confined=1.", session.results[0])
        self.assertIn("confined=.", session.results[1])

        inside, outside = ([it for it in self.box.receipts() if it.get("tool_use_id") == call["id"]] for call in calls)
        self.assertFalse(inside[0].get("leaves_sandbox"))
        self.assertTrue(outside[0]["leaves_sandbox"])
        self.assertIn('"shell.unsandboxed"', json.dumps(outside[0]))

    def test_the_native_rule_asks_when_hooks_are_off(self) -> None:
        settings = self.box.read_json(SETTINGS)
        self.change_settings({**settings, "disableAllHooks": True})
        session = drive(self.box, [bash(LISTED), unconfined(LISTED)])
        self.assertEqual(session.outcomes, ["ran", "prompted"], session.results)

    def test_the_hook_asks_when_the_native_rule_is_missing(self) -> None:
        settings = self.box.read_json(SETTINGS)
        settings["permissions"]["ask"].remove(LEAVES_SANDBOX)
        self.change_settings(settings)
        self.assertEqual(drive(self.box, [unconfined(LISTED)]).outcomes, ["prompted"])

    def test_files_in_scope_can_be_moved_and_edited_in_place(self) -> None:
        write = tool("Write", file_path=str(self.box.repo / "src/new.py"), content="x\n")
        calls = [bash("git mv src/app.py tests/app.py"), bash("sed -i s/App/Tool/ README.md"), write]
        session = drive(self.box, calls)
        self.assertEqual(session.outcomes, ["ran"] * 3, session.results)
        self.assertTrue((self.box.repo / "tests/app.py").exists())
        self.assertEqual((self.box.repo / "README.md").read_text(), "# Tool\n")

    def test_placeholders_do_not_hold_the_turn(self) -> None:
        background = tool("Bash", command="sleep 5", run_in_background=True)
        session = drive(self.box, [background, bash("ls .gitmodules")], approve=True)
        self.assertEqual(session.outcomes[1], "ran", "the placeholders exist")
        self.assertNotIn("changed during this turn", session.heard)

    def test_a_real_change_beside_the_placeholders_holds_the_turn(self) -> None:
        self.box.write("Makefile", f"test:\n\t@echo >> {POLICY}\n")
        self.box.commit("Make the listed command write to the policy")
        background = tool("Bash", command="sleep 5", run_in_background=True)
        session = drive(self.box, [background, bash(LISTED)], approve=True)
        self.assertIn("changed during this turn", session.heard)
        self.assertNotIn(".gitmodules", session.heard.split("changed during this turn", 1)[1])

    def test_status_and_doctor_tell_the_truth_from_inside(self) -> None:
        commands = ["daemon status", "doctor --json"]
        session = drive(self.box, [bash(f"frontier-scout {command}") for command in commands], approve=True)
        status, report = session.results
        self.assertIn("The daemon is running", status)
        self.assertNotIn("daemon stop", status)
        statuses = {check["name"]: check["status"] for check in json.loads(report)}
        self.assertNotIn("fail", statuses.values(), report)
        self.assertEqual((statuses["other-settings"], statuses["sandbox"]), ("pass", "warn"))
