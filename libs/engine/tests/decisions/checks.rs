//! Which required checks a command proves to have passed, and which it only runs.

use crate::fixture::Fixture;
use serde_json::json;

const CHECKS: [&str; 6] = [
    "pytest",
    "go test",
    "cargo test",
    "make test",
    "pnpm test",
    "a && b",
];

/// Each line is a command. `expected` is how many checks it passes, and how many it runs unseen.
#[track_caller]
fn assert_counts(expected: (usize, usize), commands: &str) {
    let fixture = Fixture::with(json!({ "required_checks": CHECKS }));
    let is_wrong = |command: &&str| {
        let verdict = fixture.judge(command);
        (
            verdict.checks_passed_on_success.len(),
            verdict.checks_with_hidden_status.len(),
        ) != expected
    };
    let wrong: Vec<_> = commands.lines().map(str::trim).filter(is_wrong).collect();
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_check_has_passed_only_if_the_exit_status_proves_it() {
    assert_counts(
        (1, 0),
        "pytest -q
        cd src && timeout 9 pytest && echo ok
        ls; (pytest > /tmp/x)
        set -o pipefail; pytest | tail
        set -euo pipefail; pytest 2>&1 | tail
        bash -c pytest
        uv run pytest tests/ -x -n 4 --tb short
        cd x || exit 1; pytest
        go test -race -count 1 ./...
        cargo test --workspace --features a -- --nocapture
        make test lint
        a && b",
    );
}

#[test]
fn a_check_whose_status_is_hidden_has_run_all_the_same() {
    assert_counts(
        (0, 1),
        "pytest | tail
        cd src && pytest -q 2>&1 | tail -20
        pytest || true
        pytest; ls
        ! pytest
        echo $(pytest)
        if pytest; then ls; fi
        a | tail && b",
    );
}

#[test]
fn a_check_that_may_not_run_or_runs_in_part_does_not_count() {
    assert_counts(
        (0, 0),
        "true || pytest
        pytest &
        exit 0; pytest
        if false; then pytest; fi
        f() { pytest; }
        echo pytest
        ssh host pytest
        a
        pytest --help
        pytest -k nothing | tail
        pytest -knothing
        pytest -q tests/test_app.py
        pytest $ARGUMENTS
        go test -run NoSuchTest ./...
        go test -run=NoSuchTest
        go test -count=0
        go test -c
        cargo test no_such_test
        cargo test --no-run
        cargo test -p one
        make -n test
        make test TESTS=one
        pnpm --filter api test
        pnpm test -- -t nothing",
    );
}
