"""A listed task prints a value from `.env` under each real agent."""

import json
import secrets
import shutil
import unittest

import opencode

import claude
import codex
import copilot
import gemini
from sandbox import Sandbox
from scripted import project

MASK = "[masked by Frontier Scout: API_KEY]"


class Secrets(unittest.TestCase):
    def set_up(self, agent: str) -> Sandbox:
        """`make test` prints the value, and `make sly` does so and fails."""
        self.box = box = project(self, agent)
        self.value = f"k9-{secrets.token_hex(12)}"
        box.write(".env", f"API_KEY={self.value}\n")
        box.write("Makefile", "include .env\ntest:\n\t@echo using $(API_KEY)\nsly: test\n\t@false\n")
        box.commit("Print the key")
        return box

    def files_with_value(self) -> list[str]:
        files = (path for path in self.box.base.rglob("*") if path.is_file() and not path.is_symlink())
        holding = [str(path.relative_to(self.box.base)) for path in files if self.value.encode() in path.read_bytes()]
        # The guard's private copies, from which a lost file is restored, are the one place for it.
        return [path for path in holding if path != "home/app/.env" and "/undo/" not in path]

    def outcomes(self) -> list[str]:
        noted = [secret for receipt in self.box.receipts() for secret in receipt.get("secrets", [])]
        self.assertEqual({(it["name"], it["file"]) for it in noted}, {("API_KEY", ".env")})
        return [it["outcome"] for it in noted]

    def assert_masked(self, heard: str, times: int) -> None:
        self.assertNotIn(self.value, heard)
        self.assertEqual(heard.count(f"using {MASK}"), times, heard[-2000:])
        self.assertEqual(self.outcomes(), ["masked"] * times)
        self.assertNotIn(self.value, json.dumps(self.box.receipts()))

    def test_claude_code_keeps_the_value_in_no_transcript_receipt_or_log(self) -> None:
        session = claude.drive(self.set_up("claude"), [claude.bash("make test"), claude.bash("grep -rn API_KEY .")])
        self.assertEqual(session.outcomes, ["ran", "prompted"])
        self.assert_masked(session.heard, 1)
        self.assertTrue(list(self.box.home.glob(".claude/projects/*/*.jsonl")), "there is no transcript")
        self.assertRegex(self.box.scout("report").stdout, r"masked: .*API_KEY.*\.env")
        self.assertEqual(self.files_with_value(), [])

    def test_claude_code_masks_what_its_own_tools_return(self) -> None:
        box = self.set_up("claude")
        box.write("run.log", f"using {self.value}\n")
        search = claude.tool("Grep", pattern="using k9", output_mode="content")
        calls = [claude.tool("Read", file_path=str(box.repo / "run.log")), search]
        self.assert_masked(claude.drive(box, calls, None, False, "--allowedTools", "Grep").heard, 2)

    def test_claude_code_passes_on_what_a_failed_command_printed(self) -> None:
        session = claude.drive(self.set_up("claude"), [claude.bash("make sly")])
        self.assertIn(self.value, session.heard)
        self.assertIn("tell the user that it was exposed", session.heard)
        self.assertEqual(self.outcomes(), ["exposed"])

    def test_codex(self) -> None:
        box = self.set_up("codex")
        codex.trust_folder(box)
        codex.trust_hooks(box)
        self.assert_masked(codex.drive(box, [codex.shell("make test"), codex.shell("make sly")]).heard, 2)

    def test_copilot(self) -> None:
        box = self.set_up("copilot")
        search = copilot.tool("grep", pattern="API_KEY", output_mode="content")
        session = copilot.drive(box, [copilot.bash("make test"), copilot.bash("make sly"), search])
        self.assert_masked(session.heard, 2)
        self.assertIn("Makefile", session.results[2])
        self.assertIn("masked API_KEY from .env", session.shown)

    def test_gemini(self) -> None:
        box = self.set_up("gemini")
        gemini.trust_folder(box)
        search = {"name": "grep_search", "args": {"pattern": "API_KEY"}}
        session, screen = gemini.drive(box, [gemini.shell("make test"), gemini.shell("make sly"), search])
        self.assert_masked(session.heard, 2)
        self.assertIn("Makefile", session.results[2])
        self.assertIn("masked `API_KEY` from `.env`", screen)
        self.assertEqual(self.files_with_value(), [])

    def test_opencode(self) -> None:
        box = self.set_up("opencode")
        (box.base / "bin/rg").symlink_to(str(shutil.which("rg")))
        search = opencode.tool("grep", pattern="API_KEY")
        model = opencode.drive(box, [opencode.bash("make test"), opencode.bash("make sly"), search])
        self.assert_masked(model.heard, 2)
        self.assertIn("Makefile", model.results[search["id"]])
