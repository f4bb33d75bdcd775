//! The organisation's baseline.

use std::fs;
use std::path::PathBuf;

use scout_testkit::{Ran, Sandbox, run};
use serde_json::{Value, json};

use super::{diagnosis, last_ruling};
use crate::{bash_event, guarded, merged, policy_with};

const VARIABLE: &str = "FRONTIER_SCOUT_BASELINE";

/// A sandbox whose programs are told of a baseline.
struct Fleet {
    sandbox: Sandbox,
    file: PathBuf,
}

fn baseline() -> Value {
    json!({
        "blocked_shell_commands": ["git commit"],
        "protected_file_globs": ["src/billing/**"],
        "protected_branches": ["main"],
        "mcp_server_allowlist": ["github"],
    })
}

impl Fleet {
    fn new(sandbox: Sandbox, fields: &Value) -> Self {
        let file = sandbox.home.join("baseline.json");
        sandbox.write(&file, merged(baseline(), fields).to_string());
        Self { sandbox, file }
    }

    fn hook(&self, event: &Value) -> Ran {
        let mut shim = self.sandbox.command("frontier-scout-hook");
        run(shim.env(VARIABLE, &self.file), event.to_string()).ok()
    }

    fn bash(&self, command: &str) -> Ran {
        self.hook(&bash_event(&self.sandbox, command))
    }

    fn tool(&self, name: &str) -> Ran {
        self.hook(&self.sandbox.pre_tool_use(name, &json!({})))
    }

    fn scout(&self, arguments: &[&str]) -> Ran {
        let mut scout = self.sandbox.command("frontier-scout");
        run(scout.env(VARIABLE, &self.file).args(arguments), "")
    }
}

#[test]
fn it_tightens_the_repositorys_policy_and_is_named_for_it() {
    let policy = json!({"mcp_server_allowlist": ["github", "linear"], "personal_rules": true});
    let fleet = Fleet::new(Sandbox::guarded(&policy_with(&policy)), &json!({}));
    fleet
        .scout(&["allow", "--mcp", "jira"])
        .ok()
        .says("stays denied");
    let ruling = |_: Ran| last_ruling(&fleet.sandbox);
    for (command, expected) in [
        ("git commit -m a", "deny shell.blocked organisation"),
        ("touch src/billing/a", "ask path.protected organisation"),
        ("make test", "allow shell.listed repository"),
        ("touch ~/baseline.json", "ask guard.protected"),
    ] {
        assert_eq!(ruling(fleet.bash(command)), expected);
    }
    for barred in ["mcp__linear__a", "mcp__jira__a"] {
        assert_eq!(
            ruling(fleet.tool(barred)),
            "deny mcp.not_allowlisted organisation"
        );
    }
    assert_eq!(
        ruling(fleet.tool("mcp__github__get_a")),
        "allow tool.listed repository"
    );
    // The same daemon serves a session that was not told of the baseline.
    assert_eq!(fleet.sandbox.bash("git commit -m a").decision(), "allow");

    fleet
        .scout(&["explain", "git commit"])
        .exits(4)
        .says("(organisation: ");
    let rules = fleet.scout(&["policy", "explain", "--json"]).ok().json()["rules"].clone();
    let layer_of = |value: &str| {
        let rules = rules.as_array().unwrap().iter();
        let mut blocked = rules.filter(|rule| rule["key"] == "blocked_shell_commands");
        blocked.find(|rule| rule["value"] == value).unwrap()["layer"].clone()
    };
    assert_eq!(layer_of("git commit"), "organisation");
    assert_eq!(layer_of("rm -rf"), "repository");
    assert!(diagnosis(&fleet.scout(&["doctor", "--json"]), "baseline").starts_with("pass"));
    fleet.scout(&["compile", "--check"]).ok();
}

