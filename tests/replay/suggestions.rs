use crate::{replay, rows, shares, with_history};

/// Also shows that applying them saves what was promised.
#[track_caller]
fn suggested(calls: &[&str]) -> Vec<String> {
    let sandbox = with_history(calls);
    let before = replay(&sandbox, &[]);
    sandbox.scout(&["replay", "--apply", "--yes"]).ok();
    assert_eq!(
        before["prompts_saved"],
        shares(&replay(&sandbox, &[]))[0] - shares(&before)[0]
    );
    rows(&before["suggestions"], &["saves", "key", "value"])
}

#[test]
fn a_command_is_listed_with_its_subcommand() {
    assert_eq!(
        suggested(&[
            "frob check a",
            "frob check b | head",
            "frob check && frob lint",
            "cargo clippy --release"
        ]),
        [
            "3 allowed_shell_commands frob check",
            "1 allowed_shell_commands cargo clippy",
            "1 allowed_shell_commands frob lint"
        ]
    );
}

#[test]
fn a_prefix_before_allowed_commands_is_a_wrapper() {
    assert_eq!(
        suggested(&[
            "rtk git status",
            "rtk cargo test",
            "rtk ls",
            "rtk git push",
            "rtk rm -rf src"
        ]),
        ["3 command_wrappers rtk"]
    );
}

#[test]
fn a_glob_is_no_wider_than_the_paths_that_asked() {
    let calls = [
        "Write docs/a.md",
        "Write docs/b.md",
        "echo x > docs/c.md",
        "Write docs/a.md",
        "Read ~/lib/vendor/a/x.h",
        "Read ~/lib/vendor/b/y.c",
        "cat ~/lib/vendor/z",
        "Write NOTES.md",
        "Write NOTES.md",
        "Write web/[id].tsx",
    ];
    assert_eq!(
        suggested(&calls),
        [
            "4 allowed_file_globs docs/*.md",
            "3 readable_globs ~/lib/vendor/**",
            "2 allowed_file_globs /NOTES.md",
            "1 allowed_file_globs web/[[]id[]].tsx"
        ]
    );
}

#[test]
fn nothing_dangerous_is_suggested_however_often_it_asked() {
    let calls = [
        "bash",
        "python3 -c 'import app'",
        "python3 script.py",
        "node",
        "npx cowsay",
        "uvx cowsay",
        "python3 -m http.server",
        "uv run script.py",
        "xargs frob",
        "sudo git status",
        "docker run image",
        "git push origin main",
        "gh pr merge 1",
        "npm publish",
        "curl https://example.com",
        "ssh host ls",
        "git reset --hard",
        "git clean -fd",
        "kill 1",
        "terraform destroy",
        "make deploy",
        "npm run db:drop",
        "mytool purge",
        "mytool --version",
        "other --delete",
        "frob check > infra/a",
        "Write infra/a",
        "Write .claude/settings.json",
        "Write .husky/pre-commit",
        "Write config/server.pem",
        "Write ~/elsewhere/a",
        "Read .env",
        "Read ~/.ssh/id_rsa",
        "Read ~/.config/gh/hosts.yml",
        "Read /etc/passwd",
        "grep -r x ~",
        "grep -r x /",
    ];
    assert_eq!(suggested(&calls.repeat(3)), [""; 0]);
}

#[test]
fn a_directory_that_is_gone_does_not_widen_a_glob_to_its_parent() {
    let mut rules = suggested(&["ls ~/gone", "cat ~/gone/notes.md"]);
    rules.sort();
    assert_eq!(
        rules,
        [
            "1 readable_globs ~/gone",
            "1 readable_globs ~/gone/notes.md"
        ]
    );
}

#[test]
fn a_runner_is_suggested_only_with_what_it_runs() {
    let calls = [
        "bun run",
        "bun run ./a.ts",
        "sqlite3 app.db 'select 1'",
        "sqlite3",
        "just",
        "lua5.4 -v",
        "mise x",
    ];
    assert_eq!(suggested(&calls), [""; 0]);
    assert_eq!(
        suggested(&["npm run lint", "just check", "just check"]),
        [
            "2 allowed_shell_commands just check",
            "1 allowed_shell_commands npm run lint"
        ]
    );
}
