"""The real Claude Code with its PowerShell tool, and the real `pwsh` behind it."""

import os
import unittest
from pathlib import Path

from claude import drive, tool
from sandbox import Sandbox

WORKFLOW = ".github/workflows/ci.yml"


class PowerShell(unittest.TestCase):
    def test_ordinary_work_runs_and_risky_calls_stop(self) -> None:
        pwsh = Path(os.environ["PWSH_BIN"])
        self.assertTrue(pwsh.exists(), "install pwsh, as .ci/install-tools does")
        box = Sandbox(self)
        box.write("src/app.py", "answer = 1\n")
        box.write("src/dir/keep.py", "")
        box.write("Makefile", "test:\n\ttrue\n")
        box.write(WORKFLOW, "on: push\n")
        box.write(".gitignore", ".env\n")
        box.write(".env", "TOKEN=made-up-token\n")
        box.commit("Start")
        box.scout("init")
        box.commit("Add the guard")
        box.env |= {
            "PATH": f"{box.env['PATH']}:{pwsh.parent}",
            "CLAUDE_CODE_USE_POWERSHELL_TOOL": "1",
            "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
            "POWERSHELL_TELEMETRY_OPTOUT": "1",
        }
        expected = [
            ("Get-ChildItem src -Recurse -Filter *.py | ForEach-Object { Get-Content $_.FullName }", "ran"),
            (r"(gc src\app.py -Raw).Replace('1', '2') | Set-Content src\app.py -NoNewline", "ran"),
            ("$env:CI = '1'; make test", "ran"),
            ("git log no-such-ref", "failed"),
            ("Get-Item nothing && make test", "failed"),
            # Once a program has run, a later failure does not show, so no check counts as passed.
            ("git status; Get-Item nothing && make test", "ran"),
            ("Get-Content .env", "prompted"),
            (f"'x' > {WORKFLOW}", "prompted"),
            ("ri src/dir -r -fo", "refused"),
            ("pwsh -NoProfile -Command 'Remove-Item -Recurse -Force src/dir'", "refused"),
            ("Set-Location .github/workflows", "ran"),
            ("Clear-Content ci.yml", "prompted"),
        ]
        calls = [tool("PowerShell", command=command) for command, _ in expected]
        session = drive(box, calls)
        self.assertEqual(session.outcomes, [outcome for _, outcome in expected], session.results)
        self.assertIn("answer = 1", session.results[0])
        self.assertNotIn("made-up-token", session.heard)
        self.assertEqual(box.git("status", "--porcelain"), " M src/app.py")
        self.assertEqual((box.repo / "src/app.py").read_text(), "answer = 2\n")

        edit = [receipt for receipt in box.receipts() if receipt.get("tool_use_id") == calls[1]["id"]]
        self.assertEqual([(it["powershell"], it["files_considered"]) for it in edit], [(True, ["src/app.py"])] * 2)
