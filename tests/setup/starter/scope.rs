//! What may be written, and what is protected.

use super::{assert_writes, initialised};

#[test]
fn what_people_add_is_in_scope_and_what_would_run_is_not() {
    let sandbox = initialised(&["src/a.rs"]);
    let ordinary = [
        "docs/a.md",
        "tests/a.rs",
        "scripts/a.sh",
        "examples/a.rs",
        "LICENSE",
        "tsconfig.json",
        "logo.png",
        ".gitignore",
        ".golangci.yaml",
        ".env.example",
        ".env.template",
        "src/.env.production.example",
    ];
    assert_writes(&sandbox, "allow", &ordinary);
    let protected = [
        ".env",
        "src/.env.local",
        "src/.env.eu",
        "src/.env.stage",
        "secrets.yaml",
        "src/.env.production",
        "config/credentials.yml.enc",
        "vercel.json",
        "compose.yaml",
        "lefthook.yml",
        "src/main.tf",
    ];
    assert_writes(&sandbox, "path.protected", &protected);
    assert_writes(
        &sandbox,
        "path.out_of_scope",
        &[".travis.yml", ".pnpmfile.cjs", ".gitmodules", "new/a.md"],
    );
}

#[test]
fn a_hidden_directory_is_in_scope_only_if_it_controls_nothing() {
    let sandbox = initialised(&[
        ".planning/config.json",
        ".changeset/a.md",
        ".notes/2026/settings-page.md",
        ".github/workflows/ci.yml",
        ".helper/rules/a.md",
        ".tool/README.md",
        ".tool/settings.json",
        ".runner/README.md",
        ".runner/start.sh",
    ]);
    let inert = [
        ".planning/phase/1.md",
        ".changeset/b.md",
        ".notes/b.md",
        ".github/ISSUE_TEMPLATE/bug.yml",
    ];
    assert_writes(&sandbox, "allow", &inert);
    let controlling = [
        ".notes/run.sh",
        ".helper/rules/a.md",
        ".tool/settings.json",
        ".runner/start.sh",
        ".github/dependabot.yml",
    ];
    assert_writes(&sandbox, "path.out_of_scope", &controlling);
}

#[test]
fn vendor_is_in_scope_only_as_a_part_of_the_workspace() {
    let own = initialised(&[
        "pnpm-workspace.yaml=packages:\n  - 'vendor/*'\n",
        "vendor/db/a.ts",
    ]);
    assert_writes(&own, "allow", &["vendor/db/b.ts"]);
    let copied = initialised(&[
        "pnpm-workspace.yaml=packages:\n  - '!vendor/*'\n",
        "vendor/db/a.ts",
    ]);
    assert_writes(&copied, "path.out_of_scope", &["vendor/db/b.ts"]);
}

#[test]
fn terraform_is_source_in_a_module_and_deployment_in_an_application() {
    let module = initialised(&["main.tf", "modules/net/main.tf", "test/go.mod"]);
    assert_writes(
        &module,
        "allow",
        &["main.tf", "outputs.tf", "modules/net/main.tf"],
    );
    assert_writes(
        &module,
        "path.protected",
        &["backend.tf", "modules/net/prod.tfvars"],
    );
    let application = initialised(&["go.mod", "main.tf", "cloud/main.tf"]);
    assert_writes(
        &application,
        "path.protected",
        &["main.tf", "cloud/main.tf"],
    );
}

#[test]
fn the_scripts_that_the_agents_hooks_run_are_protected() {
    let settings = r#".claude/settings.json={"statusLine": {"type": "command", "command": "node scripts/status.js"},
        "hooks": {"Stop": [{"hooks": [
            {"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/scripts/stop.sh docs/log.md"},
            {"type": "command", "command": "case $f in */scripts/other.sh) echo scripts/other.sh changed;; esac"},
            {"type": "command", "command": "cd x; python3 \"${CLAUDE_PROJECT_DIR}/my tools/check.py\""}]}]}}"#;
    let scripts = ["scripts/status.js", "scripts/stop.sh", "my tools/check.py"];
    let sandbox =
        initialised(&[&[settings, "docs/log.md", "scripts/other.sh"][..], &scripts].concat());
    assert_writes(&sandbox, "path.protected", &scripts);
    assert_writes(&sandbox, "allow", &["scripts/other.sh", "docs/log.md"]);
}
