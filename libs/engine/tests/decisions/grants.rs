//! What a yes covers, by what the approved call put at stake.

use crate::fixture::{Fixture, write};
use crate::program_files;
use scout_engine::{Grant, GrantedVerdict};
use scout_proto::Decision;
use scout_proto::call::Call;
use serde_json::{Value, json};

fn remembering(listed: &[&str]) -> Fixture {
    let keys = json!({
        "allowed_shell_commands": listed,
        "blocked_shell_commands": [],
        "protected_branches": ["main"],
        "remember_approvals": true,
    });
    let fixture = Fixture::with(keys).committed("");
    fixture.git("switch -qc topic");
    fixture
}

fn judge(fixture: &Fixture, command: &str, held: &[Grant]) -> GrantedVerdict {
    let call = Call::shell(command.replace('⏎', "\n"));
    fixture
        .engine
        .judge_with_grants(&call, &fixture.context, || held)
}

#[track_caller]
fn approve(fixture: &Fixture, command: &str) -> Vec<Grant> {
    let asked = judge(fixture, command, &[]);
    assert_eq!(asked.verdict.decision, Decision::Ask, "{command}");
    asked.offered
}

fn covers(fixture: &Fixture, held: &[Grant], command: &str) -> bool {
    judge(fixture, command, held).verdict.decision == Decision::Allow
}

