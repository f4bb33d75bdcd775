//! `export`.

use scout_testkit::Sandbox;
use serde_json::json;

#[test]
fn the_policys_text_stays_text_in_markdown() {
    let sandbox = Sandbox::new();
    sandbox.write_policy(
        &json!({"required_checks": ["make `a`\n# b"], "protected_file_globs": ["**/*.pem"]}),
    );
    for (format, file, line) in [
        ("claude", "CLAUDE.policy.md", "- `**/*.pem`\n"),
        ("agents-md", "AGENTS.policy.md", "- `**/*.pem`\n"),
        (
            "pr-checklist",
            "PR-CHECKLIST.md",
            "- [ ] `` make `a`\\n# b `` passes\n",
        ),
    ] {
        sandbox
            .scout(&["agent", "export", format, "--target", "new"])
            .ok();
        assert!(
            sandbox.read(format!("new/{file}")).contains(line),
            "{format}"
        );
    }
}

#[test]
fn codeowners_lines_join_the_file_that_github_reads_and_replace_earlier_ones() {
    let sandbox = Sandbox::new();
    sandbox.write("CODEOWNERS", "* @acme/all");
    sandbox
        .scout(&["export", "codeowners"])
        .exits(2)
        .says("--owner");
    for glob in ["old.txt", "new.txt"] {
        sandbox.write_policy(&json!({"protected_file_globs": [glob]}));
        sandbox
            .scout(&["export", "codeowners", "--owner", "@acme/platform"])
            .ok();
    }
    let owners = sandbox.read("CODEOWNERS");
    assert!(
        owners.starts_with("* @acme/all\n") && owners.contains("\nnew.txt @acme/platform\n"),
        "{owners}"
    );
    assert!(!owners.contains("old.txt") && !sandbox.path(".github").exists());
}
