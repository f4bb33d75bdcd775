"""A throwaway home with one git repository, and an environment that holds nothing of the real one."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Ran = subprocess.CompletedProcess[str]

POLICY = "frontier-scout.policy.json"


def our_binaries() -> Path:
    found = shutil.which("frontier-scout")
    if found is None:
        raise RuntimeError("frontier-scout is not on PATH; start these tests with tests/interop/run.sh")
    return Path(found).parent


class Sandbox:
    """It is removed, and its daemons are stopped, when the test ends."""

    def __init__(self, test: unittest.TestCase) -> None:
        self.base = Path(tempfile.mkdtemp(prefix="scout-interop-", dir="/tmp")).resolve()
        self.home = self.base / "home"
        self.repo = self.home / "app"
        self.repo.mkdir(parents=True)
        self.env = {
            "PATH": f"{our_binaries()}:/usr/bin:/bin",
            "HOME": str(self.home),
            "USER": "dev",
            "FRONTIER_SCOUT_SOCKET_DIR": str(self.base / "run"),
            "GIT_CONFIG_NOSYSTEM": "1",
            **{f"GIT_{role}_NAME": "test" for role in ("AUTHOR", "COMMITTER")},
            **{f"GIT_{role}_EMAIL": "test@example.invalid" for role in ("AUTHOR", "COMMITTER")},
        }
        test.addCleanup(self.close)
        self.git("init", "-q", "-b", "main")

    def run(self, *argv: str, cwd: Path | None = None, check: bool = True, stdin: str = "") -> Ran:
        ran = subprocess.run(
            argv, cwd=cwd or self.repo, env=self.env, input=stdin, capture_output=True, text=True, timeout=120
        )
        if check and ran.returncode != 0:
            raise AssertionError(f"{argv} exited with {ran.returncode}\n{ran.stdout}\n{ran.stderr}")
        return ran

    def git(self, *args: str, cwd: Path | None = None) -> str:
        return self.run("git", *args, cwd=cwd).stdout.rstrip()

    def scout(self, *args: str, cwd: Path | None = None, check: bool = True) -> Ran:
        return self.run("frontier-scout", *args, cwd=cwd, check=check)

    def reference(self, *args: str, check: bool = True) -> Ran:
        """Runs the Python frontier-scout 2.2.0."""
        return self.run(os.environ["REFERENCE_BIN"], *args, check=check)

    def write(self, relative: str, text: str, mode: int = 0o644) -> None:
        path = self.repo / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(mode)

    def read_json(self, relative: str) -> Json:
        value: Json = json.loads((self.repo / relative).read_text())
        return value

    def commit(self, message: str) -> str:
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def receipts(self, repo: Path | None = None) -> list[Json]:
        journal = (repo or self.repo) / ".frontier-scout/receipts/receipts.jsonl"
        return [json.loads(line) for line in journal.read_text().splitlines()] if journal.exists() else []

    def close(self) -> None:
        if (self.base / "run").exists():
            for git_dir in self.home.glob("*/.git"):
                self.run(str(our_binaries() / "frontier-scout"), "daemon", "stop", cwd=git_dir.parent, check=False)
        shutil.rmtree(self.base)