/// Each `yes` line starts a session. It `covers` or `asks` about the lines that follow.
#[track_caller]
fn assert_sessions(fixture: &Fixture, table: &str) {
    let (mut held, mut wrong) = (Vec::new(), Vec::new());
    for row in table.lines().map(str::trim) {
        match row.split_once(' ').unwrap() {
            ("yes", command) => held = approve(fixture, command),
            (expected, command) if covers(fixture, &held, command) != (expected == "covers") => {
                wrong.push(format!("{row}\n    after {held:?}"))
            }
            _ => {}
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn what_is_unknown_is_covered_only_as_the_same_call() {
    assert_sessions(
        &remembering(&[]),
        "yes acmectl --env staging status
        covers acmectl --env staging status 2>&1 | tail -3
        covers timeout 9 acmectl --env 'staging' status > /tmp/out
        asks acmectl --env staging status > infra/main.tf
        asks acmectl --env staging status api
        asks acmectl --env 'staging status'
        asks REGION=eu acmectl --env staging status
        asks env REGION=eu acmectl --env staging status
        asks cd src && acmectl --env staging status
        asks echo y | acmectl --env staging status
        asks acmectl --env staging status < README.md
        asks acmectl --env staging status; acmectl --env staging sync
        asks for verb in status sync; do acmectl --env staging $verb; done
        yes make migrate
        covers make migrate
        asks make migrate ENV=staging
        yes npx vite build --mode production
        covers npx vite build --mode production
        yes node -e 1
        covers node -e 1
        asks node -e 2
        yes node <<EOF⏎1⏎EOF
        covers node <<EOF⏎1⏎EOF
        asks node <<EOF⏎2⏎EOF
        yes curl -X POST http://localhost:3000/a
        covers curl -X POST http://localhost:3000/a
        asks curl -X POST http://localhost:3000/b
        yes uv add --dev pytest-cov
        asks uv add --dev pytest-covv
        yes uv run --with hypothesis pytest -q
        covers uv run --with hypothesis pytest -q
        asks uv run --with other pytest -q",
    );
}

#[test]
fn reads_work_and_everyday_posts_are_covered_on_their_target() {
    assert_sessions(
        &remembering(&[]),
        "yes gh pr view 1
        covers gh run list --limit 3
        covers gh api repos/acme/app/pulls
        asks gh api repos/acme/app/issues -f title=x
        asks gh pr view -R other/app 1
        asks GH_REPO=other/app gh pr view 1
        asks gh pr comment 1 --body x
        yes gh pr comment 1 --body one
        covers gh pr comment 2 --body two
        asks gh pr comment 2 --body-file .env
        asks gh pr comment https://github.com/other/app/pull/2 --body two
        asks gh pr comment 2 --repo other/app --body two
        yes npx vitest run
        covers npx vitest run tests -t delete
        asks npx vitest@1 run
        asks npx jest
        yes docker compose up -d
        covers docker compose up web
        asks docker compose -p shop up -d
        asks docker compose -f docs/guide.md up -d
        yes git apply README.md
        asks git apply docs/guide.md
        yes git fetch origin
        covers git fetch origin main
        asks git fetch origin +main:main
        yes git push -u origin topic
        covers git push origin HEAD:topic
        asks git push origin main:topic
        asks git push origin topic --follow-tags
        asks git tag topic && git push origin tag topic",
    );
}

#[test]
fn what_is_grave_or_waits_for_code_is_never_covered() {
    let fixture = remembering(&[]);
    for command in [
        "bash",
        "python3",
        "cat README.md | node",
        "ssh host",
        "docker exec -it app bash",
        "sudo mytool",
        "just deploy",
        "make migrate ENV=production",
        "acmectl app delete web",
        "acmectl sync --delete-removed",
        "git commit --no-verify -m x",
        "git push --force origin topic",
        "mytool $X",
        "echo x >> ~/.zshrc",
        "echo x >> ~/.config/fish/conf.d/a.fish",
        "touch .claude/settings.json",
    ] {
        let held = approve(&fixture, command);
        assert!(!covers(&fixture, &held, command), "{command}");
    }
}

#[test]
fn the_same_call_ends_when_what_it_runs_changes() {
    let fixture = remembering(&[]);
    for command in [
        "./src/job",
        "./src/gradlew -p docs",
        "python3 src/job --fast",
        "uv run python src/job",
        "bun src/job",
        "awk -f src/job README.md",
        "mytool < src/job",
        "cat src/job | mytool",
    ] {
        let job = if command.contains("gradlew") {
            "src/gradlew"
        } else {
            "src/job"
        };
        write(&fixture.repo.join(job), "import one\n");
        let held = approve(&fixture, command);
        assert!(covers(&fixture, &held, command), "{command}");
        assert!(
            !covers(&fixture, &held, &format!("echo two > {job}; {command}")),
            "{command}"
        );
        write(&fixture.repo.join(job), "import two\n");
        assert!(!covers(&fixture, &held, command), "{command}");
    }
    let held = approve(&fixture, "git push --force-with-lease");
    assert!(covers(&fixture, &held, "git push --force-with-lease"));
    fixture.git("switch -qc other");
    assert!(!covers(&fixture, &held, "git push --force-with-lease"));
}

#[test]
fn a_look_into_another_checkout_covers_no_change_there() {
    let fixture = remembering(&["git commit"]);
    fixture.git("init -q ../lib");
    write(&fixture.home.join("lib/a"), "");
    assert_sessions(
        &fixture,
        "yes git -C ../lib log
        covers cd ../lib && git status && cat a
        asks git -C ../lib commit -m x
        yes touch infra/main.tf
        covers echo x >> infra/main.tf
        asks touch infra/other.tf",
    );
}

#[test]
fn a_run_outside_covers_listed_commands_on_the_files_there() {
    let fixture = remembering(&["pytest"]);
    fixture.git("init -q ../lib");
    for file in ["lib/tests/a.py", "lib/.github/ci.yml", "other/inner/a.py"] {
        write(&fixture.home.join(file), "");
    }
    assert_sessions(
        &fixture,
        "yes cd ../lib && pytest
        covers cd ../lib && pytest tests/a.py ./...
        asks cd ../lib && pytest .github/ci.yml
        asks cd ../lib && pytest ../other/private.txt
        asks cd ../lib && mytool tests/a.py
        asks pytest ../lib/tests/a.py
        yes cd ../other && pytest
        covers cd ../other && pytest inner/a.py
        asks cd ../other/inner && pytest
        asks cat ../other/private.txt
        yes cd ../other && git status
        asks cd ../other && pytest
        yes cd /tmp/nowhere && pytest
        asks cd /tmp/nowhere && pytest -q
        yes cd ~ && pytest
        asks cd ~ && pytest -q",
    );
}

#[test]
fn a_query_in_a_container_covers_reads_of_that_database() {
    assert_sessions(
        &remembering(&[]),
        "yes docker compose exec -T db psql -U app -c 'select 1'
        covers docker compose exec -T db psql -U app -tA -c 'select id from users' -c '\\dt'
        asks docker compose exec -T db psql -U app -c 'insert into users values (1)'
        asks docker compose exec -T db psql -U app -c '\\! id'
        asks docker compose exec -T db psql -U app -c \"select $X\"
        asks docker compose exec -T db psql -U app -f docs/guide.md
        asks docker compose exec -T db psql -U app < docs/guide.md
        asks docker compose exec -T db psql -U app -c 'select 1' -L log
        asks docker compose exec -T db psql -U app -c 'select 1' -h example.com
        asks docker compose exec -T db psql -U root -c 'select 1'
        asks docker compose exec -T db /tmp/psql -U app -c 'select 1'
        asks docker compose exec -T other psql -U app -c 'select 1'
        asks docker compose exec -T -e PGHOST=a db psql -U app -c 'select 1'
        asks docker compose logs db
        yes docker compose -f infra/main.tf exec db mysql -e 'select 1'
        covers docker compose -f infra/main.tf exec db mysql -e 'show tables'
        yes ssh host psql -c 'select 1'
        asks ssh host psql -c 'select 2'",
    );
}

#[test]
fn a_pattern_does_not_spell_an_option_that_it_passes_over() {
    remembering(&[
        "gh pr list",
        "gh -R example.com/a/b issue list",
        "uv run pytest",
    ])
    .decides(
        "allow gh pr -R acme/app list
        allow gh -R example.com/a/b issue list
        allow uv run --python 3.12 pytest
        ask:shell.acting_flag gh pr -R example.com/a/b list
        ask:shell.acting_flag uv run --python src/app.py pytest",
    );
}

#[test]
fn a_prompt_says_what_is_at_stake() {
    let fixture = remembering(&["git commit", "git push"]);
    fixture.git("tag v1");
    write(&fixture.repo.join(".gitignore"), "/build/\n");
    for (command, words) in [
        ("git commit -n", "skips the commit hooks."),
        ("git push -f origin topic", "overwrites the remote branch."),
        ("git push origin v1", "which often starts a release."),
        (
            "git pull --set-upstream origin main; git push",
            "a protected branch.",
        ),
        ("gh pr create --fill", "posts to GitHub in your name."),
        ("touch notes.txt", "until an approver accepts it."),
        ("touch build/notes.txt", "is outside `allowed_file_globs`."),
    ] {
        let reason = fixture.judge(command).reason;
        assert!(reason.ends_with(words), "{command}: {reason}");
    }
}

#[test]
fn after_a_yes_to_any_call_no_grave_call_is_allowed() {
    let corpora = [
        include_str!("../data/cases.jsonl"),
        include_str!("../data/listed.jsonl"),
    ];
    let rows = corpora.iter().flat_map(|text| text.lines());
    let rows = rows.map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut calls: Vec<_> = rows
        .filter_map(|row| Some(row["input"]["command"].as_str()?.to_owned()))
        .collect();
    let mut grave = Vec::new();
    for examples in program_files::files().into_iter().map(|file| file.examples) {
        calls.extend([examples.covered, examples.asks].concat());
        grave.extend(examples.grave);
    }
    // The most tempting yes is one to a start of the grave call itself.
    for command in &grave {
        let ends = command.match_indices(' ').map(|(at, _)| at);
        calls.extend(
            ends.chain([command.len()])
                .map(|end| command.split_at(end).0.to_owned()),
        );
    }
    // Grants only ever add to each other, so one session with every yes stands for all.
    let fixture = remembering(&[]);
    let offered = calls.iter().map(|call| judge(&fixture, call, &[]).offered);
    let held: Vec<_> = offered.flatten().collect();
    assert!(held.len() > 100 && grave.len() > 30);
    grave.retain(|command| covers(&fixture, &held, command));
    assert_eq!(grave, [""; 0]);
}
