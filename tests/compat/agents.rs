//! The hook entries of the agents other than Claude Code. OpenCode's plugin needs the real agent,
//! so the interop tests run it.

use scout_testkit::dialect::DIALECTS;
use scout_testkit::run;
use serde_json::json;

use crate::repository::V3_1_0;

/// Each agent, with the place of its gating command in its stored file.
const GATES: [(&str, &str); 4] = [
    ("codex", "/hooks/PreToolUse/0/hooks/0/command"),
    ("copilot", "/hooks/PreToolUse/0/command"),
    ("cursor", "/hooks/preToolUse/0/command"),
    ("gemini", "/hooks/BeforeTool/0/hooks/0/command"),
];

#[test]
fn each_stored_entry_stops_a_blocked_command() {
    let sandbox = V3_1_0.repository();
    for (agent, pointer) in GATES {
        let stored = V3_1_0.json(&format!("{agent}-hooks.json"));
        let line = stored.pointer(pointer).unwrap().as_str().unwrap();
        let dialect = DIALECTS.iter().find(|it| it.name() == agent).unwrap();
        let call = sandbox.pre_tool_use("Bash", &json!({"command": "sudo ls"}));

        let mut hook = sandbox.command("sh");
        hook.envs(["COPILOT_PROJECT_DIR", "CURSOR_PROJECT_DIR"].map(|name| (name, &sandbox.repo)));
        let event = dialect.event(&call).unwrap().to_string();
        let reply = dialect.reply(run(hook.args(["-c", line]), event).ok().json());
        assert_eq!(reply["hookSpecificOutput"]["permissionDecision"], "deny");

        let receipt = sandbox.receipts().pop().unwrap();
        assert_eq!(receipt["agent"], agent);
        assert_eq!(receipt["reasons"][0]["rule_id"], "shell.blocked");
    }
}

#[test]
fn compiling_again_doubles_no_entry() {
    let sandbox = V3_1_0.repository();
    sandbox.scout(&["compile"]).ok();
    for (agent, pointer) in GATES {
        let name = format!("{agent}-hooks.json");
        let (_, place) = V3_1_0.places().find(|(it, _)| *it == name).unwrap();
        let (event, _) = pointer.split_once("/0").unwrap();
        let compiled = sandbox.read_json(place);
        let entries = compiled.pointer(event).unwrap().as_array().unwrap();
        assert_eq!(entries.len(), 1, "{place}");
    }
}
