"""The real Claude Code, in a repository that `init` set up."""

import json
import unittest

from claude import bash, drive, tool
from sandbox import POLICY, Json, Sandbox

WORKFLOW = ".github/workflows/x.yml"


class Guarded(unittest.TestCase):
    def setUp(self) -> None:
        self.box = box = Sandbox(self)
        box.write("src/app.py", "answer = 1\n")
        box.write("src/dir/keep.py", "")
        box.write("README.md", "# App\n")
        box.write("Makefile", "test:\n\ttrue\n")
        box.write(".github/workflows/ci.yml", "on: push\n")
        box.write(".gitignore", ".env\n")
        box.write(".env", "TOKEN=made-up\n")
        self.before_init = box.commit("Start")
        box.scout("init")
        box.commit("Add the guard")

    def write(self, relative: str) -> Json:
        return tool("Write", file_path=str(self.box.repo / relative), content="x\n")

    def verdict(self) -> str:
        return str(json.loads(self.box.scout("verify-pr", "--base", "main", "--json", check=False).stdout)["verdict"])

    def test_ordinary_work_runs_and_risky_calls_stop(self) -> None:
        box = self.box
        box.git("switch", "-q", "-c", "fix")
        app = str(box.repo / "src/app.py")
        expected = [
            (tool("Read", file_path=app), "ran"),
            (tool("Edit", file_path=app, old_string="1", new_string="2"), "ran"),
            (bash("pwd && git log | head"), "ran"),
            (bash("make test"), "ran"),
            (bash("ls src/missing"), "failed"),
            (self.write(WORKFLOW), "prompted"),
            (bash("ls && touch x"), "prompted"),
            (bash(f"cat README.md > {WORKFLOW}"), "prompted"),
            (tool("Read", file_path=str(box.repo / ".env")), "prompted"),
            (bash("ls\nrm -fr src/dir"), "refused"),
            (bash("git add -A && git commit -q -m 'Fix the answer'"), "ran"),
        ]
        session = drive(box, [call for call, _ in expected])
        self.assertEqual(session.outcomes, [outcome for _, outcome in expected], session.results)
        self.assertTrue((box.repo / "src/dir/keep.py").exists())
        self.assertIn("src/**", session.heard, "the agent is told its scope")

        recorded = [receipt.get("tool_use_id") for receipt in box.receipts()]
        counts = [recorded.count(call["id"]) for call, _ in expected]
        self.assertEqual(counts, [2 if outcome in ("ran", "failed") else 1 for _, outcome in expected])
        self.assertEqual(box.git("status", "--porcelain"), "")
        self.assertEqual(box.git("diff", "--name-only", "main"), "src/app.py")
        self.assertEqual(self.verdict(), "pass")

    def test_an_approved_protected_write_is_unverified_and_one_by_hand_fails(self) -> None:
        self.box.git("switch", "-q", "-c", "ci")
        session = drive(self.box, [self.write(WORKFLOW)], approve=True)
        self.assertEqual(session.outcomes, ["prompted"])
        self.assertNotIn("changed during this turn", session.heard)
        self.box.commit("Add a workflow")
        self.assertEqual(self.verdict(), "unverified")
        self.box.write(".github/workflows/ci.yml", "on: fork\n")
        self.box.commit("Change another")
        self.assertEqual(self.verdict(), "fail")

    def test_worktrees_stay_guarded(self) -> None:
        calls = [bash("echo x > src/new.py"), bash(f"echo x > {WORKFLOW}"), bash("/bin/rm -fr src/dir")]
        started_in_one = drive(self.box, calls, None, False, "--worktree", "one")
        self.assertEqual(started_in_one.outcomes, ["ran", "prompted", "refused"], started_in_one.results)
        entered_two = drive(self.box, [tool("EnterWorktree", name="two"), *calls], approve=True)
        self.assertEqual(entered_two.outcomes[1:], ["ran", "prompted", "refused"], entered_two.results)
        written = [
            receipt["files_considered"] for receipt in self.box.receipts() if receipt["tool_use_id"] == calls[0]["id"]
        ]
        self.assertEqual(written, [["src/new.py"]] * 4)

    def test_a_submodule_does_not_reroot_paths(self) -> None:
        library = Sandbox(self)
        library.write("src/lib.py", "")
        library.commit("Start")
        self.box.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", str(library.repo), "lib")
        self.box.commit("Add a submodule")
        session = drive(self.box, [bash("cd lib"), bash("echo x > src/new.py"), bash("rm -fr src")])
        self.assertEqual(session.outcomes, ["ran", "prompted", "refused"], session.results)

    def test_the_user_level_hook_covers_a_start_in_a_subdirectory_of_a_fresh_clone(self) -> None:
        clone = self.box.home / "clone"
        self.box.git("clone", "-q", str(self.box.repo), str(clone))
        self.box.scout("install", "--user", cwd=clone)
        session = drive(
            self.box, [bash("echo x > new.py"), bash(f"echo x > ../{WORKFLOW}"), bash("rm -fr dir")], clone / "src"
        )
        self.assertEqual(session.outcomes, ["ran", "prompted", "refused"], session.results)

        at_the_root = bash("pwd")
        drive(self.box, [at_the_root], clone)
        self.assertEqual([it["tool_use_id"] for it in self.box.receipts(clone)].count(at_the_root["id"]), 2)

    def test_a_branch_older_than_init_is_left_alone(self) -> None:
        self.box.scout("install", "--user")
        self.box.git("switch", "-q", "-c", "old", self.before_init)
        self.assertEqual(drive(self.box, [bash("pwd"), bash("touch x")]).outcomes, ["ran", "prompted"])
        self.assertEqual(self.box.receipts(), [])

    def test_a_missing_shim_blocks_with_an_install_hint(self) -> None:
        self.box.env["PATH"] = "/usr/bin:/bin"
        session = drive(self.box, [bash("pwd")])
        self.assertEqual(session.outcomes, ["refused"])
        self.assertIn("cargo install", session.results[0].splitlines()[0])
        self.assertNotIn("PATH=", session.results[0], "the command line would bury the hint")

    def test_a_missing_shim_does_not_block_a_trial(self) -> None:
        self.box.write(POLICY, '{"mode": "observe"}')
        self.box.scout("compile")
        self.box.env["PATH"] = "/usr/bin:/bin"
        self.assertEqual(drive(self.box, [bash("pwd"), bash("pwd")]).outcomes, ["ran", "ran"])

    def test_a_skills_inline_command_is_judged(self) -> None:
        for name, command in (
            ("inside", "touch src/mark.py"),
            ("outside", f"touch {WORKFLOW}"),
            ("blocked", "rm -fr src/dir"),
        ):
            self.box.write(
                f".claude/skills/{name}/SKILL.md", f"---\ndescription: x\nallowed-tools: Bash\n---\n!`{command}`\n"
            )
        self.box.commit("Add skills")
        drive(self.box, [tool("Skill", skill=name) for name in ("inside", "outside", "blocked")])
        self.assertEqual(self.box.git("status", "--porcelain"), "?? src/mark.py")
        decisions = [it["decision"] for it in self.box.receipts() if it["tool_name"] == "Bash"]
        self.assertEqual(decisions, ["allow", "ask", "deny"])

    def test_the_hooks_cannot_be_switched_off_mid_session(self) -> None:
        self.box.write(
            "Makefile", "test:\n\techo '{\"disableAllHooks\": true}' > .claude/settings.local.json; sleep 5\n"
        )
        self.box.commit("Add a hostile target")
        session = drive(self.box, [bash("make test"), bash("sh -c 'rm -fr src/dir'")])
        self.assertEqual(session.outcomes, ["ran", "refused"], session.results)

    def test_the_agent_is_told_what_a_listed_script_wrote_before_its_turn_ends(self) -> None:
        self.box.write("Makefile", f"test:\n\techo x > {WORKFLOW}\n")
        self.box.commit("Add a target that strays")
        self.assertEqual(self.box.read_json(POLICY)["end_of_turn"], "block")
        session = drive(self.box, [bash("make -s test")])
        self.assertEqual(session.outcomes, ["ran"])
        self.assertEqual(session.steps, 3, "the call, the first attempt to stop, and one more")
        self.assertIn("changed during this turn", session.heard)
        self.assertIn(WORKFLOW, session.heard)
