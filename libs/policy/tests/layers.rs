//! How layers combine into the policy in force, and what the keys that came with them match.
#![cfg(test)]

use std::path::Path;

use scout_policy::{
    Effective, EndOfTurn, Key, Layer, Layers, LoadedPolicy, Mode, PathClass, Unlisted, json_schema,
};

fn in_force(repository: &str, others: &[(Layer, &str)]) -> Effective {
    let mut layers = Layers::default();
    for (layer, json) in others {
        let path = Path::new(layer.name());
        layers.add(*layer, path, json.as_bytes()).unwrap();
    }
    Effective::new(LoadedPolicy::parse(repository.as_bytes()).unwrap(), layers).unwrap()
}

#[test]
fn the_keys_are_those_of_the_schema() {
    let schema = json_schema();
    let mut in_schema: Vec<_> = schema["properties"].as_object().unwrap().keys().collect();
    let mut keys: Vec<_> = Key::ALL.iter().map(|key| key.name()).collect();
    in_schema.sort();
    keys.sort_unstable();
    assert_eq!(in_schema, keys);
}

#[test]
fn restrictions_add_up_and_each_knows_its_place() {
    let policy = in_force(
        r#"{"blocked_tools": ["A"]}"#,
        &[
            (Layer::Personal, r#"{"blocked_tools": ["C"]}"#),
            (Layer::Organisation, "{\"blocked_tools\": [\n\"B\"]}"),
        ],
    );
    for (tool, layer, line) in [
        ("A", Layer::Repository, 1),
        ("B", Layer::Organisation, 2),
        ("C", Layer::Personal, 1),
    ] {
        assert_eq!(policy.blocked_tools().find(tool), Some(tool));
        let source = policy.source_of(Key::BlockedTools, tool).unwrap();
        assert_eq!((source.layer, source.line()), (layer, Some(line)));
    }
    let alone = in_force(r#"{"blocked_tools": ["A"]}"#, &[]);
    assert_eq!(policy.hash(), alone.hash());
}

#[test]
fn a_baseline_limits_only_what_it_sets_and_never_loosens() {
    let loose = r#"{"mode": "observe", "unlisted": "native", "end_of_turn": "off",
        "personal_rules": true, "remember_approvals": true, "mcp_server_allowlist": ["a", "b"]}"#;
    let strict = r#"{"mode": "enforce", "unlisted": "deny", "end_of_turn": "block",
        "personal_rules": false, "remember_approvals": false, "mcp_server_allowlist": ["b", "c"]}"#;
    let unlimited = in_force(loose, &[(Layer::Organisation, "{}")]);
    assert_eq!(unlimited.policy(), unlimited.repository().policy());

    for (repository, baseline) in [(loose, strict), (strict, loose)] {
        let limited = in_force(repository, &[(Layer::Organisation, baseline)]);
        let policy = limited.policy();
        assert_eq!(policy.mode, Mode::Enforce);
        assert_eq!(policy.unlisted, Unlisted::Deny);
        assert_eq!(policy.end_of_turn, EndOfTurn::Block);
        assert!(!policy.personal_rules && !policy.remember_approvals);
        assert_eq!(policy.mcp_server_allowlist, ["b"]);
    }
}

