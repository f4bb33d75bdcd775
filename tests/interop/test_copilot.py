"""The real Copilot CLI in repositories that `init` has set up. Each run is slow, so each test does much."""

import json
import re
import unittest

from copilot import bash, drive, patch, tool
from sandbox import POLICY, Json, Sandbox

ACTION_REF = "acme/scout@" + "a" * 40
HOOK_FILES = (".github/hooks/other.json", ".claude/settings.local.json", ".cursor/hooks.json")


def set_up(test: unittest.TestCase, *init_flags: str) -> Sandbox:
    box = Sandbox(test)
    box.write("src/kept.txt", "one\n")
    box.write(".env", "KEY=made-up\n")
    box.write(".gitignore", ".env\n")
    box.write("generate", "#!/bin/sh\nmkdir -p infra && touch infra/generated\n", 0o755)
    box.scout("init", *init_flags)
    policy = box.read_json(POLICY)
    policy["allowed_file_globs"] = ["**"]
    policy["protected_file_globs"].append("infra/**")
    policy["allowed_shell_commands"].append("./generate")
    policy["blocked_shell_commands"].append("git reset --hard")
    box.write(POLICY, json.dumps(policy, indent=2))
    box.scout("compile")
    box.commit("start")
    return box


def decisions(box: Sandbox) -> list[Json]:
    return [it for it in box.receipts() if it["kind"] == "agent-action" and not it["realized"]]


class Copilot(unittest.TestCase):
    def test_copilot_is_guarded_briefed_and_replayed(self) -> None:
        box = set_up(self, "--agent", "copilot")
        session = drive(
            box,
            [
                tool("edit", path=str(box.repo / "src/kept.txt"), old_str="one", new_str="two"),
                bash("./generate"),
                bash("git reset --hard"),
                tool("create", path=str(box.repo / "infra/a"), file_text="x"),
                bash("cp .env src/x"),
                tool("grep", pattern="KEY", paths="src .env", output_mode="content"),
                *(tool("create", path=str(box.repo / path), file_text="{}") for path in HOOK_FILES),
            ],
        )
        self.assertEqual(session.outcomes, ["ran", "ran", "refused", *["asked"] * 6], session.results)
        self.assertEqual(
            box.git("status", "--porcelain", "-uall").splitlines(), [" M src/kept.txt", "?? infra/generated"]
        )
        self.assertIn("infra/**", session.heard)
        self.assertIn("infra/generated", session.shown + session.heard)

        judged = decisions(box)
        self.assertEqual({it["agent"] for it in judged}, {"copilot"})
        self.assertEqual([it["decision"] for it in judged[:2]], ["allow", "allow"])
        self.assertEqual(
            [it["reasons"][0]["rule_id"] for it in judged[2:]],
            ["shell.blocked", "path.protected", "gate.credential", "gate.credential", *["guard.protected"] * 3],
        )
        ends = [it["realized"]["status"] for it in box.receipts() if it["realized"]]
        self.assertEqual(ends, ["ran", "ran"])

        replayed = json.loads(box.scout("replay", "--json").stdout)
        self.assertEqual([replayed[it] for it in ("allow", "ask", "deny")], [2, 6, 1])
        self.assertEqual(replayed["skipped"]["unknown"], 0)

    def test_copilot_runs_three_entries_for_one_receipt_and_one_pass(self) -> None:
        box = set_up(self, "--agent", "copilot", "--agent", "claude", "--action-ref", ACTION_REF)
        box.scout("install", "--user", "--agent", "copilot")
        protected = ("*** Add File: src/new.txt", "+x", "*** Add File: infra/new.txt", "+x")
        # Calls of one step share a timestamp, so the twin looks like a second delivery.
        first = drive(box, [patch(*protected), patch(*protected), bash("touch src/a")], model="gpt-5.4")
        self.assertEqual(first.outcomes, ["asked", "asked", "ran"], first.results)
        self.assertEqual([it["decision"] for it in decisions(box)], ["ask", "ask", "allow"])

        offer = re.search(r"allow --once (\w+)", first.results[0])
        assert offer, first.results[0]
        box.scout("allow", "--once", offer[1])
        calls = [patch(*protected), patch(*protected), bash("touch src/b")]
        second = drive(box, calls, "--deny-tool=shell(touch)", model="gpt-5.4")
        self.assertEqual(second.outcomes, ["ran", "asked", "refused"], second.results)
        self.assertTrue((box.repo / "infra/new.txt").exists())

    def test_copilot_is_stopped_without_the_shim(self) -> None:
        box = set_up(self, "--agent", "copilot", "--action-ref", ACTION_REF)
        path, box.env["PATH"] = box.env["PATH"], "/usr/bin:/bin"
        session = drive(box, [bash("touch src/a")])
        box.env["PATH"] = path
        self.assertEqual(session.outcomes, ["refused"])
        self.assertIn("frontier-scout-hook is not installed", session.results[0])
        self.assertFalse((box.repo / "src/a").exists())
