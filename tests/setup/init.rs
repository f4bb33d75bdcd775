//! The starter policy, judged by what the hook then decides.

use scout_testkit::{POLICY_FILE, Sandbox};
use serde_json::json;

use crate::repo_with;

const SCRIPTS: &str = r#"package.json={"scripts": {"test": "vitest run", "test:unit": "vitest", "lint": "eslint .",
    "deploy": "fly deploy", "build:ship": "tsc && npm publish"}, "devDependencies": {"vitest": "1", "typescript": "5"}}"#;

fn initialised(files: &[&str]) -> Sandbox {
    let sandbox = repo_with(files);
    assert_eq!(
        sandbox.scout(&["init"]).ok().stderr,
        "",
        "a starter must earn no warning"
    );
    sandbox
}

#[track_caller]
fn assert_commands(sandbox: &Sandbox, decision: &str, commands: &[&str]) {
    let wrong: Vec<_> = commands
        .iter()
        .filter(|command| sandbox.bash(command).decision() != decision)
        .collect();
    assert!(wrong.is_empty(), "not {decision}: {wrong:?}");
}

#[track_caller]
fn assert_writes(sandbox: &Sandbox, decision: &str, paths: &[&str]) {
    let wrong: Vec<_> = paths
        .iter()
        .filter(|path| sandbox.file_tool("Write", path).decision() != decision)
        .collect();
    assert!(wrong.is_empty(), "not {decision}: {wrong:?}");
}

#[test]
fn each_toolchain_can_build_and_test_but_not_ship() {
    let gradle = [
        "gradlew",
        "settings.gradle.kts",
        "core/api/build.gradle.kts",
    ];
    let makefile = "Makefile=LINT := x\n.PHONY: test\ntest lint: build\n\tcheck: x\nbuild-and-push:\ndeploy:\n";
    let projects: [(&[&str], &[&str], &[&str]); 13] = [
        (
            &["Cargo.toml"],
            &["cargo test -p a", "cargo clippy --all-targets", "cargo fmt"],
            &["cargo publish"],
        ),
        (
            &["go.mod"],
            &["go test ./...", "go vet ./...", "go build ./..."],
            &["go install x", "cargo test"],
        ),
        (
            &["pyproject.toml=[tool.ruff]", "uv.lock"],
            &["uv run pytest -x", "uv run ruff check ."],
            &["uv publish"],
        ),
        (
            &["pyproject.toml=[tool.poetry]\nmypy = '1'"],
            &["poetry run pytest", "poetry run mypy ."],
            &["poetry add x"],
        ),
        (
            &["requirements.txt", "manage.py"],
            &["python manage.py test", "python3 -m pytest"],
            &["python manage.py flush"],
        ),
        (
            &[SCRIPTS],
            &["npm test", "npm run test:unit", "npx tsc --noEmit"],
            &["npm run deploy", "npm run build:ship"],
        ),
        (
            &[SCRIPTS, "pnpm-lock.yaml"],
            &["pnpm lint", "pnpm --filter api test", "pnpm exec vitest"],
            &["pnpm deploy"],
        ),
        (
            &[SCRIPTS, "yarn.lock"],
            &["yarn test", "yarn run lint"],
            &["yarn deploy"],
        ),
        (
            &[SCRIPTS, "bun.lock"],
            &["bun test", "bun run lint"],
            &["bun run deploy"],
        ),
        (
            &["pom.xml", "mvnw"],
            &["./mvnw test", "mvn verify"],
            &["./mvnw deploy"],
        ),
        (
            &gradle,
            &["./gradlew test", "./gradlew :core:api:test"],
            &["./gradlew publish"],
        ),
        (
            &["App.sln", "src/App/App.csproj"],
            &["dotnet build", "dotnet test"],
            &["dotnet nuget push x"],
        ),
        (
            &[
                makefile,
                "justfile=set x := 1\n@check *args:\n  a\nrelease:\n",
            ],
            &["make test", "make lint", "just check"],
            &[
                "make deploy",
                "make build-and-push",
                "make check",
                "just release",
            ],
        ),
    ];
    for (files, routine, consequential) in projects {
        let sandbox = initialised(files);
        assert_commands(&sandbox, "allow", routine);
        assert_commands(&sandbox, "ask", consequential);
    }
}

#[test]
fn local_git_work_runs_unless_it_discards_changes() {
    let sandbox = initialised(&["src/a.rs"]);
    let routine = [
        "git checkout -b fix",
        "git add -A && git commit -m 'Fix it'",
        "git stash",
        "git stash pop",
    ];
    assert_commands(&sandbox, "allow", &routine);
    sandbox.commit("Start");
    sandbox.write("src/a.rs", "the user's edit");
    assert_commands(
        &sandbox,
        "ask",
        &[
            "git push",
            "git restore src/a.rs",
            "git checkout -- src/a.rs",
            "git checkout .",
            "git restore .",
            "git branch -D fix",
            "git mv src/a.rs Dockerfile",
            "git rm policy.lock.json",
        ],
    );
    let discarding = ["git reset --hard", "git clean -fd", "git stash drop"];
    assert_commands(&sandbox, "deny", &discarding);
}

