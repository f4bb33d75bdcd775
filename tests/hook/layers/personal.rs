//! Personal rules: what they allow, and what they never do.

use scout_testkit::Sandbox;
use serde_json::json;

use super::{diagnosis, last_ruling, ruling_on, write_ruling};
use crate::{guarded, policy_with};

const CLONE_FILE: &str = ".git/frontier-scout/personal.json";

fn open() -> Sandbox {
    Sandbox::guarded(&policy_with(&json!({
        "personal_rules": true,
        "approval_gates": ["credential", "network"],
        "ask_shell_commands": ["frob deploy"],
        "protected_branches": ["main"],
    })))
}

#[test]
#[cfg(unix)] // Needs git.
fn a_rule_applies_from_the_next_call_and_leaves_no_trace_in_the_repository() {
    let sandbox = open();
    sandbox.commit("Start");
    assert_eq!(ruling_on(&sandbox, "just dev"), "ask unlisted");
    let hash = sandbox.receipts()[0]["policy_hash"].clone();

    sandbox.scout(&["allow", "just dev"]).ok();
    assert_eq!(
        ruling_on(&sandbox, "just dev"),
        "allow shell.listed personal"
    );
    assert_eq!(ruling_on(&sandbox, "just other"), "ask unlisted");
    assert_eq!(sandbox.receipts()[2]["policy_hash"], hash);
    let explained = sandbox.scout(&["explain", "just dev"]).ok();
    explained.says("(personal: .git/frontier-scout/personal.json, line");
    sandbox.scout(&["compile"]).ok();
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");

    sandbox.scout(&["allow", "--list"]).ok().says("just dev");
    sandbox.scout(&["allow", "--remove", "just dev"]).ok();
    assert_eq!(ruling_on(&sandbox, "just dev"), "ask unlisted");
    let again = sandbox.scout(&["allow", "--remove", "just dev"]);
    again.exits(1).says("--everywhere");
}

#[test]
fn a_rule_for_everywhere_counts_only_where_the_policy_lets_it() {
    let sandbox = guarded();
    let added = sandbox.scout(&["allow", "--everywhere", "just dev"]).ok();
    added.says("does not set `\"personal_rules\": true`");
    assert_eq!(ruling_on(&sandbox, "just dev"), "ask unlisted");
    let report = sandbox.scout(&["doctor", "--json"]);
    assert!(diagnosis(&report, "personal-rules").starts_with("warn"));
    assert!(diagnosis(&report, "newer-keys").contains("`remember_approvals`"));

    sandbox.write_policy(&policy_with(&json!({"personal_rules": true})));
    assert_eq!(
        ruling_on(&sandbox, "just dev"),
        "allow shell.listed personal"
    );
    assert!(!sandbox.path(CLONE_FILE).exists());
}

#[test]
fn a_denied_server_names_the_command_that_admits_it() {
    let sandbox = open();
    let call = || sandbox.hook(&sandbox.pre_tool_use("mcp__linear__search", &json!({})));
    call().says("frontier-scout allow --mcp linear");
    assert_eq!(last_ruling(&sandbox), "deny mcp.not_allowlisted repository");
    sandbox.scout(&["allow", "--mcp", "linear"]).ok();
    call().ok();
    assert_eq!(last_ruling(&sandbox), "allow tool.listed personal");
}

#[test]
fn a_host_admits_plain_requests() {
    let sandbox = open();
    let get = "curl -s https://docs.example.com/a";
    assert_eq!(ruling_on(&sandbox, get), "ask unlisted");
    sandbox.scout(&["allow", "--host", "docs.example.com"]).ok();
    assert_eq!(ruling_on(&sandbox, get), "allow host.allowed personal");
    let fetch = json!({"url": "https://docs.example.com/a"});
    sandbox.hook(&sandbox.pre_tool_use("WebFetch", &fetch)).ok();
    assert_eq!(last_ruling(&sandbox), "allow host.allowed personal");
    // The agent's own ask rule would override that allow.
    assert!(!sandbox.read(".claude/settings.json").contains("WebFetch"));
    let post = "curl -d a=1 https://docs.example.com/a";
    assert_eq!(ruling_on(&sandbox, post), "ask unlisted");
}