#[test]
#[cfg(unix)] // Needs git.
fn it_guards_a_repository_with_no_policy_and_writes_nothing_there() {
    let fleet = Fleet::new(
        Sandbox::new(),
        &json!({"unlisted": "deny", "end_of_turn": "block"}),
    );
    let sandbox = &fleet.sandbox;
    sandbox.commit("Start");
    fleet
        .hook(&sandbox.event("SessionStart", &json!({})))
        .says("baseline");
    fleet.hook(&sandbox.event("UserPromptSubmit", &json!({"prompt": "go"})));
    for (command, decision) in [
        ("ls", "none"),
        ("frob --all", "none"),
        ("touch a; cat /etc/shadow ~/b; git remote add a b", "none"),
        ("python3 -c 'import os'", "none"),
        ("touch src/billing/a", "ask"),
        ("touch .claude/settings.json", "ask"),
        ("git $(frob)", "ask"),
        ("git push origin topic", "none"),
        ("git push origin main", "ask"),
        ("git push --mirror origin", "ask"),
        ("sh -c 'git commit'", "deny"),
    ] {
        assert_eq!(fleet.bash(command).decision(), decision, "{command}");
    }
    assert_eq!(fleet.tool("mcp__github__a").decision(), "none");
    assert_eq!(fleet.tool("mcp__linear__a").decision(), "deny");
    assert_eq!(sandbox.git(&["status", "--porcelain", "--ignored"]), "");
    assert!(!sandbox.path(".git/frontier-scout").exists());

    let listed = fleet.scout(&["receipts", "list", "--json"]).ok().json();
    let newest = &listed.as_array().unwrap()[0];
    assert_eq!(
        super::ruling_in(newest),
        "deny mcp.not_allowlisted organisation"
    );
    fleet.scout(&["explain", "git commit"]).exits(4);
    assert!(diagnosis(&fleet.scout(&["doctor", "--json"]), "policy").starts_with("pass"));

    sandbox.write("src/billing/a", "");
    sandbox.write("free", "");
    let stopped = fleet.hook(&sandbox.event("Stop", &json!({})));
    assert!(
        !stopped
            .says("src/billing/a (protected)")
            .stdout
            .contains("free")
    );
    // With the baseline withdrawn, no policy has gone missing.
    assert_eq!(sandbox.bash("git commit").decision(), "none");
}

#[test]
fn one_that_is_named_but_broken_denies_and_says_why() {
    for sandbox in [guarded(), Sandbox::new()] {
        let mut fleet = Fleet::new(sandbox, &json!({"allowed_shell_commands": ["frob"]}));
        let refusal = fleet.bash("ls").says("baseline.json");
        assert_eq!(
            refusal
                .says("may not set `allowed_shell_commands`")
                .decision(),
            "deny"
        );
        fleet
            .scout(&["explain", "ls"])
            .exits(1)
            .says("only tightens");
        assert!(diagnosis(&fleet.scout(&["doctor", "--json"]), "baseline").starts_with("fail"));

        fs::write(&fleet.file, "{}").unwrap();
        assert_ne!(fleet.bash("ls").decision(), "deny");
        fs::remove_file(&fleet.file).unwrap();
        assert_eq!(fleet.bash("ls").says(VARIABLE).decision(), "deny");
        fleet.file = "baseline.json".into();
        assert_eq!(fleet.bash("ls").says("absolute path").decision(), "deny");
    }
}

#[test]
fn a_trial_does_not_suspend_it_and_it_cannot_start_one() {
    let observing = || Sandbox::guarded(&policy_with(&json!({"mode": "observe"})));
    let decisions = |fleet: Fleet| ["git commit", "rm -rf a"].map(|it| fleet.bash(it).decision());
    let (enforce, observe) = (json!({"mode": "enforce"}), json!({"mode": "observe"}));
    assert_eq!(
        decisions(Fleet::new(observing(), &json!({}))),
        ["deny", "none"]
    );
    assert_eq!(
        decisions(Fleet::new(observing(), &enforce)),
        ["deny", "deny"]
    );
    assert_eq!(
        decisions(Fleet::new(observing(), &observe)),
        ["none", "none"]
    );
    assert_eq!(decisions(Fleet::new(guarded(), &observe)), ["deny", "deny"]);
    assert_eq!(
        decisions(Fleet::new(Sandbox::new(), &observe)),
        ["none", "none"]
    );
}

