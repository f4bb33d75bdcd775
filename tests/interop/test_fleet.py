"""Runs the recipes of the fleet page: the real rsyslog collects from a mirror, and DuckDB answers from the result."""

import json
import re
import shutil
import subprocess
import time
import unittest
import uuid
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

import duckdb  # type: ignore[import-not-found]

from sandbox import Json, Sandbox

MANUAL = (Path(__file__).resolve().parents[2] / "docs/reference/fleet.md").read_text()
WORKFLOW = ".github/workflows/ci.yml"
FULL_FILE_BYTES = 16 << 20


def recipe(language: str) -> str:
    (block,) = re.findall(f"```{language}\n(.*?)```", MANUAL, re.DOTALL)
    return str(block)


def lines_in(directory: Path) -> list[bytes]:
    return sorted(line for file in directory.glob("*.jsonl") for line in file.read_bytes().splitlines())


class Fleet(unittest.TestCase):
    def setUp(self) -> None:
        self.ana = Sandbox(self)
        self.mirror, self.collected = self.ana.base / "log/frontier-scout", self.ana.base / "log/collected"
        self.mirror.mkdir(parents=True)
        self.mirror.chmod(0o3777)
        self.guard(self.ana, "git@example.com:acme/app.git", "ana@example.com")

    def guard(self, clone: Sandbox, remote: str, email: str) -> None:
        clone.env["FRONTIER_SCOUT_RECEIPTS_MIRROR"] = str(self.mirror)
        clone.write("src/main.py", "")
        clone.git("remote", "add", "origin", remote)
        clone.git("config", "user.email", email)
        clone.scout("init")
        clone.commit("Guard")

    def send(self, clone: Sandbox, name: str, **fields: object) -> None:
        event = {"hook_event_name": name, "cwd": str(clone.repo), "session_id": clone.base.name, **fields}
        clone.run("frontier-scout-hook", stdin=json.dumps(event))

    def call(self, clone: Sandbox, tool: str, tool_input: Json, runs: bool = True) -> None:
        call = {"tool_name": tool, "tool_input": tool_input, "tool_use_id": uuid.uuid4().hex}
        for name in ("PreToolUse", "PostToolUse") if runs else ("PreToolUse",):
            self.send(clone, name, **call)

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Runs rsyslog until it has as many lines as the mirror."""
        work = self.ana.base / "rsyslog"
        work.mkdir(exist_ok=True)
        settings = recipe("rsyslog").replace("/var/log", str(self.mirror.parent))
        (work / "conf").write_text(f'global(workDirectory="{work}")\n{settings}')
        program = shutil.which("rsyslogd") or "/usr/sbin/rsyslogd"
        with subprocess.Popen([program, "-n", "-f", work / "conf", "-i", work / "pid"], env={}) as rsyslog:
            try:
                yield
                expected, deadline = len(lines_in(self.mirror)), time.monotonic() + 60
                while len(lines_in(self.collected)) < expected and time.monotonic() < deadline:
                    time.sleep(0.2)
            finally:
                rsyslog.terminate()

    def work_until_a_new_file_is_begun(self) -> None:
        """Fills the newest file with long copies of a real receipt, and makes real calls on both sides of its end."""
        self.call(self.ana, "Bash", {"command": "git status"})
        files = sorted(self.mirror.iterdir(), key=lambda file: file.stat().st_mtime_ns)
        receipt = {**self.ana.receipts()[-1], "files_read": ["é" * 100] * 1000}
        with files[-1].open("ab", buffering=0) as file:
            while files[-1].stat().st_size < FULL_FILE_BYTES:
                file.write(json.dumps({**receipt, "receipt_id": uuid.uuid4().hex}).encode() + b"\n")
        self.call(self.ana, "Bash", {"command": "git status"})
        self.assertEqual(len(list(self.mirror.iterdir())), len(files) + 1)

    def test_rsyslog_neither_loses_nor_repeats_a_line_across_new_files_and_a_restart(self) -> None:
        with self.collecting():
            self.work_until_a_new_file_is_begun()
        self.work_until_a_new_file_is_begun()
        with self.collecting():
            self.work_until_a_new_file_is_begun()
        written, collected = lines_in(self.mirror), lines_in(self.collected)
        self.assertEqual(len(collected), len(written))
        self.assertTrue(collected == written)
        self.assertLessEqual(
            {it["receipt_id"] for it in self.ana.receipts()}, {json.loads(it)["receipt_id"] for it in collected}
        )

    def test_one_query_says_what_agents_did_and_which_protected_files_were_touched(self) -> None:
        ben, idle = Sandbox(self), Sandbox(self)
        self.guard(ben, "https://example.com/acme/app", "ben@example.com")
        self.guard(idle, "https://example.com/acme/site", "ben@example.com")
        with self.collecting():
            for clone in (self.ana, ben, idle):
                self.send(clone, "SessionStart")
            self.call(self.ana, "Write", {"file_path": str(self.ana.repo / WORKFLOW)})
            self.call(self.ana, "Write", {"file_path": str(self.ana.repo / "Dockerfile")}, runs=False)
            self.call(ben, "Bash", {"command": "git status"})
            self.call(ben, "Bash", {"command": "git push --force"}, runs=False)
        last = ben.receipts()[-1]
        too_old = {**last, "receipt_id": "old", "timestamp": "2020-01-01T00:00:00+00:00"}
        (self.collected / "resent.jsonl").write_text(f'{json.dumps(last)}\n{{"torn\n{json.dumps(too_old)}\n')

        with chdir(self.collected):
            rows = duckdb.connect(config={"autoinstall_known_extensions": False}).sql(recipe("sql")).fetchall()
        expected = [
            ("example.com/acme/app", "ana@example.com", 1, 2, 2, 0, [WORKFLOW, "Dockerfile"], [WORKFLOW]),
            ("example.com/acme/app", "ben@example.com", 1, 2, 0, 1, [], []),
            ("example.com/acme/site", "ben@example.com", 1, 0, 0, 0, [], []),
        ]
        self.assertEqual(rows, expected)
        stats = self.ana.scout("receipts", "stats", "--json", "--since=7d", "--by=repo", f"--from={self.collected}")
        groups = [(it["key"], it["sessions"], it["calls"]) for it in json.loads(stats.stdout)["groups"]]
        self.assertEqual(groups, [("example.com/acme/app", 2, 4), ("example.com/acme/site", 1, 0)])
