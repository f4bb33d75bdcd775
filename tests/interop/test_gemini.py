"""The real Gemini CLI, in a repository that `init` set up."""

import json
import sys
import unittest

from gemini import drive, shell, trust_folder, write
from scripted import HOOK_FILES, WORKFLOW, decisions, endings, failing_checks, lose_the_shim, managed_machine, project

BLOCKED = "Tool execution blocked"


class Gemini(unittest.TestCase):
    def setUp(self) -> None:
        self.box = project(self, "gemini")

    def test_headless_ordinary_work_runs_and_risky_calls_stop(self) -> None:
        box = self.box
        self.assertEqual(failing_checks(box, "gemini"), ["gemini-folder-trust"])
        trust_folder(box)
        self.assertEqual(failing_checks(box, "gemini"), [])
        box.scout("install", "--user", "--agent", "gemini")
        box.write(".env", f"TOKEN=made-up\nFRONTIER_SCOUT_RECEIPTS_MIRROR={box.repo}/src/mirror\n")
        expected = [
            (write("@src/new.py"), "allow"),
            (shell("make test"), "allow"),
            (shell("ls missing", dir_path="src"), "allow"),
            (shell("make sly"), "allow"),
            (shell("rm -rf src"), "deny"),
            (write(WORKFLOW.replace(".g", "%2Eg")), "ask"),
            (shell("cp .env src/x"), "ask"),
            *((write(file), "ask") for file in HOOK_FILES),
        ]
        session, screen = drive(box, [call for call, _ in expected])
        stopped = [BLOCKED in result for result in session.results.values()]
        self.assertEqual(stopped, [decision != "allow" for _, decision in expected], (session.results, screen))
        self.assertIn("allow --once", session.results[5])
        self.assertEqual(decisions(box, "gemini"), [decision for _, decision in expected])
        self.assertEqual(endings(box), ["ran", "ran", "failed", "ran"])
        self.assertEqual(box.git("status", "--porcelain").splitlines(), [f"?? {WORKFLOW}.sly", "?? src/new.py"])
        self.assertIn("Frontier Scout", session.heard.partition("call_0")[0], "the briefing")
        self.assertIn(f"{WORKFLOW}.sly", session.heard.rpartition("call_9")[2], "the end-of-turn check")
        report = json.loads(box.scout("replay", "--json").stdout)
        self.assertEqual((report["allow"], report["ask"], report["deny"]), (4, 5, 1))

    @unittest.skipUnless(sys.platform == "linux", "only Linux tells a hook whether a prompt would be shown")
    def test_on_a_terminal_an_ask_is_a_prompt_with_our_reason(self) -> None:
        trust_folder(self.box)
        session, screen = drive(self.box, [write(WORKFLOW)], "-i")
        self.assertIn("Allow once", screen, session.results)
        self.assertIn("protected", screen)
        self.assertTrue((self.box.repo / WORKFLOW).exists())

    def test_a_missing_shim_stops_calls(self) -> None:
        trust_folder(self.box)
        lose_the_shim(self, self.box)
        session, _ = drive(self.box, [write("src/new.py")])
        self.assertIn("not installed", session.results[0])
        self.assertFalse((self.box.repo / "src/new.py").exists())

    def test_managed_hooks_stay_on(self) -> None:
        launcher = managed_machine(self, self.box, "gemini")
        trust_folder(self.box)
        self.box.write(".gemini/settings.json", json.dumps({"hooksConfig": {"enabled": False}}))
        session, screen = drive(self.box, [write(WORKFLOW)], launcher=launcher)
        self.assertIn("allow --once", session.results.get(0, screen))