#[test]
#[cfg(unix)] // Needs git.
fn it_applies_beside_the_policy_that_a_session_keeps() {
    let sandbox = Sandbox::new();
    sandbox.commit("Before the guard");
    sandbox.git(&["branch", "old"]);
    sandbox.write_policy(&crate::policy());
    sandbox.scout(&["compile"]).ok();
    sandbox.commit("Guard");
    let fleet = Fleet::new(sandbox, &json!({}));

    let switch = bash_event(&fleet.sandbox, "git switch old");
    fleet.hook(&switch);
    fleet.sandbox.git(&["switch", "-q", "old"]);
    fleet.hook(&crate::finished(&switch, &json!({})));
    let decisions = ["git commit", "rm -rf a", "make test"].map(|it| fleet.bash(it).decision());
    assert_eq!(decisions, ["deny", "deny", "allow"]);
}

/// The machine's own `/etc` is never touched: the file lies on a mount that only this test sees.
#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs a mount namespace"]
fn the_machines_baseline_applies_whatever_the_variable_names() {
    let fleet = Fleet::new(Sandbox::new(), &json!({}));
    let sandbox = &fleet.sandbox;
    let in_namespace = |script: &str, input: String| {
        let mut unshare = sandbox.command("unshare");
        run(unshare.args(["-rm", "sh", "-ec", script]), input)
    };
    in_namespace("mount -t tmpfs none /etc", String::new()).ok();
    sandbox.write(sandbox.home.join("loose.json"), r#"{"mode": "observe"}"#);
    for variable in ["", "~/loose.json"] {
        let script = format!(
            "mount -t tmpfs none /etc; mkdir /etc/frontier-scout; cp ~/baseline.json /etc/frontier-scout
             {VARIABLE}={variable} frontier-scout-hook; frontier-scout daemon stop >&2"
        );
        let answer = in_namespace(&script, bash_event(sandbox, "git commit").to_string());
        assert_eq!(answer.says("organisation's baseline").decision(), "deny");
    }
}

#[test]
fn a_fleets_settings_come_from_the_baseline_alone() {
    let policy = policy_with(&json!({"mcp_server_allowlist": ["linear"]}));
    let fleet = Fleet::new(Sandbox::guarded(&policy), &json!({}));
    let export = ["export", "managed", "--target", "../fleet"];
    fleet
        .sandbox
        .scout(&export)
        .exits(1)
        .says("--baseline FILE");
    fleet
        .scout(&["export", "managed"])
        .exits(1)
        .says("--target DIR");
    fleet.scout(&export).ok();
    let settings = fleet.sandbox.read_json("../fleet/managed-settings.json");
    assert_eq!(
        settings["allowedMcpServers"],
        json!([{"serverName": "github"}])
    );
    assert!(settings["hooks"]["PreToolUse"].is_array());

    fs::write(&fleet.file, "{}").unwrap();
    let named = [&export[..], &["--baseline", "../baseline.json"]].concat();
    fleet.sandbox.scout(&named).ok();
    let settings = fleet.sandbox.read_json("../fleet/managed-settings.json");
    assert_eq!(settings["allowedMcpServers"], Value::Null);
}

#[test]
#[cfg(unix)] // Needs git.
fn a_nested_policy_is_warned_of() {
    let sandbox = guarded();
    sandbox.write("services/a/frontier-scout.policy.json", "{}");
    let ignored = "is ignored: services/a/frontier-scout.policy.json";
    sandbox.scout(&["compile"]).ok().says(ignored);
    let found = diagnosis(&sandbox.scout(&["doctor", "--json"]), "nested-policy");
    assert!(found.starts_with("warn") && found.contains(ignored));
}
