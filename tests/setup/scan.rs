//! `scan`.

use std::os::unix::fs::symlink;

use serde_json::json;

use crate::{keys, repo_with};

#[test]
fn surfaces_are_told_by_name_and_the_riskiest_come_first() {
    let sandbox = repo_with(&[
        ".gitignore=ignored/",
        "ignored/key.pem",
        ".env=TOKEN",
        ".env.example",
        "src/secrets.py",
        ".github/workflows/ci.yml",
        "infra/main.tf",
        "app/migrations/1.sql",
        ".mcp.json",
        "CLAUDE.md",
        "pyproject.toml=[tool.ruff]",
        "Makefile=test:",
    ]);
    let scan = sandbox.scout(&["agent", "scan", "--json"]).ok().json();
    assert_eq!(
        keys(&scan),
        [
            "repo",
            "surfaces",
            "detected_checks",
            "counts",
            "static_only"
        ]
    );
    assert_eq!(
        keys(&scan["surfaces"][0]),
        [
            "path",
            "kind",
            "risk",
            "reason",
            "policy_implication",
            "suggested_checks"
        ]
    );
    let found: Vec<_> = scan["surfaces"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["kind"], it["path"]]))
        .collect();
    let expected = json!([
        ["secret-likely", ".env"],
        ["ci", ".github/workflows"],
        ["deploy-config", "infra"],
        ["protected-path", "app/migrations"],
        ["mcp-config", ".mcp.json"],
        ["agent-config", "CLAUDE.md"],
        ["build-manifest", "Makefile"],
        ["build-manifest", "pyproject.toml"],
    ]);
    assert_eq!(json!(found), expected);
    assert_eq!(
        scan["detected_checks"],
        json!(["pytest", "ruff check .", "make test"])
    );
    assert_eq!(scan["counts"], json!({"high": 4, "medium": 1, "info": 3}));
    sandbox.scout(&["scan", "--strict"]).exits(1);
}

#[test]
fn a_manifest_that_links_to_a_secret_is_not_read() {
    let sandbox = repo_with(&["../.env=test:"]);
    symlink("../.env", sandbox.path("Makefile")).unwrap();
    assert_eq!(
        sandbox.scout(&["scan", "--strict", "--json"]).ok().json()["detected_checks"],
        json!([])
    );
}

#[test]
fn a_missing_directory_is_an_error() {
    repo_with(&[])
        .scout(&["scan", "--repo", "nowhere"])
        .exits(1)
        .says("`nowhere`");
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    repo_with(&["a\x1b[2J\n.pem"])
        .scout(&["scan"])
        .ok()
        .says(r"a\x1b[2J\n.pem");
}
