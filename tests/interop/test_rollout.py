"""Walks the roll-out guide from a trial to a required check, with a baseline, two clones, a bot and a scoped task."""

import json
import unittest
import uuid
from pathlib import Path

from github_job import Job
from mock_github import GitHub
from sandbox import POLICY, Json, Sandbox

CI = ".github/workflows/ci.yml"
VERIFY = ".github/workflows/frontier-scout-verify.yml"
BASELINE = {"protected_file_globs": ["**/auth/**"], "blocked_shell_commands": ["terraform destroy"]}


def hook(clone: Sandbox, event: str, **fields: object) -> Json:
    sent = {"hook_event_name": event, "cwd": str(clone.repo), "session_id": clone.env["SESSION"], **fields}
    reply: Json = json.loads(clone.run("frontier-scout-hook", stdin=json.dumps(sent)).stdout or "{}")
    output: Json = reply.get("hookSpecificOutput", {})
    return output


def start_session(clone: Sandbox) -> str:
    """Gives the agent's brief."""
    clone.env["SESSION"] = uuid.uuid4().hex
    return str(hook(clone, "SessionStart").get("additionalContext", ""))


def decision(clone: Sandbox, tool: str, **tool_input: str) -> str:
    reply = hook(clone, "PreToolUse", tool_name=tool, tool_input=tool_input, tool_use_id=uuid.uuid4().hex)
    return str(reply.get("permissionDecision", "none"))


def writing(clone: Sandbox, path: str) -> str:
    return decision(clone, "Write", file_path=str(clone.repo / path))


