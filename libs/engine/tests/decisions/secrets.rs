//! Secrets that no word of a call names: in searches, in files' contents, in git's settings, at
//! staging, and in a call's own text.

use crate::fixture::{Fixture, write};
use scout_engine::Cause;
use scout_proto::Decision;
use serde_json::{Value, json};

/// A key is put together here, so that none is committed.
fn key(prefix: &str, length: usize) -> String {
    let mut random = fastrand::Rng::with_seed(7);
    let body = std::iter::repeat_with(|| random.alphanumeric()).take(length);
    prefix.chars().chain(body).collect()
}

/// A real repository whose only secrets are an ignored `.env` and an ignored `local/app.json`.
fn project() -> Fixture {
    let listed = ["git", "gh", "make", "pytest"];
    let fixture = Fixture::with(json!({
        "allowed_shell_commands": listed,
        "allowed_hosts": ["localhost"],
        "readable_globs": ["~/other/**"],
    }));
    let repo = &fixture.repo;
    for gone in ["certs", "config"] {
        std::fs::remove_dir_all(repo.join(gone)).unwrap();
    }
    for gone in [".env.production", "src/link-to-env"] {
        std::fs::remove_file(repo.join(gone)).unwrap();
    }
    write(&repo.join(".gitignore"), ".env\nlocal/\nnode_modules/\n");
    write(
        &repo.join(".env"),
        "\u{feff}API_KEY=k9-Zq41-vv\r\nDB_URL=x|y\r\n",
    );
    write(
        &repo.join("local/app.json"),
        r#"{"port":1,"db":{"password":"Tr0ub4dor-horse9"}}"#,
    );
    write(
        &repo.join("node_modules/a/server.pem"),
        "ONLY_IN_DEPENDENCY\n",
    );
    fixture.committed("")
}

#[track_caller]
fn assert_leaks(fixture: &Fixture, tool: &str, input: &Value, leaks: bool) {
    let verdict = fixture.tool(tool, input);
    assert_eq!(
        verdict.cause == Cause::Secret,
        leaks,
        "{input}: {}",
        verdict.reason
    );
}

#[test]
fn a_search_asks_only_if_it_could_print_from_a_secret_file() {
    project().decides(
        r#"
        ask:gate.credential grep -rn API_KEY .
        ask:gate.credential grep -r API_KEY
        ask:gate.credential grep -ri api_key .
        ask:gate.credential grep -r '' .
        ask:gate.credential grep -rv zzz .
        ask:gate.credential grep -r '^API' .
        ask:gate.credential grep -r 'nothing\|DB_URL' .
        ask:gate.credential grep -r 'x|y' .
        ask:gate.credential grep -rE 'nothing|[[:upper:]]{2}_U(RL|RI)' .
        ask:gate.credential grep -rP 'API(?=_)' .
        ask:gate.credential grep -r '\(v\)\1' .
        ask:gate.credential grep -rF -e nothing -e 'x|y' .
        ask:gate.credential grep -r -f docs/patterns.txt .
        ask:gate.credential grep -r password local
        ask:gate.credential grep -r password --include='*.json' .
        ask:gate.credential grep -r API_KEY --exclude=a --include='*.py' .
        ask:gate.credential cd src && grep -r API_KEY ..
        ask:gate.credential diff -r . /tmp/copy
        ask:gate.credential git diff --no-index docs local
        ask:gate.credential rg -uu API_KEY
        ask:gate.credential rg --no-ignore password
        ask:gate.credential rg password local
        ask:gate.credential rg -g '*' API_KEY
        ask:gate.credential rg -uuS api_key
        allow grep -rn OLD_NAME .
        allow grep -r api_key .
        allow grep -rw KEY .
        allow grep -r 'nothing|DB_URL' .
        allow grep -r 'def main(\|[^a]x\{3\}$' .
        allow grep -rl API_KEY .
        allow grep -rc API_KEY .
        allow grep -r API_KEY src docs .env.example
        allow grep -r API_KEY --include='*.py' .
        allow grep -r API_KEY --exclude='.env' .
        allow grep -r password --exclude-dir=local .
        allow grep -r ONLY_IN_DEPENDENCY .
        allow diff -rq . /tmp/copy
        allow rg API_KEY
        allow rg password
        allow rg -u API_KEY
        allow rg --hidden API_KEY
        allow rg -uu -t py API_KEY
        allow rg -uu -g '!.env' API_KEY
        allow rg -uuS Api_key
        allow git status | rg -uu API_KEY
        allow git grep API_KEY
        "#,
    );
}

