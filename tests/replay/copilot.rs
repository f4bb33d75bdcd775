//! Copilot's transcripts.

use serde_json::{Value, json};

use crate::{replay, sandbox, shares};

fn execution(id: &str, tool: &str, arguments: &Value) -> Value {
    let data = json!({"toolCallId": id, "toolName": tool, "arguments": arguments});
    json!({"type": "tool.execution_start", "data": data})
}

#[test]
fn calls_are_read_under_copilots_own_names_in_this_repository_only() {
    let sandbox = sandbox();
    let patch = "*** Begin Patch\n*** Add File: src/a\n+x\n*** Delete File: infra/b\n*** End Patch";
    for (session, cwd) in [("here", &sandbox.repo), ("elsewhere", &sandbox.home)] {
        let id = |number| format!("{session}-{number}");
        let lines = [
            json!({"type": "session.start", "data": {"context": {"cwd": cwd}}}),
            json!({"type": "user.message", "data": {"content": "go"}}),
            execution(&id(1), "bash", &json!({"command": "cargo test"})),
            execution(&id(2), "view", &json!({"path": "src/lib.rs"})),
            execution(&id(3), "apply_patch", &json!(patch)),
            execution(&id(4), "bash", &json!({"command": "rm -rf src"})),
        ];
        let file = format!(".copilot/session-state/{session}/events.jsonl");
        let text = lines.map(|line| line.to_string()).join("\n");
        sandbox.write(sandbox.home.join(file), text);
    }
    let report = replay(&sandbox, &[]);
    assert_eq!(shares(&report), [2, 1, 1]);
    assert_eq!(report["skipped"]["unknown"], 0);
}
