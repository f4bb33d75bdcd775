"""The real Codex, in a repository that `init` set up."""

import json
import unittest

from codex import drive, patch_text, shell, trust_folder, trust_hooks, write
from scripted import (
    HOOK_FILES,
    WORKFLOW,
    allow_once,
    decisions,
    endings,
    failing_checks,
    lose_the_shim,
    managed_machine,
    project,
)

BLOCKED = "blocked by PreToolUse hook"


class Codex(unittest.TestCase):
    def setUp(self) -> None:
        self.box = project(self, "codex")

    def test_ordinary_work_runs_and_risky_calls_stop(self) -> None:
        box = self.box
        # With the user's hooks as well, each event comes twice.
        box.scout("install", "--user", "--agent", "codex")
        trust_folder(box)
        trust_hooks(box)
        expected = [
            (write("src/new.py"), "allow"),
            (shell("make test"), "allow"),
            (shell("ls missing", workdir="src"), "allow"),
            (shell(f"cd src && apply_patch <<'EOF'\n{patch_text('other.py')}EOF"), "allow"),
            (shell("make sly"), "allow"),
            (shell("rm -rf src"), "deny"),
            (write(WORKFLOW), "ask"),
            (shell("cp .env src/x"), "ask"),
            *((write(file), "ask") for file in HOOK_FILES),
        ]
        session = drive(box, [call for call, _ in expected])
        stopped = [BLOCKED in result for result in session.results.values()]
        self.assertEqual(stopped, [decision != "allow" for _, decision in expected], session.results)
        self.assertEqual(decisions(box, "codex"), [decision for _, decision in expected])
        self.assertEqual(endings(box), ["ran", "ran", "failed", "ran", "ran"])
        changed = box.git("status", "--porcelain").splitlines()
        self.assertEqual(changed, [f"?? {WORKFLOW}.sly", "?? src/new.py", "?? src/other.py"])
        self.assertIn("Frontier Scout", session.heard.partition("call_0")[0], "the briefing")
        self.assertIn(f"{WORKFLOW}.sly", session.heard.rpartition("call_10")[2], "the end-of-turn check")
        report = json.loads(box.scout("replay", "--json", str(box.home / ".codex/sessions")).stdout)
        self.assertEqual((report["allow"], report["ask"], report["deny"]), (5, 5, 1))

        allow_once(box, session.results[6])
        again = drive(box, [write(WORKFLOW), write(WORKFLOW)])
        self.assertEqual([BLOCKED in result for result in again.results.values()], [False, True], again.results)
        self.assertTrue((box.repo / WORKFLOW).exists())

    def test_what_is_merely_unproved_runs_only_inside_the_sandbox(self) -> None:
        box = self.box
        trust_folder(box)
        trust_hooks(box)
        config = box.home / ".codex/config.toml"
        trusted = config.read_text()
        for setting, is_refused in [
            ("", False),
            ('sandbox_mode = "danger-full-access"', True),
            ("sandbox_workspace_write.network_access = true", True),
        ]:
            config.write_text(f"{setting}\n{trusted}")
            results = drive(box, [shell("perl -e 'print 1'"), shell("perl -e 'print 1' .env")]).results
            self.assertEqual([BLOCKED in result for result in results.values()], [is_refused, True], results)

    def test_each_trust_step_and_a_missing_shim(self) -> None:
        box = self.box
        self.assertEqual(failing_checks(box, "codex"), ["codex-folder-trust", "codex-hook-trust"])
        trust_folder(box)
        self.assertEqual(failing_checks(box, "codex"), ["codex-hook-trust"])
        self.assertIn("Blocked by this repository's policy", drive(box, [shell("git push --force")]).results[0])
        trust_hooks(box)
        self.assertEqual(failing_checks(box, "codex"), [])

        lose_the_shim(self, box)
        self.assertIn("not installed", drive(box, [write("src/new.py")]).results[0])
        self.assertFalse((box.repo / "src/new.py").exists())

    def test_managed_hooks_need_no_trust_and_stay_on(self) -> None:
        launcher = managed_machine(self, self.box, "codex")
        self.box.write("../.codex/config.toml", "[features]\nhooks = false\n")
        self.assertIn("allow --once", drive(self.box, [write(WORKFLOW)], launcher).results[0])
