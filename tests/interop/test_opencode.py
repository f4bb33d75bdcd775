"""The real OpenCode, in a repository that `init` set up."""

import json
import os
import re
import unittest
from pathlib import Path

from opencode import bash, drive, drive_until_prompted_again, tool

from sandbox import POLICY, Json, Sandbox

WORKFLOW = ".github/workflows/ci.yml"
HOOK_FILES = (
    ".claude/settings.json",
    ".codex/hooks.json",
    ".cursor/hooks.json",
    ".gemini/settings.json",
    ".github/hooks/mine.json",
    ".opencode/plugins/mine.js",
)
MCP_SERVER = """
import json, sys
INFO = {"name": "toy", "version": "1"}
RESULTS = {
    "initialize": {"protocolVersion": "2025-03-26", "capabilities": {"tools": {}}, "serverInfo": INFO},
    "tools/list": {"tools": [{"name": "get", "inputSchema": {"type": "object"}}]},
    "tools/call": {"content": [{"type": "text", "text": "the toy's answer"}]},
}
for request in map(json.loads, sys.stdin):
    if "id" in request:
        result = RESULTS.get(request["method"], {})
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""


def write(path: str) -> Json:
    return tool("write", filePath=path, content="new\n")


class OpenCode(unittest.TestCase):
    def setUp(self) -> None:
        self.box = box = Sandbox(self)
        box.write("src/app.py", "answer = 41\n")
        box.write("src/dir/keep.py", "")
        box.write(".gitignore", ".env\n")
        box.write(".env", "KEY=made-up-secret\n")
        box.write("src/generate.sh", f"#!/bin/sh\nmkdir -p .github/workflows && touch {WORKFLOW}\n", 0o755)
        box.commit("Start")
        box.scout("init", "--agent", "opencode")
        box.commit("Guard")

    def change_policy(self, **keys: object) -> None:
        self.box.write(POLICY, json.dumps({**self.box.read_json(POLICY), **keys}))
        self.box.scout("compile")
        self.box.commit("Change the policy")

    def receipts_of(self, call: Json) -> list[Json]:
        return [it for it in self.box.receipts() if it.get("tool_use_id") == call["id"]]

    def test_work_in_scope_runs_and_the_rest_is_stopped_with_one_receipt(self) -> None:
        box = self.box
        box.scout("install", "--user", "--agent", "opencode")
        allowed = [
            tool("read", filePath="src/app.py"),
            tool("edit", filePath="src/app.py", oldString="41", newString="42"),
            bash("touch made.py", workdir="src"),
            bash("ls src/missing"),
            tool("read", filePath="src/missing"),
        ]
        blocked = bash("rm -rf src/dir")
        asking = [
            write(WORKFLOW),
            bash("cp .env src/x"),
            tool("task", description="d", prompt="Sum up @.env", subagent_type="general"),
            *map(write, HOOK_FILES),
        ]
        model = drive(box, [*allowed, blocked, *asking])

        self.assertEqual(box.git("status", "--porcelain").splitlines(), [" M src/app.py", "?? src/made.py"])
        self.assertIn("src/**", model.heard, "the agent is told its scope")
        self.assertNotIn("made-up-secret", model.heard)
        ends = [[it["realized"]["status"] for it in self.receipts_of(call)[1:]] for call in allowed]
        self.assertEqual(ends, [["ran"]] * 3 + [["failed"]] * 2)
        self.assertEqual([it["decision"] for it in self.receipts_of(blocked)], ["deny"])
        for call in asking:
            self.assertEqual([(it["decision"], it["agent"]) for it in self.receipts_of(call)], [("ask", "opencode")])
            self.assertIn("allow --once", model.results[call["id"]])

    def test_a_person_lets_one_patch_through_from_a_subdirectory(self) -> None:
        box = self.box
        # A second copy of the plugin must not want a second approval.
        box.scout("install", "--user", "--agent", "opencode")
        text = f"*** Begin Patch\n*** Add File: new.py\n+x\n*** Add File: ../{WORKFLOW}\n+x\n*** End Patch"
        refused = tool("apply_patch", patchText=text)
        reason = drive(box, [refused], box.repo / "src", "gpt-5.4").results[refused["id"]]
        self.assertFalse((box.repo / "src/new.py").exists())

        box.scout("allow", "--once", re.findall(r"allow --once (\w+)", reason)[0])
        drive(box, [tool("apply_patch", patchText=text)], box.repo / "src", "gpt-5.4")
        self.assertTrue((box.repo / WORKFLOW).exists())

    def test_a_subagent_and_mcp_servers_are_judged_in_the_main_session(self) -> None:
        server = {"type": "local", "command": ["/usr/bin/python3", "-c", MCP_SERVER]}
        self.box.write("opencode.json", json.dumps({"mcp": {"my.db": server, "other": server}}))
        self.change_policy(mcp_server_allowlist=["my.db"])
        task = tool("task", description="d", prompt="Go on", subagent_type="general")
        listed, unlisted = tool("my_db_get"), tool("other_get")
        model = drive(self.box, [task, listed, unlisted])

        self.assertIn("the toy's answer", model.results[listed["id"]])
        refusal = self.receipts_of(unlisted)[0]
        self.assertEqual(refusal["reasons"][0]["rule_id"], "mcp.not_allowlisted")
        self.assertEqual(refusal["session_id"], self.receipts_of(task)[0]["session_id"])

    def test_a_change_by_a_listed_script_is_put_to_the_model(self) -> None:
        self.change_policy(allowed_shell_commands=["src/generate.sh"])
        model = drive_until_prompted_again(self.box, [bash("src/generate.sh")])
        self.assertIn(WORKFLOW, json.loads(model.heard)[-1]["content"])

    def test_a_headless_run_records_such_a_change(self) -> None:
        self.change_policy(allowed_shell_commands=["src/generate.sh"])
        drive(self.box, [bash("src/generate.sh")])
        rules = [reason["rule_id"] for it in self.box.receipts() for reason in it["reasons"]]
        self.assertIn("turn.unaccounted_change", rules)

    def test_a_missing_shim_blocks_with_the_hint_but_not_in_a_trial(self) -> None:
        self.change_policy(install_hint="just tools")
        full_path, self.box.env["PATH"] = self.box.env["PATH"], "/usr/bin:/bin"
        call = bash("touch src/made.py")
        self.assertEqual(drive(self.box, [call]).results[call["id"]].splitlines()[0], "just tools")
        self.assertFalse((self.box.repo / "src/made.py").exists())

        self.box.env["PATH"] = full_path
        self.change_policy(mode="observe")
        self.box.env["PATH"] = "/usr/bin:/bin"
        drive(self.box, [bash("touch src/made.py")])
        self.assertTrue((self.box.repo / "src/made.py").exists())

    def test_a_shim_that_crashes_or_talks_nonsense_blocks(self) -> None:
        shim = "#!/bin/sh\ncase $(cat) in *crash*) kill -9 $$;; *nonsense*) echo 7;; esac\n"
        self.box.write("../bin/frontier-scout-hook", shim, 0o755)
        self.box.env["PATH"] = f"{self.box.home}/bin:/usr/bin:/bin"
        drive(self.box, [bash("touch src/crash"), bash("touch src/nonsense"), bash("touch src/fine")])
        self.assertEqual(self.box.git("status", "--porcelain"), "?? src/fine")

    def test_doctor_loads_the_plugin(self) -> None:
        self.box.env["PATH"] += f":{Path(os.environ['OPENCODE_BIN']).parent}"
        checks = json.loads(self.box.scout("doctor", "--json").stdout)
        ours = [it for it in checks if it["name"].startswith("opencode")]
        self.assertEqual([it["status"] for it in ours], ["pass"] * 4, ours)
