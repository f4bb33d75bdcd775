//! `ask_shell_commands` and `ask_tools`.

use crate::fixture::Fixture;
use scout_engine::{Cause, Engine};
use scout_policy::{Effective, LoadedPolicy};
use serde_json::json;

#[test]
fn a_command_asks_in_any_spelling_even_when_it_is_listed() {
    Fixture::with(json!({
        "allowed_shell_commands": ["make", "gh pr", "ssh", "curl", "jq"],
        "ask_shell_commands": ["make deploy", "gh pr merge",  "rm -r", "curl | jq", "> docs/guide.md"],
    }))
    .decides(
        r#"
        allow make test
        allow gh pr view 1
        allow echo make deploy
        allow curl x
        ask:shell.always_ask make deploy
        ask:shell.always_ask make -j4 build deploy
        ask:shell.always_ask gh -R a/b pr merge 1
        ask:shell.always_ask T=deploy; bash -c "timeout 9 make $T"
        ask:shell.always_ask ssh host make deploy
        ask:shell.always_ask rm --recursive src/app.py
        ask:shell.always_ask curl x | jq .
        ask:shell.always_ask echo x | tee docs/guide.md
        ask:shell.unknown_value make "$TARGET"
        deny:shell.blocked rm -rf src
        "#,
    );
}

#[test]
fn such_an_ask_is_left_neither_to_the_agent_nor_to_a_model() {
    let fixture = Fixture::with(json!({
        "unlisted": "native",
        "ask_shell_commands": ["just ship"],
        "ask_tools": ["Cron*"],
    }));
    assert!(fixture.judge("just dev").left_to_agent);
    for verdict in [
        fixture.judge("just ship"),
        fixture.tool("CronCreate", &json!({})),
    ] {
        assert!(
            !verdict.left_to_agent && !verdict.yields_to(scout_engine::Lift::Model),
            "{verdict:?}"
        );
    }
}

#[test]
fn a_tool_asks_though_it_or_its_server_is_allowed() {
    let fixture = Fixture::with(json!({
        "allowed_tools": ["Workflow"],
        "mcp_server_allowlist": ["db"],
        "ask_tools": ["Workflow", "mcp__*__drop*"],
    }));
    for (tool, cause) in [
        ("Workflow", Cause::AlwaysAskTool),
        ("mcp__db__drop_table", Cause::AlwaysAskTool),
        ("mcp__db__list_tables", Cause::McpProved),
        ("mcp__other__drop_table", Cause::McpServer),
    ] {
        assert_eq!(fixture.tool(tool, &json!({})).cause, cause, "{tool}");
    }
}

#[test]
fn a_pattern_that_can_match_nothing_stops_the_policy() {
    for pattern in ["make deploy*", "a && b"] {
        let text = json!({ "ask_shell_commands": [pattern] }).to_string();
        let effective = Effective::of(LoadedPolicy::parse(text.as_bytes()).unwrap());
        let error = Engine::new(&effective).unwrap_err().to_string();
        assert!(
            error.contains("line 1") && error.contains("can match no command"),
            "{error}"
        );
    }
}
