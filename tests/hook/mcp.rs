//! Calls to MCP tools, from the event to the receipt.

use scout_testkit::Sandbox;
use serde_json::{Value, json};

use crate::{merged, policy_with};

fn admitting() -> Sandbox {
    Sandbox::guarded(&policy_with(
        &json!({"mcp_server_allowlist": ["db", "files"]}),
    ))
}

fn decision(sandbox: &Sandbox, tool: &str, input: &Value) -> String {
    let call = sandbox.pre_tool_use(&format!("mcp__{tool}"), input);
    sandbox.hook(&call).decision()
}

#[test]
fn a_tool_is_judged_by_its_arguments_and_its_name() {
    let sandbox = admitting();
    for (tool, input, expected) in [
        ("db__query", json!({"sql": "select 1"}), "allow"),
        ("db__query", json!({"sql": "drop table users"}), "ask"),
        ("files__read_file", json!({"path": ".env"}), "ask"),
        ("files__write_file", json!({"path": "infra/a"}), "ask"),
        ("db__reset_branch", json!({}), "ask"),
        ("db__create_branch", json!({}), "none"),
    ] {
        assert_eq!(decision(&sandbox, tool, &input), expected, "{tool} {input}");
    }
}

#[test]
fn a_receipt_keeps_what_was_judged_and_no_secret_or_contents() {
    let sandbox = admitting();
    let input = json!({
        "sql": "alter user app password 'Xk29fmQp71Lz'",
        "command": "mysql -pRw83nnVb52Tq <<END\nprivate lines\nEND",
        "path": "src/a",
        "content": "private text",
    });
    assert_eq!(decision(&sandbox, "db__run", &input), "ask");
    let receipt = sandbox.receipts().pop().unwrap();
    let kept = |name: &str| receipt["arguments"][name][0].as_str().unwrap();
    assert!(kept("sql").starts_with("alter user app"), "{receipt}");
    assert!(kept("command").starts_with("mysql"), "{receipt}");
    assert_eq!(kept("path"), "src/a");
    for text in ["Xk29fmQp71Lz", "Rw83nnVb52Tq", "private"] {
        assert!(!receipt.to_string().contains(text), "{receipt}");
    }
}

#[test]
fn a_finished_call_is_recorded_as_having_run() {
    let sandbox = admitting();
    let call = sandbox.pre_tool_use("mcp__db__list_tables", &json!({}));
    assert_eq!(sandbox.hook(&call).decision(), "allow");
    let end = json!({"hook_event_name": "PostToolUse", "tool_response": [{"type": "text", "text": "users"}]});
    sandbox.hook(&merged(call, &end)).ok();
    assert_eq!(
        sandbox.receipts().pop().unwrap()["realized"]["status"],
        "ran"
    );
}

#[test]
fn init_says_what_admitting_a_server_means() {
    let init = Sandbox::new().scout(&["init", "--mcp", "db"]).ok();
    init.says("Their tools that only read run unprompted");
}

#[test]
fn explain_takes_a_tools_input() {
    let sandbox = admitting();
    let explain = |input| sandbox.scout(&["explain", "--tool", "mcp__db__query", "--input", input]);
    explain(r#"{"sql": "select 1"}"#).ok();
    explain(r#"{"sql": "drop table users"}"#)
        .exits(3)
        .says("drops part of a database");
}