#[test]
#[cfg(unix)] // Needs git.
fn a_listed_pattern_lifts_nothing_but_being_unlisted() {
    let sandbox = open();
    sandbox.commit("Start");
    sandbox.write(".env", "A=1");
    sandbox.write("infra/a", "");
    for (command, rule) in [
        ("rm -rf src", "shell.blocked"),
        ("frob deploy", "shell.always_ask"),
        ("git push origin main", "branch.protected"),
        ("git push --force origin topic", "shell.grave"),
        ("git push origin +topic", "shell.grave"),
        ("git commit --no-verify", "shell.grave"),
        ("git clean -fdx", "work.discarded"),
        ("touch infra/a", "path.protected"),
        ("touch docs.md", "path.out_of_scope"),
        ("touch policy.lock.json", "guard.protected"),
        ("frob .env", "gate.credential"),
        ("frontier-scout uninstall", "guard.protected"),
    ] {
        let added = sandbox.scout(&["allow", command]).ok();
        added.says("a personal rule does not lift this");
        let ruling = ruling_on(&sandbox, command);
        assert_eq!(ruling.split(' ').nth(1), Some(rule), "{command}");
    }
}

#[test]
fn a_readable_glob_opens_no_secret_and_none_of_the_guards_places() {
    let sandbox = open();
    for file in [
        "notes/a.md",
        "other/deep/.env",
        ".claude/settings.json",
        ".ssh/id_rsa",
    ] {
        sandbox.write(sandbox.home.join(file), "{}");
    }
    assert_eq!(
        ruling_on(&sandbox, "cat ~/notes/a.md"),
        "ask path.outside_repo"
    );
    let mistyped = sandbox.scout(&["allow", "--read", "~/no-such-place"]).ok();
    assert!(mistyped.stderr.contains("does not exist"));
    sandbox.scout(&["allow", "--read", ".."]).ok().says("~/**");
    for (command, ruling) in [
        ("cat ~/notes/a.md", "allow shell.known personal"),
        ("grep -r a ~/notes", "allow shell.known personal"),
        ("touch ~/notes/b.md", "ask path.outside_repo"),
        ("cat ~/.ssh/id_rsa", "ask gate.credential"),
        ("cat ~/.claude/settings.json", "ask path.outside_repo"),
        ("grep -r a ~/other", "ask path.outside_repo"),
        ("grep -r a ~", "ask path.outside_repo"),
    ] {
        assert_eq!(ruling_on(&sandbox, command), ruling, "{command}");
    }
}

#[test]
fn the_agent_cannot_give_itself_a_rule() {
    let sandbox = open();
    for command in [
        "frontier-scout allow 'just dev'",
        "frontier-scout agent allow --everywhere --mcp a",
        "env A=1 sh -c 'frontier-scout allow --once 1'",
        "frontier-scout replay --apply --yes --pers",
    ] {
        assert_eq!(
            ruling_on(&sandbox, command),
            "deny guard.approval",
            "{command}"
        );
    }
    let everywhere = sandbox.home.join(".config/frontier-scout/personal.json");
    for file in [CLONE_FILE, everywhere.to_str().unwrap()] {
        assert_eq!(write_ruling(&sandbox, file), "ask guard.protected");
    }
}

#[test]
fn a_personal_file_tightens_under_any_policy_and_a_broken_one_is_named() {
    let sandbox = guarded();
    sandbox.write(CLONE_FILE, r#"{"blocked_shell_commands": ["make test"]}"#);
    assert_eq!(
        ruling_on(&sandbox, "make test"),
        "deny shell.blocked personal"
    );

    let widening = r#"{"allowed_file_globs": ["**"]}"#;
    sandbox.write(CLONE_FILE, widening);
    let refused = sandbox.bash("ls").says("personal.json");
    assert_eq!(
        refused.says("may not set `allowed_file_globs`").decision(),
        "deny"
    );
    sandbox
        .scout(&["allow", "just dev"])
        .exits(1)
        .says("may not set");
    assert_eq!(sandbox.read(CLONE_FILE), widening);
}

#[test]
fn a_rule_that_could_not_work_is_refused() {
    let sandbox = open();
    for (arguments, cause) in [
        (&["allow"][..], "name a command"),
        (&["allow", "just", "dev"], "allow 'just dev'"),
        (&["allow", "just dev && ls"], "never applies"),
        (&["allow", "--host", "https://docs.rs/a"], "no scheme"),
        (&["allow", "frob --password=hunter2hunter2"], "secret"),
    ] {
        sandbox.scout(arguments).exits(1).says(cause);
    }
    assert!(!sandbox.path(CLONE_FILE).exists());
}

#[test]
#[cfg(unix)] // Needs git.
fn replay_adds_personal_rules_and_leaves_the_policy_alone() {
    let sandbox = open();
    sandbox.commit("Start");
    sandbox.bash("frob check").ok();
    sandbox.file_tool("Write", "docs/a.md").ok();
    let applied = sandbox.scout(&["replay", "--apply", "--personal", "--yes"]);
    applied.ok().says("Left out 1 rule");
    assert_eq!(
        ruling_on(&sandbox, "frob check"),
        "allow shell.listed personal"
    );
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
}