#[test]
fn a_monorepos_code_is_in_scope_and_what_ships_it_is_not() {
    let sandbox = initialised(&[
        ".gitignore=/out\n/scratch\n",
        "out/go.mod",
        "scratch/notes",
        "node_modules/x/pom.xml",
        "README.md",
        "main.go",
        "[odd] {name}/a",
        "engine/Cargo.toml",
        &format!("web/{SCRIPTS}"),
        "web/src/charts/theme.yml",
        "api/db/migrate/1.rb",
        "api/deploy/values.yaml",
        "api/vercel.json",
        "infra/notes.md",
        ".gitlab-ci.yml",
        ".vscode/tasks.json",
    ]);
    assert_commands(
        &sandbox,
        "allow",
        &["cd engine && cargo test", "cd web && npm test"],
    );
    assert_commands(&sandbox, "ask", &["go test ./...", "mvn test"]);
    let exported = "frontier-scout-receipts/a.json";
    let code = [
        "web/src/charts/a.ts",
        "engine/src/a.rs",
        "main_test.go",
        "NOTES.md",
        "[odd] {name}/b",
        "out/a",
        "scratch/a",
        exported,
    ];
    assert_writes(&sandbox, "allow", &code);
    assert_writes(
        &sandbox,
        "ask",
        &[
            "api/db/migrate/2.rb",
            "api/deploy/a",
            "api/vercel.json",
            "web/.env",
            "infra/a",
        ],
    );
    assert_writes(
        &sandbox,
        "ask",
        &[".gitlab-ci.yml", ".vscode/tasks.json", "new/README.md"],
    );
}

#[test]
fn mcp_servers_are_shown_but_allowed_only_when_chosen() {
    let sandbox = repo_with(&[
        r#".mcp.json={"mcpServers": {"github": {"env": {"A": "hunter2"}}, "db": {}}}"#,
    ]);
    assert!(
        !sandbox
            .scout(&["init"])
            .ok()
            .says("github, db")
            .stdout
            .contains("hunter2")
    );
    assert_eq!(
        sandbox.read_json(POLICY_FILE)["mcp_server_allowlist"],
        json!([])
    );
    let admitted = || sandbox.read_json(POLICY_FILE)["mcp_server_allowlist"].clone();
    sandbox.scout(&["init", "--force", "--mcp", "db"]).ok();
    assert_eq!(admitted(), json!(["db"]));
    sandbox.scout(&["init", "--mcp=github", "--mcp=db"]).ok();
    assert_eq!(admitted(), json!(["db", "github"]));
    sandbox.scout(&["compile", "--check"]).ok();
}

#[test]
fn it_ends_with_how_recent_commits_would_have_fared() {
    let sandbox = Sandbox::new();
    for (path, contents) in [
        ("src/a", "1"),
        ("Dockerfile", "1"),
        ("src/a", "2"),
        ("Dockerfile", "2"),
        (".vscode/x", ""),
    ] {
        sandbox.write(path, contents);
        sandbox.commit(path);
    }
    sandbox.commit("Change nothing");
    let ending = "Of the last 6 commits, 1 went out of scope, and 2 changed a protected path, \
        which is meant to need approval.\n    1  out of scope  .vscode/x\n    2  protected     Dockerfile\n";
    let stdout = sandbox.scout(&["init"]).ok().says("install --user").stdout;
    assert!(stdout.ends_with(ending), "{stdout}");
}

#[test]
fn an_existing_policy_is_replaced_only_by_force() {
    let sandbox = repo_with(&[&format!("{POLICY_FILE}={{}}"), "Cargo.toml"]);
    sandbox.scout(&["init"]).ok().says("--force");
    sandbox
        .scout(&["agent", "policy", "init"])
        .ok()
        .says("--force");
    assert_eq!(sandbox.read(POLICY_FILE), "{}");
    sandbox.scout(&["policy", "init", "--force"]).ok();
    let policy = sandbox.read_json(POLICY_FILE);
    assert_eq!(
        (&policy["end_of_turn"], &policy["required_checks"]),
        (&json!("block"), &json!(["cargo test"]))
    );
}

#[test]
fn settings_that_git_ignores_are_pointed_out() {
    repo_with(&[".gitignore=.claude/"])
        .scout(&["init"])
        .ok()
        .says("git ignores `.claude/settings.json`");
}

#[test]
fn with_past_sessions_it_ends_with_their_replay() {
    let sandbox = repo_with(&["Cargo.toml"]);
    let line = |command: &str| {
        let call = json!({"type": "tool_use", "id": command, "name": "Bash", "input": {"command": command}});
        format!(
            "{}\n",
            json!({"type": "assistant", "cwd": sandbox.repo, "message": {"content": [call]}})
        )
    };
    sandbox.write(
        "../.claude/projects/app/1.jsonl",
        ["cargo test", "pwd", "git push", "sudo ls"]
            .map(line)
            .concat(),
    );
    let stdout = sandbox.scout(&["init"]).ok().stdout;
    assert!(
        stdout
            .lines()
            .last()
            .unwrap()
            .contains("allow 2, ask about 1 and deny 1"),
        "{stdout}"
    );
}

#[test]
fn the_home_directory_is_not_taken_for_a_repository() {
    let sandbox = Sandbox::new();
    sandbox
        .scout(&["init", "--repo", ".."])
        .exits(1)
        .says("home directory");
    assert!(!sandbox.home.join(".claude").exists());
}
