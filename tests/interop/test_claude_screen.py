"""What a person sees on the real Claude Code's interactive screen."""

import unittest

from claude import bash, tool
from claude_screen import prompts_of, squeezed
from sandbox import Sandbox


class Screen(unittest.TestCase):
    def test_an_unlisted_command_asks_once_and_a_protected_write_shows_its_reason(self) -> None:
        box = Sandbox(self)
        box.write("src/app.py", "")
        box.write(".github/workflows/ci.yml", "on: push\n")
        box.commit("Start")
        box.scout("init")
        write = tool("Write", file_path=str(box.repo / ".github/workflows/x.yml"), content="x\n")
        calls = [bash("mytool serve"), bash("mytool serve"), write]
        prompts, screen = prompts_of(box, calls)

        self.assertEqual(len(prompts), 2, prompts)
        self.assertIn(squeezed("a yes also covers the same command"), prompts[0])
        self.assertIn(squeezed("touches a protected path"), prompts[1])
        self.assertIn(squeezed("CI will fail"), prompts[1])
        self.assertIn(squeezed("Frontier Scout is on"), screen)
        decisions = [it["decision"] for it in box.receipts() if it["tool_name"] and not it["realized"]]
        self.assertEqual(decisions, ["ask", "allow", "ask"])