#[test]
fn the_reason_names_the_file_and_a_search_that_passes() {
    let fixture = project();
    fixture.git("add -f .env");
    for search in ["grep -r API_KEY .", "rg -uu API_KEY", "git grep API_KEY"] {
        let verdict = fixture.judge(search);
        assert!(verdict.reads.contains(&".env".to_owned()), "{search}");
        let flag = verdict.reason.rsplit('`').nth(1).unwrap();
        let again = fixture.judge(&format!("{search} {flag}"));
        assert_eq!(
            again.decision,
            Decision::Allow,
            "{search} {flag}: {}",
            again.reason
        );
    }
}

#[test]
fn a_search_tool_is_judged_by_what_it_opens_and_prints() {
    let fixture = project();
    write(&fixture.repo.join(".env.production"), "PAY_KEY=1\n");
    let content = |more: Value| {
        let mut input = json!({"output_mode": "content"});
        input
            .as_object_mut()
            .unwrap()
            .extend(more.as_object().unwrap().clone());
        input
    };
    for (input, leaks) in [
        (content(json!({"pattern": "PAY_KEY"})), true),
        (content(json!({"pattern": "pay_key", "-i": true})), true),
        (content(json!({"pattern": "API_KEY", "glob": "*"})), true),
        (
            content(json!({"pattern": "password", "path": "local"})),
            true,
        ),
        (
            content(json!({"pattern": "PAY_KEY", "glob": "*.py,*.production"})),
            true,
        ),
        (
            content(json!({"pattern": "PAY_KEY", "glob": "*.{py,md}"})),
            false,
        ),
        (content(json!({"pattern": "PAY_KEY", "type": "py"})), false),
        (content(json!({"pattern": "API_KEY"})), false),
        (json!({"pattern": "PAY_KEY"}), false),
    ] {
        assert_leaks(&fixture, "Grep", &input, leaks);
    }
}

#[test]
fn secret_files_are_followed_as_they_come_change_and_go() {
    let fixture = project();
    let (search, file) = ("grep -r hunter .", fixture.repo.join("src/deep/er/db.toml"));
    assert_eq!(fixture.judge(search).decision, Decision::Allow);
    write(&file, "name = \"hunter\"\n");
    assert_eq!(fixture.judge(search).decision, Decision::Allow);
    write(&file, "name = \"hunter\"\npassword = \"h7Gq-2pLx\"\n");
    assert_eq!(fixture.judge(search).cause, Cause::Secret);
    std::fs::remove_file(file).unwrap();
    assert_eq!(fixture.judge(search).decision, Decision::Allow);
}

#[test]
fn a_search_reaches_further_than_a_usual_call_walks() {
    let fixture = project();
    for number in 0..6000 {
        write(&fixture.repo.join(format!("local/a/{number}.png")), "");
    }
    let far = fixture.repo.join("local/a/b/.env");
    write(&far, "FAR_KEY=1\n");
    assert!(!scout_secrets::files(&fixture.context).contains(&far));
    fixture.decides("ask:gate.credential grep -r FAR_KEY .");
    assert!(scout_secrets::files(&fixture.context).contains(&far));
}

#[test]
fn a_search_that_follows_symlinks_is_followed() {
    let fixture = project();
    scout_sys::files::symlink("../local", fixture.repo.join("docs/linked")).unwrap();
    fixture.decides(
        "ask:gate.credential grep -R password docs
         allow grep -R nothing docs
         allow grep -r password docs",
    );
}

