//! Tasks: what the team committed runs, and lines that differ are judged as if typed.

use crate::fixture::Fixture;
use crate::project::package;
use scout_engine::Grant;
use scout_proto::Decision;
use scout_proto::call::Call;
use std::fs;

/// A command that no test's policy allows, and that its reason names.
const RISKY: &str = "cp src/app.py infra/main.tf";

/// Each runner's command, its file, and that file with `LINE` where a command stands.
#[rustfmt::skip]
const PLACES: &[(&str, &str, &str)] = &[
    ("npm test", "package.json", r#"{"scripts": {"test": "LINE"}}"#),
    ("npm test", "package.json", r#"{"scripts": {"test": "true", "pretest": "LINE"}}"#),
    ("pnpm test", "package.json", r#"{"scripts": {"test": "true", "posttest": "LINE"}}"#),
    ("yarn test", "package.json", r#"{"scripts": {"test": "yarn run unit", "unit": "LINE"}}"#),
    ("bun run test", "package.json", r#"{"scripts": {"test": "run-s 'test:*'", "test:a": "LINE"}}"#),
    ("cd src && npm test", "package.json", r#"{"scripts": {"test": "concurrently npm:a", "a": "LINE"}}"#),
    ("npm ci", "package.json", r#"{"scripts": {"postinstall": "LINE"}}"#),
    ("pnpm install", "package.json", r#"{"scripts": {"prepare": "LINE"}}"#),
    ("composer test", "composer.json", r#"{"scripts": {"test": ["@unit"], "unit": "LINE"}}"#),
    ("composer install", "composer.json", r#"{"scripts": {"post-autoload-dump": ["LINE"]}}"#),
    ("deno task test", "deno.jsonc", r#"{/* a */ "tasks": {"test": {"dependencies": ["a"]}, "a": "LINE",}}"#),
    ("make test", "Makefile", "test:\n\t@LINE\n"),
    ("make", "Makefile", ".PHONY: all\nall: a\na: ; LINE\n"),
    ("make test", "Makefile", "X = LINE\ntest:\n\t-$(X)\n"),
    ("make test", "Makefile", "X := $(shell LINE)\ntest:\n\ttrue\n"),
    ("make test", "Makefile", "X != LINE\ntest:\n\ttrue\n"),
    ("make test", "Makefile", "define run\nLINE\nendef\ntest:\n\t$(call run,a)\n"),
    ("make test", "Makefile", "test: X = LINE\ntest:\n\t${X}\n"),
    ("make test", "Makefile", "test: a.o\n%.o:\n\tLINE\n"),
    ("make test", "Makefile", "test: $(patsubst %.c,%.o,a.c)\n%.o:\n\tLINE\n"),
    ("make test", "Makefile", "test:\nifdef CI\n\ttrue\nelse\n\tLINE\nendif\n"),
    ("make test", "Makefile", "test:\n\t$(MAKE) -s unit\nunit:\n\tLINE\n"),
    ("make test", "Makefile", "test:\n\ttrue\nMakefile: always\n\tLINE\n"),
    ("make test", "Makefile", "\u{feff}test:\r\n\tLINE\r\n"),
    ("make -f src/a.mk test", "src/a.mk", "test:\n\tLINE\n"),
    ("just test", "justfile", "test:\n    @LINE\n"),
    ("just test", "justfile", "x := 'LINE'\ntest: (a x)\n[private]\na y:\n    {{ y }}\n"),
    ("just test", "justfile", "x := `LINE`\ntest:\n    true\n"),
    ("just test", "justfile", "alias test := a\na:\n    #!/usr/bin/env bash\n    LINE\n"),
    ("mise run test", "mise.toml", "[tasks]\ntest = { depends = ['a:*'] }\n'a:b' = 'LINE'\n"),
    ("mise run test", "mise.toml", "vars.x = 'LINE'\ntasks.test.run = ['{{ vars.x }}']\n"),
    ("mise run test", "mise-tasks/test", "#!/bin/sh\nLINE\n"),
    ("task test", "Taskfile.yml", "tasks:\n  test:\n    deps: [a]\n  a:\n    cmds:\n      - cmd: LINE\n"),
    ("task test", "Taskfile.yml", "vars:\n  X: &x LINE\ntasks:\n  test: '{{.X}}'\n"),
    ("task test", "Taskfile.yml", "tasks:\n  test:\n    vars:\n      X:\n        sh: LINE\n"),
];

#[test]
fn a_line_is_judged_wherever_it_stands_but_only_if_it_differs() {
    let fixture = Fixture::project(&[]);
    for (command, file, template) in PLACES {
        let with = |line: &str| {
            fixture.edit(&[(file, &template.replace("LINE", line))]);
            fixture.judge(command)
        };
        _ = with("sudo acme check");
        fixture.git("add -A");
        fixture.git("commit -m Task");
        fixture.git("update-ref refs/remotes/origin/main HEAD");
        let committed = fixture.judge(command);
        assert_eq!(
            committed.decision,
            Decision::Allow,
            "{template}: {}",
            committed.reason
        );
        let changed = with(RISKY);
        assert_eq!(
            changed.cause.id().as_str(),
            "path.protected",
            "{template}: {}",
            changed.reason
        );
        assert!(changed.reason.contains(file), "{}", changed.reason);
        assert_eq!(
            with("git push --force").decision,
            Decision::Deny,
            "{template}"
        );
        let harmless = with("ls src");
        assert_eq!(
            harmless.decision,
            Decision::Allow,
            "{template}: {}",
            harmless.reason
        );
        fs::remove_file(fixture.repo.join(file)).unwrap();
    }
}

#[test]
fn what_an_unchanged_task_calls_is_followed() {
    let root = package(&[
        ("test", "make -C src unit && sh scripts/a.sh"),
        ("build", "node scripts/build.js"),
    ]);
    let member = |line: &str| {
        format!(r#"{{"name": "web", "scripts": {{"test": "true", "build": "{line}"}}}}"#)
    };
    let files = [
        ("package.json", root.as_str()),
        ("packages/web/package.json", &member("true")),
        (
            "turbo.json",
            r#"{"tasks": {"test": {"dependsOn": ["^build"]}}}"#,
        ),
        ("src/Makefile", "include ../scripts/*.mk\n"),
        ("scripts/a.mk", "unit:\n\tacme\n"),
        ("scripts/a.sh", "cd \"$(dirname \"$0\")\"\n. ./b.sh\n"),
        ("scripts/b.sh", "acme\n"),
        ("scripts/build.js", "1"),
    ];
    let fixture = Fixture::project(&files);
    let risky = "git push --force";
    for (file, text, table) in [
        (
            "scripts/a.mk",
            format!("unit:\n\t{risky}\n"),
            "deny:shell.blocked npm test \n allow npm run build",
        ),
        (
            "scripts/b.sh",
            risky.to_owned(),
            "deny:shell.blocked npm test",
        ),
        (
            "scripts/build.js",
            "2".to_owned(),
            "ask:shell.inline_code npm run build \n allow npm test",
        ),
        (
            "packages/web/package.json",
            member(risky),
            "deny:shell.blocked npm run build -w web
             deny:shell.blocked npm run build --workspaces
             deny:shell.blocked npm --prefix packages/web run build
             deny:shell.blocked yarn workspace web build
             deny:shell.blocked npx turbo run test
             deny:shell.blocked pnpm turbo test
             allow npm run build
             allow npm test -w web",
        ),
    ] {
        fixture.edit(&[(file, &text)]).decides(table);
        fixture
            .edit(&files)
            .decides("allow npm test \n allow npm run build -w web");
    }
}

#[test]
fn a_changed_task_keeps_what_the_team_had_in_it() {
    let fixture = Fixture::project(&[(
        "package.json",
        &package(&[("test", "rm -rf out && acme run && node -e 1")]),
    )]);
    for (script, outcome) in [
        ("rm -rf out && acme run --quiet && node -e 1", "allow"),
        ("vitest run", "allow"),
        ("other run", "ask:unlisted"),
        ("node -e 2", "ask:shell.inline_code"),
        ("acme run .env", "ask:gate.credential"),
        ("rm -rf out ~/Documents", "ask:shell.always_ask"),
        ("cd .. && rm -rf out", "ask:shell.always_ask"),
    ] {
        fixture.edit(&[("package.json", &package(&[("test", script)]))]);
        fixture.decides(&format!(
            "{} npm test",
            outcome.replace("unlisted", scout_engine::Cause::Unlisted.id().as_str())
        ));
    }
    fixture.edit(&[("package.json", &package(&[("test", "cat")]))]);
    fixture.decides("allow npm test -- README.md \n ask:gate.credential npm test -- .env");
}

#[test]
fn a_change_around_an_unchanged_recipe_is_seen() {
    let rest = "test:\n\tacme $(FLAGS)\n\trm -r $$OUT\nifdef SHIP\n\tsudo acme ship\nendif\ndeploy:\n\tacme up\n";
    let start = "-include .env local.mk\nFLAGS = -q\nexport OUT = /tmp/out\n";
    let fixture = Fixture::project(&[("Makefile", &format!("{start}{rest}"))]);
    fixture
        .edit(&[("local.mk", "FLAGS = $(shell acme flags)\n")])
        .decides("allow make test");
    fs::remove_file(fixture.repo.join("local.mk")).unwrap();
    for (added, outcome) in [
        ("# A comment\nUNUSED = 1\nother:\n\tsudo ls", "allow"),
        ("FLAGS += -v", "allow"),
        ("FLAGS += ; cat .env", "ask:gate.credential"),
        ("OUT = infra", "ask:path.protected"),
        ("SHIP = 1", "ask:shell.always_ask"),
        ("test: deploy", "ask:shell.always_ask"),
        ("PATH := src:$(PATH)", "ask:shell.environment"),
        ("include .env.production", "ask:shell.inline_code"),
        ("SHELL = src/app.py", "ask:shell.inline_code"),
        ("$(eval test: deploy)", "ask:shell.inline_code"),
        ("X := $(file >infra/main.tf,x)", "ask:shell.inline_code"),
        ("FLAGS = $(subst a,;,a)", "ask:shell.inline_code"),
    ] {
        fixture.edit(&[("Makefile", &format!("{start}{added}\n{rest}"))]);
        fixture.decides(&format!("{outcome} make test"));
    }
}

#[test]
fn a_yes_covers_the_lines_that_were_shown_and_the_agent_is_not_left_to_decide() {
    let mut fixture = Fixture::project(&[("package.json", &package(&[("test", "acme")]))]);
    fixture.context.agent_checks_calls = true;
    let judge = |script: &str, held: &[Grant]| {
        fixture.edit(&[("package.json", &package(&[("test", script)]))]);
        fixture
            .engine
            .judge_with_grants(&Call::shell("npm test"), &fixture.context, || held)
    };
    let first = judge("other; node -e 1", &[]);
    assert_eq!(first.verdict.decision, Decision::Ask);
    assert!(!first.verdict.left_to_agent && !judge("other", &[]).verdict.left_to_agent);
    assert_eq!(
        judge("other; node -e 1", &first.offered).verdict.decision,
        Decision::Allow
    );
    assert_eq!(
        judge("other; node -e 2", &first.offered).verdict.decision,
        Decision::Ask
    );
    let secret = judge("cat .env", &[]);
    assert_eq!(
        judge("cat .env", &secret.offered).verdict.decision,
        Decision::Ask
    );
}

#[test]
fn a_changed_check_has_not_passed() {
    let scripts =
        |test: &str, unit: &str| package(&[("test", test), ("unit", unit), ("other", test)]);
    let fixture = Fixture::project(&[
        ("package.json", &scripts("npm run unit", "acme")),
        ("Makefile", "test:\n\tacme\n\tacme more\n"),
    ]);
    let passed = |command: &str| {
        let verdict = fixture.judge(command);
        assert_eq!(verdict.decision, Decision::Allow, "{}", verdict.reason);
        [
            verdict.checks_passed_on_success,
            verdict.checks_with_hidden_status,
        ]
        .concat()
    };
    assert_eq!(passed("npm test && make test"), ["npm test", "make test"]);
    fixture.edit(&[(
        "package.json",
        &scripts("npm run unit", "acme").replace("other", "more"),
    )]);
    assert_eq!(passed("npm test"), ["npm test"]);
    fixture.edit(&[("package.json", &scripts("npm run unit", "true"))]);
    assert_eq!(passed("npm test && make test"), ["make test"]);
    fixture.edit(&[("Makefile", "test:\n\tacme\n")]);
    assert!(passed("make test; npm test | tail").is_empty());

    let shared = "sh scripts/a.sh";
    let files = [
        ("package.json", &*package(&[("test", shared)])),
        ("Makefile", &format!("test:\n\t{shared}\n")),
        ("scripts/a.sh", "acme"),
    ];
    let verdict = Fixture::project(&files)
        .edit(&[("scripts/a.sh", "true")])
        .judge("npm test && make test");
    assert_eq!(verdict.checks_passed_on_success, [""; 0]);
}

#[test]
fn the_merge_base_says_what_is_the_teams() {
    let fixture = Fixture::project(&[("package.json", &package(&[("test", "sudo acme")]))]);
    fixture.git("switch -c moved");
    fixture.edit(&[("package.json", &package(&[("test", RISKY)]))]);
    fixture.git("commit -am Change");
    fixture.decides("ask:path.protected npm test");
    fixture.git("switch topic");
    fixture.decides(
        "allow npm test
         allow git switch main && npm test
         allow git switch -c new && npm test
         allow git stash && npm test
         ask:shell.inline_code git switch moved && npm test
         ask:shell.inline_code sed -i s/a/b/ package.json && npm test
         allow npm test && sed -i s/a/b/ package.json",
    );
    for command in [
        "gh pr checkout 7 && npm test",
        "gh pr checkout 7; pytest",
        "git fetch origin pull/7/head:a && git switch a && make",
    ] {
        let verdict = fixture.judge(command);
        assert!(
            verdict.reason.contains("pull request"),
            "{command}: {}",
            verdict.reason
        );
    }
    fixture.decides("allow gh pr checkout 7 && git log -3 | cat");
    fixture.git("update-ref refs/remotes/origin/main moved");
    fixture.decides("allow npm test \n allow git switch moved && npm test");
    fixture.git("switch moved");
    fixture.git("pack-refs --all");
    fixture.decides("allow npm test");
}

#[test]
fn a_repository_with_no_remote_or_no_commit_stays_usable() {
    let fixture = Fixture::project(&[("package.json", &package(&[("test", "sudo acme")]))]);
    fixture.git("update-ref -d refs/remotes/origin/main");
    fixture.decides("allow npm test \n allow npm ci");
    fixture
        .edit(&[("package.json", &package(&[("test", RISKY)]))])
        .decides("ask:path.protected npm test");

    fs::remove_dir_all(fixture.repo.join(".git")).unwrap();
    fixture.git("init");
    fixture.decides("ask:path.protected npm test");
    fixture.edit(&[(
        "package.json",
        &package(&[("test", "acme $X > out/log && node -e 1")]),
    )]);
    fixture.decides("allow npm test \n allow npm ci");
    fixture.edit(&[("package.json", &package(&[("test", "rm -rf ~/Documents")]))]);
    fixture.decides("ask:shell.always_ask npm test");
}

#[test]
fn files_that_refer_to_themselves_or_explode_get_an_answer() {
    let fixture = Fixture::project(&[]);
    let doubling: String = (0..40)
        .map(|at| format!("X{} = $(X{at})$(X{at})\n", at + 1))
        .collect();
    let aliases: String = (0..40)
        .map(|at| format!("a{}: &a{} [*a{at}, *a{at}]\n", at + 1, at + 1))
        .collect();
    for (command, file, text, decision) in [
        (
            "npm test",
            "package.json",
            package(&[("test", "npm test")]),
            Decision::Allow,
        ),
        (
            "make test",
            "Makefile",
            "test: test\n\tmake test\n".to_owned(),
            Decision::Allow,
        ),
        (
            "make test",
            "Makefile",
            "include Makefile Makefile\n".to_owned(),
            Decision::Ask,
        ),
        (
            "make test",
            "Makefile",
            format!("X0 = a\n{doubling}test:\n\techo $(X40)\n"),
            Decision::Ask,
        ),
        (
            "make test",
            "Makefile",
            format!("test:\n\techo {}\n", "$(".repeat(50_000)),
            Decision::Ask,
        ),
        (
            "just test",
            "justfile",
            "x := x + x\ntest a: (test a + a)\n    acme {{x}}\n".to_owned(),
            Decision::Ask,
        ),
        (
            "task test",
            "Taskfile.yml",
            format!("a0: &a0 x\n{aliases}"),
            Decision::Ask,
        ),
        (
            "task test",
            "Taskfile.yml",
            "- ".repeat(50_000),
            Decision::Ask,
        ),
        (
            "deno task test",
            "deno.json",
            "[".repeat(50_000),
            Decision::Ask,
        ),
        ("npm test", "package.json", "{".to_owned(), Decision::Ask),
    ] {
        let verdict = fixture.edit(&[(file, &text)]).judge(command);
        assert_eq!(
            verdict.decision, decision,
            "{command}: {:.80}: {}",
            text, verdict.reason
        );
    }
}