class Rollout(unittest.TestCase):
    def setUp(self) -> None:
        # The server's repository stands in for GitHub's, and is also where its jobs run.
        self.server, self.github = Sandbox(self), GitHub(self)
        self.job = Job(self.server, self.github)
        for path in ("billing/invoice.py", "shop/cart.py", "shop/auth/login.py", CI):
            self.server.write(path, "# first\n")
        self.server.commit("Start")
        self.baseline, self.mirror = self.server.base / "baseline.json", self.server.base / "mirror"
        self.baseline.write_text(json.dumps(BASELINE))
        self.ana = self.clone("ana", "git@example.com:acme/app.git")
        self.ben = self.clone("ben", "https://example.com/acme/app")

    def clone(self, person: str, remote: str) -> Sandbox:
        clone = Sandbox(self)
        clone.env["FRONTIER_SCOUT_BASELINE"] = str(self.baseline)
        clone.env["FRONTIER_SCOUT_RECEIPTS_MIRROR"] = str(self.mirror)
        clone.git("remote", "add", "origin", remote)
        clone.git("config", "user.email", f"{person}@example.com")
        self.begin(clone, "start")
        return clone

    def begin(self, clone: Sandbox, branch: str) -> None:
        clone.git("fetch", "-q", str(self.server.repo), "main")
        clone.git("switch", "-q", "-c", branch, "FETCH_HEAD")

    def propose(self, clone: Sandbox, author: str, description: str | None = None) -> None:
        head = clone.commit("Change")
        self.server.git("fetch", "-q", str(clone.repo), "HEAD")
        self.github.reviews.clear()
        self.github.open(author, head, description)

    def check(self) -> tuple[bool, str, list[str]]:
        """Whether the job succeeds, the verdict, and the codes that stand against the change."""
        self.job.on_pull_request()
        advisory = 'advisory: "true"' in (self.server.repo / VERIFY).read_text()
        evidence = self.job.verify(ADVISORY=str(advisory), BASELINE=str(self.baseline))
        codes = {finding["code"] for finding in evidence["findings"] if finding["outcome"] != "warn"}
        return evidence["ok"], evidence["verdict"], sorted(codes)

    def approve_and_merge(self, approver: str) -> None:
        self.github.review(approver, "APPROVED")
        self.assertEqual(self.check(), (True, "pass", []))
        self.server.git("branch", "-f", "main", "HEAD")

    def edit_policy(self, clone: Sandbox, **keys: object) -> None:
        policy = {**clone.read_json(POLICY), **keys}
        clone.write(POLICY, json.dumps({key: value for key, value in policy.items() if value is not None}))
        clone.scout("compile")

    def test_from_a_trial_to_a_required_check(self) -> None:
        self.observe()
        self.tune()
        self.enforce()
        self.take_a_bots_update()
        self.do_a_scoped_task()
        self.ask_what_agents_did()

    def observe(self) -> None:
        self.ana.scout("init", "--approver=ana", "--approver=ben", f"--action-ref=acme/scout@{'1' * 40}")
        self.edit_policy(self.ana, mode="observe")
        self.propose(self.ana, "ana")
        self.assertEqual(self.check(), (True, "fail", ["POLICY_LOCK_MISSING", "POLICY_MISSING"]))
        self.server.git("branch", "-f", "main", "HEAD")

        self.begin(self.ben, "trial")
        self.ben.scout("install", "--user")
        start_session(self.ben)
        self.assertEqual(decision(self.ben, "Bash", command="acme-lint check"), "none")
        self.assertIn("acme-lint check", self.ben.scout("receipts", "stats").stdout)

    def tune(self) -> None:
        commands = self.ben.read_json(POLICY)["allowed_shell_commands"]
        self.edit_policy(self.ben, allowed_shell_commands=[*commands, "acme-lint check"])
        self.propose(self.ben, "ben")
        self.assertEqual(self.check(), (True, "fail", ["PROTECTED_NO_RECEIPT"]))
        self.approve_and_merge("ana")

    def enforce(self) -> None:
        self.begin(self.ana, "enforce")
        workflow = (self.ana.repo / VERIFY).read_text()
        self.ana.write(VERIFY, workflow.replace('advisory: "true"', 'advisory: "false"'))
        self.edit_policy(self.ana, mode=None)
        self.ana.scout("compile", "--check")
        self.propose(self.ana, "ana")
        self.approve_and_merge("ben")

        start_session(self.ana)
        self.assertEqual(decision(self.ana, "Bash", command="acme-lint check"), "allow")
        self.assertEqual(decision(self.ana, "Bash", command="terraform destroy"), "deny")
        self.assertEqual(writing(self.ana, "shop/auth/login.py"), "ask")
        self.begin(self.ana, "login")
        self.ana.write("shop/auth/login.py", "# second\n")
        self.propose(self.ana, "ana")
        self.assertEqual(self.check(), (False, "fail", ["PROTECTED_NO_RECEIPT"]))

    def take_a_bots_update(self) -> None:
        self.server.git("switch", "-q", "--detach", "main")
        self.server.write(CI, "# updated\n")
        self.propose(self.server, "dependabot[bot]")
        self.assertEqual(self.check(), (False, "fail", ["PROTECTED_NO_RECEIPT"]))
        self.approve_and_merge("ben")

    def do_a_scoped_task(self) -> None:
        self.begin(self.ben, "rounding")
        self.ben.scout("scope", "billing/**")
        self.assertIn("billing/**", start_session(self.ben))
        self.assertEqual([writing(self.ben, "billing/invoice.py"), writing(self.ben, "shop/cart.py")], ["allow", "ask"])
        for path in ("billing/invoice.py", "shop/cart.py"):
            self.ben.write(path, "# second\n")
        self.propose(self.ben, "ben", "Scope: `billing/**`")
        self.assertEqual(self.check(), (False, "fail", ["SCOPE_OUTSIDE_TASK"]))

        self.ben.write("shop/cart.py", "# first\n")
        self.propose(self.ben, "ben", "Scope: `billing/**`")
        self.assertEqual(self.check(), (True, "pass", []))

    def ask_what_agents_did(self) -> None:
        question = ("receipts", "stats", f"--from={self.mirror}", "--since=7d", "--by=repo", "--json")
        stats = json.loads(self.ana.scout(*question, cwd=Path("/")).stdout)
        self.assertEqual(
            [(it["key"], it["sessions"], it["calls"]) for it in stats["groups"]], [("example.com/acme/app", 3, 6)]
        )
        self.assertEqual([file["path"] for file in stats["protected_files"]], ["shop/auth/login.py"])
