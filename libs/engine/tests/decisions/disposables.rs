//! `disposable_globs`, in a real repository.

use crate::fixture::{Fixture, write};
use serde_json::json;
use std::os::unix::fs::symlink;

fn with_build_output(init_options: &str) -> Fixture {
    let fixture = Fixture::with(json!({
        "blocked_shell_commands": ["rm -rf", "rm -r cache"],
        "disposable_globs": ["**/node_modules/**", "/dist/**", "/cache/**", "/docs/**", "$TMPDIR/**"],
    }))
    .committed(init_options);
    for file in ["dist/app.js", "dist/maps/app.map", "cache/a"] {
        write(&fixture.repo.join(file), "");
    }
    fixture
}

#[test]
fn only_what_is_disposable_passes_a_blocked_rm() {
    let fixture = with_build_output("");
    symlink("../src", fixture.repo.join("dist/link")).unwrap();
    fixture.decides(
        r#"
        allow:path.disposable rm -rf dist node_modules
        allow rm -fr ./dist/ && pytest
        allow rm -r dist/*
        allow rm dist/app.js src/old.py
        allow cd src && rm -rf ../dist/maps
        allow rm -rf dist/link
        allow T=$(mktemp -d); rm -rf "$T"
        deny:shell.blocked rm -rf dist src
        deny:shell.blocked rm -rf dist/..
        deny:shell.blocked rm -rf dist/link/
        deny:shell.blocked rm -rf dist/link/app.py
        deny:shell.blocked rm -rf dist "$MORE"
        deny:shell.blocked rm -rf docs
        deny:shell.blocked rm -rf cache
        deny:shell.blocked rm -rf /tmp
        deny:shell.blocked rm -rf /tmp/sockets
        deny:shell.blocked rm -rf ..
        deny:shell.blocked rm -rf ../..
        deny:shell.blocked ./rm -rf dist
        deny:shell.blocked ssh host rm -rf dist
        deny:shell.blocked T=$(mktemp -d /tmp/no-such-parent/XXXXXX); rm -rf "$T/home"
        deny:shell.blocked rm -rf dist; cd dist; rm -rf maps
        ask:shell.unknown_value rm -rf dist; touch dist/link/a.py
        ask:shell.unknown_flag rm -rf --no-preserve-root dist
        "#,
    );
}

#[test]
fn anything_protected_or_secret_inside_keeps_a_tree() {
    for file in [
        ".env",
        "maps/server.pem",
        "infra/main.tf",
        "clone/.git/HEAD",
        ".claude/settings.json",
    ] {
        let fixture = with_build_output("");
        write(&fixture.repo.join("dist").join(file), "");
        fixture.decides("deny:shell.blocked rm -rf dist");
    }
}

#[test]
fn a_tracked_file_is_found_in_every_form_of_the_index() {
    for (init_options, conversion) in [
        ("", "update-index --index-version 2"),
        ("", "add --intent-to-add Makefile"),
        ("", "update-index --index-version 4"),
        ("", "update-index --split-index"),
        ("--object-format=sha256", "status"),
    ] {
        let fixture = with_build_output(init_options);
        fixture.git("add dist/maps/app.map");
        fixture.git(conversion);
        fixture.decides(
            "deny:shell.blocked rm -rf dist
            deny:shell.blocked rm -rf dist/MAPS
            allow rm -rf dist/app.js dist/map node_modules",
        );
        write(&fixture.repo.join(".git/index"), "DIRC");
        fixture.decides("deny:shell.blocked rm -rf node_modules");
    }
}

#[test]
fn what_published_packages_hold_is_not_the_users() {
    let fixture = with_build_output("");
    let modules = fixture.repo.join("node_modules");
    for package in ["tls", "@scope/credentials", ".pnpm/a@1.0.0/node_modules/a"] {
        for file in [
            "package.json",
            ".env",
            "test/key.pem",
            ".github/workflows/ci.yml",
            ".claude/settings.json",
        ] {
            write(&modules.join(package).join(file), "");
        }
    }
    fixture.decides("allow rm -rf node_modules");
    write(&modules.join("tls/.git/HEAD"), "");
    fixture.decides("deny:shell.blocked rm -rf node_modules");
}

#[test]
fn a_baselines_block_has_no_exception() {
    with_build_output("")
        .under_baseline(&json!({ "blocked_shell_commands": ["rm -rf"] }))
        .decides("deny:shell.blocked rm -rf dist");
}
