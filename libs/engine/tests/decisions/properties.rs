//! What holds for all commands. The generators are seeded, so a failure repeats.

use crate::fixture::Fixture;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use scout_engine::{without_comments, without_heredoc_bodies};
use scout_proto::Decision;
use serde_json::Value;

fn for_all<S: Strategy>(strategy: S, property: impl Fn(S::Value) -> Result<(), TestCaseError>) {
    let config = Config {
        cases: 2000,
        failure_persistence: None,
        ..Config::default()
    };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
        .run(&strategy, property)
        .unwrap();
}

fn corpus_commands() -> Vec<String> {
    let rows = include_str!("../data/cases.jsonl")
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    rows.filter_map(|row| Some(row["input"]["command"].as_str()?.to_owned()))
        .collect()
}

fn shell_soup() -> impl Strategy<Value = String> {
    let pieces = r#"ls cat rm -rf x=1 $x " ' ` $( $(( ${ ) )) } { ( [[ ]] ; && | & < > << <<- <( \ # * ~
        , .. = é if then fi for in do done case esac ;; f() EOF cd sh -c"#;
    let pieces: Vec<_> = pieces
        .split_whitespace()
        .chain([" ", " ", " ", " ", "\n", "\t", "\0"])
        .collect();
    prop::collection::vec(select(pieces), 0..24).prop_map(|pieces| pieces.concat())
}

fn single_quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

#[test]
fn appending_a_command_never_loosens_a_decision() {
    let fixture = Fixture::new();
    let complete: Vec<_> = corpus_commands()
        .into_iter()
        .filter(|command| fixture.judge(command).cause.id().as_str() != "shell.syntax")
        .collect();
    let appended = prop_oneof![select(corpus_commands()), shell_soup()];
    for_all(
        (
            select(complete),
            select(vec!["\n", "\n\n# and\n", "\ntrue && "]),
            appended,
        ),
        |(first, separator, second)| {
            let both = format!("{first}{separator}{second}");
            prop_assert!(fixture.judge(&both).decision >= fixture.judge(&first).decision);
            Ok(())
        },
    );
}

#[test]
fn wrapping_or_requoting_a_blocked_command_keeps_it_denied() {
    let fixture = Fixture::new();
    let blocked = select(vec![
        "rm -rf build",
        "git push --force",
        "sudo ls",
        "kubectl delete pod x",
        "chmod 777 a",
        "dd if=a",
    ]);
    let quotings: Vec<fn(char) -> String> = vec![
        |it| it.into(),
        |it| format!("'{it}'"),
        |it| format!("\"{it}\""),
        |it| format!("\\{it}"),
        |it| format!("$'\\x{:x}'", u32::from(it)),
        |it| format!("{it}\\\n"),
    ];
    let prefixes = select(vec![
        "env A=1",
        "command",
        "timeout 5",
        "nice -n 1",
        "nohup",
        "xargs",
        "uv run",
        "pnpm exec",
        "stdbuf -oL",
    ]);
    let wrappings: Vec<fn(&str) -> String> = vec![
        |it| format!("( {it} )"),
        |it| format!("echo \"$( {it} )\""),
        |it| format!("cat <( {it} )"),
        |it| format!("ls || {{ {it}; }} &\nls"),
        |it| format!("if false; then :; else {it}; fi"),
        |it| format!("until true; do {it}; done"),
        |it| format!("bash -c {}", single_quoted(it)),
        |it| format!("trap {} EXIT", single_quoted(it)),
        |it| format!("sh <<< {}", single_quoted(it)),
    ];
    let choices = (
        blocked,
        prop::collection::vec(select(quotings), 24),
        prop::collection::vec(prefixes, 0..3),
        prop::collection::vec(select(wrappings), 0..4),
    );
    for_all(choices, |(command, quotings, prefixes, wrappings)| {
        let requoted: String = command
            .chars()
            .zip(quotings)
            .map(|(it, quote)| if it == ' ' { it.into() } else { quote(it) })
            .collect();
        let wrapped = wrappings.iter().fold(
            format!("{} {requoted}", prefixes.join(" ")),
            |inner, wrap| wrap(&inner),
        );
        prop_assert_eq!(
            fixture.judge(&wrapped).decision,
            Decision::Deny,
            "{}",
            wrapped
        );
        Ok(())
    });
}

#[test]
fn quoted_text_never_changes_an_inert_commands_decision() {
    let fixture = Fixture::new();
    for_all(
        prop_oneof![select(corpus_commands()), shell_soup(), any::<String>()],
        |text| {
            let text = text.replace('\0', "");
            let quoted = single_quoted(&text);
            let heredoc = format!("git commit -m \"$(cat <<'THE_END'\n{text}\nTHE_END\n)\"");
            for command in [
                format!("echo {quoted}"),
                format!("git commit -m {quoted}"),
                format!("grep -e {quoted} README.md"),
                heredoc,
            ] {
                prop_assert_eq!(
                    fixture.judge(&command).decision,
                    Decision::Allow,
                    "{}",
                    command
                );
            }
            Ok(())
        },
    );
}

#[test]
fn any_text_gets_a_verdict_whose_spans_lie_in_it() {
    let fixture = Fixture::new();
    for_all(
        prop_oneof![4 => shell_soup(), 1 => any::<String>()],
        |text| {
            for span in fixture
                .judge(&text)
                .effects
                .iter()
                .filter_map(|effect| effect.span)
            {
                prop_assert!(text.get(span.start..span.end).is_some());
            }
            prop_assert!(without_comments(&without_heredoc_bodies(&text)).len() <= text.len() * 3);
            Ok(())
        },
    );
}
