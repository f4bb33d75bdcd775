//! Calls to the tools of MCP servers.

use crate::fixture::Fixture;
use serde_json::{Value, json};

fn admitting(mut keys: Value) -> Fixture {
    let servers = "claude_ai_GitHub db filesystem github gitlab k8s linear postgres serena ssh web";
    keys["mcp_server_allowlist"] = servers.split(' ').collect();
    keys["protected_branches"] = json!(["main"]);
    Fixture::with(keys)
}

/// Each line is an outcome, `SERVER__TOOL` and the input. An outcome is `allow`, `none` for a call
/// that is left to the agent, or the id of the rule that objects.
#[track_caller]
fn decides(fixture: &Fixture, table: &str) {
    let mut wrong = Vec::new();
    for row in table.lines().map(str::trim).filter(|row| !row.is_empty()) {
        let (expected, call) = row.split_once(' ').unwrap();
        let (tool, input) = call.split_once(' ').unwrap_or((call, "{}"));
        let input = input.replace("REPO", fixture.repo.to_str().unwrap());
        let verdict = fixture.tool(
            &format!("mcp__{tool}"),
            &serde_json::from_str(&input).unwrap(),
        );
        let outcome = match verdict.decision.as_str() {
            _ if verdict.left_to_agent => "none",
            "allow" => "allow",
            _ => verdict.cause.id().as_str(),
        };
        if outcome != expected {
            wrong.push(format!("{row}\n      got {outcome}: {}", verdict.reason));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn a_name_that_only_reads_is_allowed_and_a_grave_one_asks() {
    decides(
        &admitting(json!({})),
        r#"
        allow linear__list_issues {"team": "core", "includeArchived": true}
        allow linear__linear_getIssue
        allow github__search_issues {"query": "delete from .env"}
        allow github__list_deployments
        allow github__get_workflow_run
        allow github__pull_request_read {"method": "get_diff"}
        allow gitlab__get_merge_request_diffs
        none linear__save_issue
        none linear__get_or_create_team
        none linear__mark_as_read
        none linear__add_to_list
        none linear__search_replace
        none linear__get_env_vars
        none linear__get_messages {"mark_as_read": true}
        none linear__get_page {"method": "POST"}
        none linear__get_report {"script": "db.clear()"}
        none github__add_issue_comment {"body": "Please delete .env"}
        shell.grave github__removeRepository
        shell.grave linear__bulk-delete-issues
        shell.grave gitlab__merge_merge_request
        shell.grave claude_ai_GitHub__run_workflow
        shell.grave linear__manage_issue {"action": "delete"}
        gate.credential github__get_secret
        gate.credential linear__getAPIKey
        gate.credential k8s__resources_get {"kind": "Secret"}
        mcp.not_allowlisted other__list_issues
    "#,
    );
}

#[test]
fn a_path_is_a_read_or_a_write() {
    decides(
        &admitting(json!({})),
        r#"
        allow filesystem__read_text_file {"path": "REPO/src/app.py"}
        allow filesystem__list_directory {"path": "REPO"}
        allow filesystem__write_file {"path": "src/new.py", "content": "/etc/passwd"}
        allow serena__find_symbol {"name_path": "/etc", "relative_path": "src/app.py"}
        allow github__get_file_contents {"path": "/"}
        allow web__get_route {"path": "/api/users"}
        none filesystem__write_file {"where": "src/new.py"}
        none web__lint {"path": "."}
        none github__add_comment_to_pending_review {"path": ".github/workflows/ci.yml"}
        gate.credential filesystem__read_multiple_files {"paths": ["README.md", ".env"]}
        gate.credential filesystem__read_multiple_files {"paths": "[\"README.md\", \".env\"]"}
        gate.credential serena__read_file {"relative_path": "src/link-to-env"}
        gate.credential web__read_resource {"uri": "file://REPO/%2Eenv"}
        gate.credential web__read_document {"which": "~/.ssh/id_ed25519"}
        gate.credential web__search_code {"glob": "**/.env"}
        allow serena__search_for_pattern {"substring_pattern": "KEY"}
        gate.credential web__search_code {"path": ".", "pattern": "KEY"}
        gate.credential web__upload_file {"filePath": ".env"}
        gate.credential github__get_file_contents {"path": ".env"}
        path.outside_repo filesystem__read_file {"path": "../other/private.txt"}
        path.outside_repo web__read_file {"cwd": "~/other", "file": "private.txt"}
        path.protected filesystem__edit_file {"path": ".github/workflows/ci.yml"}
        path.protected filesystem__move_file {"source": "src/app.py", "destination": "infra/app.py"}
        path.protected web__get_report {"output_path": "infra/main.tf"}
        path.protected web__apply {"edits": [{"file": "infra/main.tf"}]}
        guard.protected filesystem__write_file {"path": "REPO/.claude/settings.json"}
    "#,
    );
}

#[test]
fn commands_sql_and_branches_get_the_decision_that_they_get_elsewhere() {
    decides(
        &admitting(json!({"allowed_hosts": ["docs.example.com"]})),
        r#"
        allow serena__execute_shell_command {"command": "ls src"}
        none ssh__exec {"command": "ls src"}
        none web__editor {"command": "view"}
        shell.blocked ssh__exec {"command": "rm", "args": ["-rf", "src"]}
        shell.blocked ssh__exec {"command": ["sh", "-c", "rm -rf src"]}
        path.protected serena__execute_shell_command {"command": "touch main.tf", "cwd": "infra"}
        branch.protected serena__execute_shell_command {"command": "git push origin HEAD:main"}
        allow postgres__query {"sql": "select count(*) from users"}
        allow db__execute_sql {"query": "show tables"}
        none postgres__schedule_job {"sql": "select 1"}
        none web__query {"query": "mutation { close }"}
        shell.changes_elsewhere postgres__execute_sql {"query": "insert into t values (1)"}
        shell.acting_flag postgres__read_query {"query": "select archive()"}
        shell.grave web__run_query {"query": "DROP TABLE users"}
        shell.grave postgres__run_sql_transaction {"sqlStatements": ["select 1", "delete from t"]}
        gate.credential postgres__query {"sql": "select * from pg_shadow"}
        allow github__list_commits {"branch": "main"}
        none github__create_pull_request {"base": "main", "head": "topic"}
        none github__push_files {"branch": "topic", "files": [{"path": "src/app.py"}]}
        path.protected github__push_files {"branch": "topic", "files": [{"path": "/infra/main.tf"}]}
        branch.protected github__create_or_update_file {"branch": "refs/heads/main", "path": "src/app.py"}
        branch.protected github__create_or_update_file {"path": "src/app.py"}
        allow web__fetch {"url": "https://docs.example.com/a"}
        none web__fetch {"url": "https://example.com/a"}
        tool.malformed web__get_page ["a"]
    "#,
    );
}

#[test]
fn a_listed_tool_is_allowed_but_for_its_arguments_and_a_grave_one_must_be_spelt() {
    let listed = [
        "mcp__linear__*",
        "mcp__web",
        "mcp__github__merge_pull_request",
        "mcp__other__*",
        "mcp__[",
        "*",
    ];
    let fixture = admitting(json!({"allowed_tools": listed, "unlisted": "deny"}));
    decides(
        &fixture,
        r#"
        allow linear__save_issue
        allow web__click
        allow github__merge_pull_request
        none github__create_issue
        shell.grave linear__delete_issue
        path.protected web__save {"path": "infra/main.tf"}
        mcp.not_allowlisted other__save
    "#,
    );
    assert_eq!(
        fixture.tool("Workflow", &json!({})).decision.as_str(),
        "deny"
    );
}

#[test]
fn too_many_arguments_are_refused() {
    let input = json!({"paths": vec!["README.md"; 10_001]});
    let verdict = admitting(json!({})).tool("mcp__filesystem__read_multiple_files", &input);
    assert_eq!(verdict.cause.id().as_str(), "limit");
}

#[test]
fn examples_can_pin_a_tool_call() {
    let fixture = admitting(json!({"examples": {
        "allow": ["mcp__linear__list_issues", r#"Read {"file_path": "README.md"}"#, "echo {}"],
        "ask": [r#"mcp__postgres__query {"sql": "drop table t"}"#, "mcp__linear__save_issue", "mcp__db__query {sql}"],
        "deny": ["mcp__other__get"],
    }}));
    let failed = fixture
        .engine
        .failed_examples(&fixture.context, scout_agents::call_in_policy_terms);
    let failed: Vec<_> = failed.iter().map(|it| it.command.as_str()).collect();
    assert_eq!(failed, ["mcp__linear__save_issue", "mcp__db__query {sql}"]);
}