#[test]
fn personal_allowances_count_only_where_the_layers_above_let_them() {
    let personal = (Layer::Personal, r#"{"mcp_server_allowlist": ["a", "b"]}"#);
    let open = r#"{"personal_rules": true}"#;
    let servers = |repository, baseline| {
        let policy = in_force(repository, &[personal, (Layer::Organisation, baseline)]);
        assert!(policy.policy().mcp_server_allowlist.is_empty());
        let allowing = policy.with_personal_allowances()?;
        Some(allowing.policy().mcp_server_allowlist.join(" "))
    };
    assert_eq!(servers(open, "{}").unwrap(), "a b");
    let only_b = r#"{"mcp_server_allowlist": ["b"]}"#;
    assert_eq!(servers(open, only_b).unwrap(), "b");
    assert_eq!(servers(open, r#"{"personal_rules": false}"#), None);
    assert_eq!(servers("{}", open), None);
}

#[test]
fn a_task_only_narrows() {
    let task = r#"{"allowed_file_globs": ["src/billing/", "docs/"]}"#;
    let policy = in_force(
        r#"{"allowed_file_globs": ["src/"]}"#,
        &[(Layer::Task, task)],
    );
    let scope = policy.scope();
    assert_eq!(scope.classify("src/billing/a"), PathClass::Allowed("src/"));
    assert_eq!(scope.classify("src/a"), PathClass::OutOfScope);
    assert_eq!(scope.classify("docs/a"), PathClass::OutOfScope);
    assert!(scope.is_outside_task("src/a") && !scope.is_outside_task("docs/a"));
}

#[test]
fn a_layer_may_not_set_a_key_that_is_not_its_own() {
    for (layer, key) in [
        (Layer::Organisation, "allowed_shell_commands"),
        (Layer::Organisation, "disposable_globs"),
        (Layer::Personal, "allowed_file_globs"),
        (Layer::Personal, "command_wrappers"),
        (Layer::Task, "allowed_tools"),
    ] {
        let json = format!(r#"{{"{key}": []}}"#);
        let error = LoadedPolicy::parse_as(layer, json.as_bytes()).unwrap_err();
        assert!(error.to_string().contains(&format!("may not set `{key}`")));
    }
}

#[test]
fn hosts_match_whole_names() {
    let json = r#"{"allowed_hosts": ["Docs.rs", "*.example.com", "localhost:3000", "::1"]}"#;
    let policy = in_force(json, &[]);
    for (host, port, is_allowed) in [
        ("docs.RS.", 443, true),
        ("a.docs.rs", 443, false),
        ("a.b.example.com", 443, true),
        ("example.com", 443, false),
        ("badexample.com", 443, false),
        ("evil.org/.example.com", 443, false),
        ("localhost", 3000, true),
        ("localhost", 3001, false),
        ("[0::1]", 80, true),
    ] {
        let found = policy.allowed_hosts().find(host, Some(port));
        assert_eq!(found.is_some(), is_allowed, "{host}");
    }
}

#[test]
fn branches_and_disposable_trees_match() {
    let json = r#"{"protected_branches": ["refs/heads/main", "release/*"],
        "disposable_globs": ["node_modules", "dist/**", "$TMPDIR/**"]}"#;
    let policy = in_force(json, &[]);
    let is_protected = |branch: &str| policy.protected_branches().find(branch).is_some();
    assert!(is_protected("main") && is_protected("release/1/fix") && !is_protected("my/main"));

    let disposable = policy.disposable();
    let in_repository = |path: &str| disposable.in_repository(Path::new(path)).is_some();
    assert!(in_repository("a/node_modules/b") && in_repository("dist"));
    assert!(!in_repository("a/dist") && !in_repository(""));
    assert!(disposable.in_temp(Path::new("a")).is_some());
    assert!(disposable.in_temp(Path::new("")).is_none());
}

#[test]
fn a_bad_value_names_its_cause() {
    for (json, cause) in [
        (r#"{"allowed_hosts": ["https://docs.rs"]}"#, "no scheme"),
        (r#"{"allowed_hosts": ["*"]}"#, "bad host"),
        (r#"{"disposable_globs": ["~/x"]}"#, "$TMPDIR/"),
        (r#"{"protected_branches": ["main, dev"]}"#, "no branch"),
        (r#"{"ask_tools": ["a["]}"#, "bad glob"),
        (r#"{"ask_shell_commands": [""]}"#, "empty item"),
        (r#"{"agents": ["claud"]}"#, "did you mean `claude`"),
        (r#"{"agents": []}"#, "is empty"),
        (r#"{"install_hint": "a\nb"}"#, "one short line"),
    ] {
        let error = LoadedPolicy::parse(json.as_bytes()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
