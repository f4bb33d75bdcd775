//! What a verdict tells its callers besides the decision.

use crate::fixture::Fixture;
use scout_engine::{without_comments, without_heredoc_bodies};
use serde_json::json;

#[test]
fn the_span_is_the_part_that_decided() {
    let fixture = Fixture::new();
    for (command, part, rule) in [
        ("ls; echo é && rm -fr x # no", "rm -fr x", "shell.blocked"),
        ("cat README.md > infra/x", "infra/x", "path.protected"),
        ("bash -c 'sudo ls'", "'sudo ls'", "shell.blocked"),
        ("find . -delete", "-delete", "shell.acting_flag"),
        ("PATH=x ls", "PATH=x", "shell.environment"),
    ] {
        let verdict = fixture.judge(command);
        let span = verdict.span.unwrap();
        assert_eq!(
            (
                command.get(span.start..span.end),
                verdict.cause.id().as_str()
            ),
            (Some(part), rule)
        );
    }
}

#[test]
fn files_are_listed_relative_to_the_repository() {
    let verdict = Fixture::new()
        .judge("cd src && cp app.py ../tests && cat ../README.md > link-dangling 2>/dev/null");
    assert_eq!(
        verdict.writes,
        ["infra/new.tf", "src/link-dangling", "tests/app.py"]
    );
    assert_eq!(verdict.reads, ["README.md", "src/app.py"]);
}

#[test]
fn a_remedy_added_to_the_policy_allows_the_call() {
    for command in [
        "pnpm -r lint src",
        "uv run --frozen mypy .",
        "python3 -m unittest",
        "./ci.sh",
        "touch Makefile",
        "mkdir lib",
        "ls ../other",
    ] {
        let remedy = Fixture::new()
            .judge(command)
            .objections()
            .find_map(|effect| effect.remedy.clone())
            .unwrap();
        let verdict = Fixture::with(json!({ remedy.key.name(): [remedy.value] })).judge(command);
        assert_eq!(verdict.objections().next(), None, "{command}: {remedy:?}");
    }
}

#[test]
fn file_contents_and_comments_can_be_left_out() {
    for (command, stored) in [
        (
            "cat > a <<'EOF'\nprivate\nEOF\nls",
            "cat > a <<'EOF'\n…\nEOF\nls",
        ),
        (
            "echo shown; { printf '%s' private; } >> a",
            "echo shown; { printf …; } >> a",
        ),
        (
            "echo private | base64 -d | tee a",
            "echo … | base64 -d | tee a",
        ),
        (
            "echo shown 2>/dev/null; cat <<< private",
            "echo shown 2>/dev/null; cat <<< …",
        ),
        ("cat <<EOF \"\nprivate", "cat <<…"),
    ] {
        assert_eq!(without_heredoc_bodies(command), stored);
    }
    assert_eq!(
        without_comments("ls a#b '#c' # say yes\npwd"),
        "ls a#b '#c' \npwd"
    );
}
