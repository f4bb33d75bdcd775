"""Runs the Action's scripts as a job on GitHub would, against the stand-in for its API."""

import json
from pathlib import Path

from mock_github import NUMBER, REPOSITORY, TOKEN, GitHub
from sandbox import Json, Ran, Sandbox

ROOT = Path(__file__).resolve().parents[2]


class Job:
    def __init__(self, sandbox: Sandbox, github: GitHub) -> None:
        self.sandbox, self.github = sandbox, github
        self.temporary = sandbox.base / "runner"
        self.temporary.mkdir(exist_ok=True)
        self.event_name = ""
        self.log = ""

    def on_pull_request(self, event_name: str = "pull_request") -> "Job":
        """Checks out the trial merge of the pull request's head into `main`."""
        self.check_out_main()
        self.sandbox.git("merge", "-q", "--no-ff", "--no-edit", self.github.pull["head"]["sha"])
        return self.on(event_name, {"pull_request": self.github.pull})

    def in_merge_queue(self) -> "Job":
        """Checks out the commit of a queue that squashes."""
        base = self.check_out_main()
        self.sandbox.git("merge", "-q", "--squash", self.github.pull["head"]["sha"])
        branch = f"refs/heads/gh-readonly-queue/main/pr-{NUMBER}-{base}"
        group = {"base_sha": base, "head_sha": self.sandbox.commit("queued"), "head_ref": branch}
        return self.on("merge_group", {"merge_group": group})

    def check_out_main(self) -> str:
        self.sandbox.git("checkout", "-q", "--detach", "main")
        self.sandbox.git("update-ref", "refs/remotes/origin/main", "main")
        return self.sandbox.git("rev-parse", "main")

    def on(self, event_name: str, payload: Json) -> "Job":
        self.event_name = event_name
        (self.temporary / "event.json").write_text(json.dumps(payload))
        return self

    def verify(self, **inputs: str) -> Json:
        """Fetches and verifies, and gives the evidence. Inputs go by the names of verify.sh's variables."""
        self.step(ROOT, "action/fetch.sh", VERIFIER="frontier-scout-verify")
        directory = (self.temporary / "output").read_text().strip().removeprefix("directory=")
        self.step(ROOT, "action/verify.sh", check=True, VERIFIER="frontier-scout-verify", REVIEWS=directory, **inputs)
        evidence: Json = json.loads((self.temporary / "frontier-scout-evidence.json").read_text())
        return evidence

    def step(self, action: Path, script: str, check: bool = True, **variables: str) -> Ran:
        (self.temporary / "output").write_text("")
        environment = {
            "GITHUB_ACTION_PATH": action,
            "GITHUB_API_URL": self.github.url,
            "GITHUB_EVENT_NAME": self.event_name,
            "GITHUB_EVENT_PATH": self.temporary / "event.json",
            "GITHUB_OUTPUT": self.temporary / "output",
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_WORKSPACE": self.sandbox.repo,
            "RUNNER_TEMP": self.temporary,
            "TOKEN": TOKEN,
            **variables,
        }
        assignments = [f"{name}={value}" for name, value in environment.items()]
        ran = self.sandbox.run("env", *assignments, "bash", str(action / script), check=check)
        self.log += ran.stdout + ran.stderr
        return ran
