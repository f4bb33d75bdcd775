"""Runs the verifier's regression matrix through both verifiers, and our export through 2.2.0's."""

import json
import unittest
from pathlib import Path

from sandbox import POLICY, Json, Sandbox

MATRIX = str(Path(__file__).resolve().parents[1] / "verifier" / "matrix.sh")
SHARED_FIELDS = (
    "ok",
    "checked_files",
    "receipt_count",
    "unverified",
    "advisory",
    "verdict",
    "scope",
    "approval_provenance",
    "policy_source",
    "receipts_in_pr",
    "reason_codes",
)


def outcome(evidence: Json) -> list[str]:
    return [evidence["verdict"], *evidence["reason_codes"]]


def shared(evidence: Json) -> Json:
    return {key: evidence.get(key) for key in SHARED_FIELDS}


def findings(evidence: Json) -> list[tuple[str, str, str]]:
    """Without the path of a faulty receipt, which we always give and 2.2.0 only at times."""
    faulty = ("RECEIPT_MALFORMED", "RECEIPT_NOT_ACTION", "RECEIPT_POLICY_HASH_MISSING", "RECEIPT_STALE")
    return sorted(
        (found["code"], found["outcome"], "" if found["code"] in faulty else found["path"] or "")
        for found in evidence["findings"]
    )


class Verifier(unittest.TestCase):
    def test_the_matrix_differs_only_where_a_reason_is_named(self) -> None:
        for case in Sandbox(self).run("bash", MATRIX).stdout.split():
            with self.subTest(case):
                self.compare(case)

    def compare(self, case: str) -> None:
        sandbox = Sandbox(self)
        printed: dict[str, list[str]] = {}
        for line in sandbox.run("bash", MATRIX, case).stdout.splitlines():
            key, value = line.split(" ", 1)
            printed.setdefault(key, []).append(value)
        command = ["agent", "verify-pr", "--json", "--base=main", *printed.get("argument", [])]
        our_run, their_run = sandbox.scout(*command, check=False), sandbox.reference(*command, check=False)
        ours = json.loads(our_run.stdout)
        theirs = json.loads(their_run.stdout or '{"verdict": "crash", "reason_codes": []}')

        if "reference" in printed:
            verdict, *codes = printed["reference"][0].split()
            self.assertEqual(outcome(theirs), [verdict, *sorted(codes)], printed["because"])
            self.assertNotEqual(shared(ours), shared(theirs), "this difference no longer exists")
            return
        self.assertEqual(shared(ours), shared(theirs))
        self.assertEqual(findings(ours), findings(theirs))
        self.assertEqual(list(ours)[: len(theirs)], list(theirs))
        self.assertEqual(our_run.returncode, their_run.returncode)

    def test_both_verifiers_accept_our_lock_and_exported_receipts(self) -> None:
        sandbox = Sandbox(self)
        allowed = ["src/**", "frontier-scout-receipts/*.json"]
        policy = {"allowed_file_globs": allowed, "protected_file_globs": ["infra/**"], "blocked_tools": ["Write"]}
        sandbox.write(POLICY, json.dumps(policy))
        sandbox.scout("compile")
        sandbox.commit("base")
        sandbox.git("checkout", "-q", "-b", "feature")

        for path, verdict in (("src/a", "pass"), ("infra/a", "unverified")):
            for tool, name in (("Write", "PreToolUse"), ("Edit", "PreToolUse"), ("Edit", "PostToolUse")):
                event = {
                    "hook_event_name": name,
                    "cwd": str(sandbox.repo),
                    "tool_name": tool,
                    "tool_use_id": f"{tool}-{path}",
                    "tool_input": {"file_path": str(sandbox.repo / path)},
                }
                sandbox.run("frontier-scout-hook", stdin=json.dumps(event))
            sandbox.write(path, "new")
            sandbox.commit("change")
            sandbox.scout("receipts", "export", "--base", "main")
            sandbox.commit("receipts")
            for verifier in (sandbox.scout, sandbox.reference):
                command = ("agent", "verify-pr", "--json", "--base=main", "--receipts=frontier-scout-receipts/*.json")
                evidence = json.loads(verifier(*command, check=False).stdout)
                self.assertEqual(evidence["verdict"], verdict, evidence["findings"])
                self.assertGreater(evidence["receipts_in_pr"], 0)
