"""The Action against a stand-in for GitHub's API, in a repository that `init --approver` set up."""

import json
import unittest

from github_job import ROOT, Job
from mock_github import TOKEN, GitHub
from sandbox import POLICY, Json, Sandbox
from schemas import check_exchange, check_sarif, make

CI = ".github/workflows/ci.yml"
UNKNOWN = ["unverified", "REVIEWS_UNKNOWN", "REVIEWS_UNREADABLE"]


def outcome(evidence: Json) -> list[str]:
    return [evidence["verdict"], *evidence["reason_codes"]]


class Action(unittest.TestCase):
    def setUp(self) -> None:
        self.sandbox, self.github = Sandbox(self), GitHub(self)
        self.job = Job(self.sandbox, self.github)
        self.sandbox.write("src/main.py", "")
        self.sandbox.write(CI, "uses: actions/checkout@v6\n")
        self.sandbox.scout("init", "--approver=ana", "--approver=ben", f"--action-ref=acme/scout@{'1' * 40}")
        self.sandbox.commit("Guard")
        self.sandbox.git("checkout", "-q", "-b", "feature")

    def open_a_bump(self) -> None:
        self.sandbox.write(CI, "uses: actions/checkout@v7\n")
        self.github.open("dependabot[bot]", self.sandbox.commit("Bump"))

    def test_a_bots_bump_passes_once_approved_and_in_the_merge_queue(self) -> None:
        self.open_a_bump()
        self.assertEqual(outcome(self.job.on_pull_request().verify()), ["fail", "PROTECTED_NO_RECEIPT"])
        self.assertIn("have an approver (`ana`, `ben`)", self.job.log)

        self.github.review("ana", "APPROVED")
        for evidence in (self.job.on_pull_request("pull_request_review").verify(), self.job.in_merge_queue().verify()):
            self.assertEqual([*outcome(evidence), evidence["approval_provenance"]], ["pass", "reviewed"])
        self.assertNotIn(TOKEN, self.job.log)

    def test_a_tuned_policy_passes_once_someone_other_than_its_author_approves(self) -> None:
        policy = self.sandbox.read_json(POLICY)
        policy["allowed_shell_commands"].append("just test")
        self.sandbox.write(POLICY, json.dumps(policy))
        self.sandbox.scout("compile")
        self.github.open("ana", self.sandbox.commit("Tune"))
        for reviewer, verdict in (("ana", "fail"), ("ben", "pass")):
            self.github.review(reviewer, "APPROVED")
            self.assertEqual(self.job.on_pull_request().verify()["verdict"], verdict)

    def test_a_teams_member_approves_until_the_base_changes(self) -> None:
        self.sandbox.git("checkout", "-q", "main")
        self.sandbox.scout("init", "--approver=acme/platform")
        self.sandbox.commit("Let the team approve")
        self.sandbox.git("checkout", "-q", "-B", "feature")
        self.open_a_bump()
        self.github.members = ["cy"]
        self.github.review("cy", "APPROVED")
        job = self.job.on_pull_request()
        self.assertEqual(outcome(job.verify()), ["pass"])

        self.github.refusals = {"/teams/": 403}
        self.assertEqual(outcome(job.verify()), UNKNOWN)
        self.assertIn("members of acme/platform are unknown", job.log)
        self.github.refusals = {}
        self.github.change_base()
        self.assertEqual(outcome(job.verify()), ["fail", "PROTECTED_NO_RECEIPT", "REVIEW_REJECTED"])

    def test_a_queues_commit_passes_only_with_the_contents_that_were_reviewed(self) -> None:
        self.open_a_bump()
        self.github.review("ana", "APPROVED")
        job = self.job.in_merge_queue()
        self.sandbox.write(CI, "something else")
        self.sandbox.commit("Not reviewed")
        self.assertEqual(outcome(job.verify()), ["fail", "PROTECTED_NO_RECEIPT", "REVIEW_REJECTED"])

        # A squashed commit from a fork does not bring the reviewed one with it.
        self.github.open("stranger", "2" * 40)
        self.github.review("ana", "APPROVED")
        self.assertEqual(outcome(job.verify()), UNKNOWN)

    def fill_pages(self) -> Job:
        """Leaves an approval on the third page of reviews, and the timeline's first page full."""
        self.open_a_bump()
        for _ in range(200):
            self.github.review("ben", "COMMENTED")
        for _ in range(100):
            self.github.happen("subscribed")
        self.github.review("ana", "APPROVED")
        return self.job.on_pull_request()

    def test_the_last_page_of_each_list_counts(self) -> None:
        job = self.fill_pages()
        self.assertEqual(outcome(job.verify()), ["pass"])
        self.github.happen("head_ref_force_pushed")
        self.assertEqual(outcome(job.verify()), ["fail", "PROTECTED_NO_RECEIPT", "REVIEW_REJECTED"])

    def test_any_failed_fetch_makes_the_reviews_unknown(self) -> None:
        job = self.fill_pages()
        for part, status in (("/pulls/", 404), ("/reviews", 403), ("&page=3", 502), ("/issues/", 410)):
            with self.subTest(part):
                self.github.refusals = {part: status}
                evidence = job.verify(FAIL_ON="fail")
                self.assertEqual([*outcome(evidence), evidence["ok"]], [*UNKNOWN, False])
                self.assertIn(f"with status {status}", job.log)

    def test_the_token_does_not_follow_a_link_to_another_server(self) -> None:
        other = GitHub(self)
        self.github.next_pages_at = other.url
        self.assertEqual(outcome(self.fill_pages().verify()), UNKNOWN)
        self.assertEqual(other.requests, [])

    def test_a_review_restarts_the_latest_run_of_each_verifying_workflow(self) -> None:
        self.open_a_bump()
        name = "Frontier Scout verify"
        run = {
            "name": name,
            "event": "pull_request",
            "status": "completed",
            "head_sha": self.github.pull["head"]["sha"],
        }
        others: list[Json] = [{}, {}, {"workflow_id": 2}, {"name": "CI"}, {"event": "pull_request_review"}]
        self.github.runs = [make("workflow-run", id=at, **{**run, **other}) for at, other in enumerate(others, 1)]
        job = self.job.on_pull_request("pull_request_review")
        job.step(ROOT / "action/rerun", "rerun.sh", WORKFLOW=name)
        self.assertEqual(self.github.restarted, [2, 3])

        self.github.refusals = {"/rerun": 403}
        for workflow, cause in ((name, "actions: write"), ("Misspelt", "no workflow of that name")):
            ran = job.step(ROOT / "action/rerun", "rerun.sh", check=False, WORKFLOW=workflow)
            self.assertEqual(ran.returncode, 1)
            self.assertIn(cause, ran.stdout)

    def test_the_sarif_of_every_verdict_fits_its_schema(self) -> None:
        def results(base: str) -> list[tuple[str, str, str]]:
            self.sandbox.scout("verify-pr", f"--base={base}", "--sarif=../out.sarif", check=False)
            log = self.sandbox.read_json("../out.sarif")
            check_sarif(log)
            (run,) = log["runs"]
            rules = {rule["id"] for rule in run["tool"]["driver"]["rules"]}
            self.assertEqual(rules, {result["ruleId"] for result in run["results"]})
            return [
                (it["ruleId"], it["level"], it["locations"][0]["physicalLocation"]["artifactLocation"]["uri"])
                for it in run["results"]
            ]

        self.assertEqual(results("main"), [])
        self.assertEqual(results("nowhere"), [("DIFF_FAILED", "error", POLICY)])
        self.sandbox.write("a: b#[é]%", "")
        self.sandbox.write("src/main.py", "new")
        self.open_a_bump()
        expected = [
            ("PROTECTED_NO_RECEIPT", "error", CI),
            ("SCOPE_OUTSIDE_ALLOWED", "error", "a%3A%20b%23%5B%C3%A9%5D%25"),
            ("RECEIPT_ABSENT", "warning", "src/main.py"),
        ]
        self.assertEqual(results("main"), expected)

    def test_the_schemas_refuse_what_does_not_fit(self) -> None:
        with self.assertRaisesRegex(Exception, "'tool' is a required property"):
            check_sarif({"version": "2.1.0", "runs": [{}]})
        with self.assertRaisesRegex(Exception, "is not of type 'string'"):
            review = make("pull-request-review", commit_id=7)
            check_exchange("GET", "/repos/{owner}/{repo}/pulls/{pull_number}/reviews", [], 200, [review])
