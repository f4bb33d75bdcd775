//! The baseline, the personal rules and the task's scope.

use std::fs;

use scout_testkit::{Sandbox, run};
use serde_json::{Value, json};

use crate::repository::V3_1_0;

/// Sends a call under the stored baseline, and gives its decision and the layer that made it.
fn judged(sandbox: &Sandbox, tool: &str, input: &Value) -> (String, Value) {
    let mut hook = sandbox.command("frontier-scout-hook");
    hook.env("FRONTIER_SCOUT_BASELINE", V3_1_0.path("baseline.json"));
    let decision = run(&mut hook, sandbox.pre_tool_use(tool, input).to_string()).decision();
    (decision, sandbox.receipts().pop().unwrap()["layer"].clone())
}

#[test]
fn each_stored_layer_still_decides() {
    let sandbox = V3_1_0.repository();
    sandbox.write(
        ".git/frontier-scout/personal.json",
        V3_1_0.text("personal.json"),
    );
    sandbox.write(
        sandbox.home.join(".config/frontier-scout/personal.json"),
        V3_1_0.text("personal-everywhere.json"),
    );
    for scope in fs::read_dir(V3_1_0.path("scopes")).unwrap().flatten() {
        let place = sandbox.path(".git/frontier-scout/scopes");
        sandbox.write(
            place.join(scope.file_name()),
            fs::read(scope.path()).unwrap(),
        );
    }

    let file = |path: &str| json!({"file_path": sandbox.path(path)});
    let shell = |command: &str| json!({"command": command});
    let page = json!({"url": "https://docs.example.com/"});
    let calls = [
        ("Bash", shell("acme-deploy"), "deny", "organisation"),
        ("Edit", file("src/generated/a.rs"), "ask", "organisation"),
        ("Bash", shell("acme-lint check"), "allow", "personal"),
        ("WebFetch", page, "allow", "personal"),
        ("Edit", file("docs/a.md"), "ask", "task"),
    ];
    for (tool, input, decision, layer) in calls {
        let expected = (decision.to_owned(), json!(layer));
        assert_eq!(judged(&sandbox, tool, &input), expected, "{input}");
    }
}