#[test]
fn a_readable_directory_is_looked_into_too() {
    let fixture = project();
    write(&fixture.home.join("other/app/.env"), "STRIPE_KEY=1\n");
    fixture.decides(
        "ask:gate.credential grep -r KEY ../other
         allow grep -r nothing ../other",
    );
}

#[test]
fn an_untracked_file_is_a_secret_if_it_holds_one() {
    let fixture = project();
    let token = key("ghp_", 36);
    for (name, text, is_secret) in [
        (
            "local/phrase.yml",
            "password: correct-horse-battery\n".into(),
            true,
        ),
        (
            "local/de.yml",
            "newPassword: Passwortänderung\nsecret: my-app-tls-cert\n".into(),
            false,
        ),
        ("src/notes.txt", format!("use {token}\n"), true),
        (
            "local/key.properties",
            "storePassword=Tr0ub4dor-horse9\n".into(),
            true,
        ),
        (
            "local/db.yml",
            "url: postgres://app:s3cr3t@db/app\n".into(),
            true,
        ),
        (
            "local/settings.py",
            "SECRET_KEY = 'h7Gq-2pLx-99'\n".into(),
            true,
        ),
        (
            "local/pom.xml",
            "<password>h7Gq-2pLx-99</password>\n".into(),
            true,
        ),
        (
            "src/settings.py",
            "password = 'h7Gq-2pLx-99'\n".into(),
            false,
        ),
        (
            "local/a.json",
            r#"{"token_ttl": 60, "password": "", "api_key": "your-key-1"}"#.into(),
            false,
        ),
        (
            "local/b.yml",
            "url: postgres://postgres:postgres@db/app\ntoken: ${TOKEN}\n".into(),
            false,
        ),
        (
            "local/lock.json",
            format!(r#"{{"integrity": "{}"}}"#, key("sha512-", 86)),
            false,
        ),
        (
            "local/ids.json",
            format!(r#"{{"key": "{}"}}"#, key("", 32)),
            false,
        ),
        (
            "local/pay.ini",
            format!("api_key = {}", key("sk_test_", 24)),
            false,
        ),
    ] {
        write(&fixture.repo.join(name), &text);
        assert_leaks(&fixture, "Read", &json!({"file_path": name}), is_secret);
        assert_leaks(
            &fixture,
            "Bash",
            &json!({"command": format!("cat {name}")}),
            is_secret,
        );
    }
    fixture.decides("ask:gate.credential gh gist create local/db.yml");
    fixture.git("add src/notes.txt");
    fixture.decides("allow cat src/notes.txt");
}

#[test]
fn what_the_agent_may_not_read_is_a_secret() {
    let mut fixture = project();
    write(&fixture.repo.join("docs/customers.csv"), "Ada\n");
    fixture.decides("allow grep -r Ada .");
    fixture.context.denied_reads = vec![format!("{}/**/*.csv", fixture.repo.display())].into();
    fixture.decides(
        "ask:gate.credential grep -r Ada .
         ask:gate.credential head docs/customers.csv
         allow grep -r Grace .",
    );
}

#[test]
fn gits_settings_ask_where_they_hold_a_login() {
    let fixture = project();
    fixture.git("remote add origin https://github.com/acme/app.git");
    fixture.decides("allow git remote -v && git config --list && cat .git/config");
    let url = format!("https://bot:{}@github.com/acme/app.git", key("ghp_", 36));
    fixture.git(&format!("remote set-url origin {url}"));
    fixture.decides(
        r"ask:gate.credential git remote -v
          ask:gate.credential git remote get-url origin
          ask:gate.credential git remote show -n origin
          ask:gate.credential git config --list
          ask:gate.credential git config --get remote.origin.url
          ask:gate.credential git config --get-regexp '^remote\.'
          ask:gate.credential cat .git/config
          ask:gate.credential grep -r github.com .
          allow git remote
          allow git config user.name
          allow git config --get-regexp '^user\.'",
    );
}

#[test]
fn staging_a_secret_file_asks() {
    let fixture = project();
    fixture.decides("allow git add -A");
    write(&fixture.repo.join("docs/.env.production"), "A=1\n");
    fixture.decides(
        "ask:gate.credential git add -A
         ask:gate.credential git add .
         ask:gate.credential git add docs
         ask:gate.credential git add 'd*'
         ask:gate.credential cd src && git add --all
         allow git add src
         allow git add -u
         allow git add '*.py'
         allow git add . ':!docs/.env.production'
         allow cd src && git add .",
    );
    write(&fixture.repo.join("src/pay.js"), &key("sk_live_", 24));
    fixture.decides("ask:gate.credential git add src");
}

#[test]
fn a_live_key_may_not_be_written_for_git_or_sent() {
    let fixture = project();
    let live = key("sk_live_", 24);
    let writing =
        |path: &str, text: &str| json!({"file_path": path, "content": format!("a\n{text}\n")});
    assert_leaks(&fixture, "Write", &writing("src/pay.js", &live), true);
    assert_leaks(&fixture, "Write", &writing("local/pay.js", &live), false);
    assert_leaks(&fixture, "WebSearch", &json!({"query": live}), true);
    for harmless in [
        key("sk_test_", 24),
        format!("sk_live_{}", "x".repeat(24)),
        format!("ghp_{}", "abcdefghijklmnopqrstuvwxyz0123456789"),
        format!("AKIA{}", "IOSFODNN7EXAMPLE"),
        format!("sha512-Zm{}", key("AIza", 80)),
        "task-runnerConfigurationFactory".to_owned(),
    ] {
        assert_leaks(&fixture, "Write", &writing("src/pay.js", &harmless), false);
    }
    fixture.decides(&format!(
        "ask:gate.credential echo {live} > src/pay.js
         ask:gate.credential cat > src/pay.js <<'E'⏎{live}⏎E
         ask:gate.credential gh pr comment 7 --body 'use {live}'
         ask:gate.credential git commit -m {live}
         allow grep -r {live} src"
    ));
    let reason = fixture.judge(&format!("echo {live} > src/pay.js")).reason;
    assert!(
        reason.contains("sk_live_…") && !reason.contains(&live),
        "{reason}"
    );

    write(&fixture.repo.join("src/app.py"), &live);
    let removal = json!({"file_path": "src/app.py", "old_string": live, "new_string": ""});
    assert_leaks(&fixture, "Edit", &removal, false);
}

#[test]
fn a_mask_may_not_replace_the_real_value() {
    let fixture = project();
    let mask = format!("{}API_KEY]", scout_secrets::MASK_START);
    let input = json!({"file_path": "src/app.py", "content": mask});
    assert_leaks(&fixture, "Write", &input, true);
    fixture.decides(&format!(
        "ask:gate.credential echo '{mask}' > src/app.py
         allow grep -rF '{mask}' src"
    ));
}

#[test]
fn a_listed_program_may_not_print_the_environment() {
    let fixture = Fixture::listing(&["make", "just", "npm", "mise", "gradle", "docker"]);
    for command in [
        "make test -np",
        "just --evaluate",
        "npm run env",
        "mise env",
        "gradle -q properties",
        "docker compose config",
    ] {
        assert!(fixture.judge(command).may_show_secret(), "{command}");
    }
    fixture.decides("allow make -n test; npm run env:check; docker compose config -q");
}

#[test]
fn a_url_may_name_a_secret_file() {
    project().decides(
        "ask:gate.credential curl -s localhost:8000/.env
         ask:gate.credential gh api repos/acme/app/contents/.env.production?ref=main
         allow curl -s localhost:8000/api/credentials
         allow gh api repos/acme/app/contents/README.md",
    );
}

#[test]
fn nothing_is_looked_for_without_the_gate() {
    let fixture = Fixture::with(json!({"approval_gates": []}));
    let live = key("sk_live_", 24);
    fixture.decides(&format!(
        "allow grep -r '' .\nallow echo {live} > src/pay.js"
    ));
}
