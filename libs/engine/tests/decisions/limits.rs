//! Input at and past each limit gets an answer, on a small stack.

use crate::fixture::{Fixture, write};
use scout_engine::{Cause, without_heredoc_bodies};
use scout_proto::Decision;
use std::thread;

const NESTERS: &[(&str, &str)] = &[
    ("( ", " )"),
    ("{ ", "; }"),
    ("echo $(", ")"),
    ("echo \"$(", ")\""),
    ("cat <(", ")"),
    ("ls > \"$(", ")\""),
    ("if true; then ", "; fi"),
    ("for i in 1; do ", "; done"),
    ("while true; do ", "; done"),
    ("case a in a) ", ";; esac"),
    ("true && true | { ", "; }"),
    ("x=$(", ")"),
    ("env ", ""),
    ("xargs ", ""),
    ("timeout 1 ", ""),
];

#[test]
fn nesting_is_followed_to_the_limit_and_refused_past_it() {
    let check = || {
        let fixture = Fixture::new();
        for (open, close) in NESTERS {
            let nested = |depth| format!("{}sudo ls{}", open.repeat(depth), close.repeat(depth));
            assert_eq!(
                fixture.judge(&nested(63)).decision,
                Decision::Deny,
                "{open}"
            );
            assert_eq!(fixture.judge(&nested(20_000)).cause, Cause::Limit, "{open}");
            assert!(!without_heredoc_bodies(&(nested(63) + " <<A")).is_empty());
        }
        for (open, close) in [
            ("${a:-", "}"),
            ("$((", "))"),
            ("${a[", "]}"),
            ("$(( (", ") )"),
            ("{a,", "}"),
            ("$(f() { ", "; })"),
        ] {
            let nested = |depth| format!("cat {}1{}", open.repeat(depth), close.repeat(depth));
            assert_ne!(
                fixture.judge(&nested(30)).decision,
                Decision::Deny,
                "{open}"
            );
            assert_eq!(
                fixture.judge(&nested(20_000)).decision,
                Decision::Ask,
                "{open}"
            );
        }
    };
    thread::Builder::new()
        .stack_size(2 << 20)
        .spawn(check)
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn a_short_text_that_stands_for_much_work_is_refused() {
    let fixture = Fixture::new();
    let calls: String = (1..40)
        .map(|level| format!("f{level}() {{ f{0}; f{0}; }}; ", level - 1))
        .collect();
    for command in [
        format!("echo {}", "{a,b}".repeat(40)),
        "echo {1..99999999}".to_owned(),
        format!("a=x; {}", "a=$a$a; ".repeat(60)),
        format!(
            "{}:{}",
            "for i in 1 2 3 4; do ".repeat(30),
            "; done".repeat(30)
        ),
        format!("f0() {{ :; }}; {calls} f39"),
        (0..20)
            .map(|name| format!("cd d{name}; "))
            .collect::<String>()
            + "ls",
        (0..300).map(|name| format!("v{name}=1; ")).collect(),
        format!("echo {}", "a".repeat(1 << 20)),
    ] {
        assert_eq!(
            fixture.judge(&command).cause,
            Cause::Limit,
            "{:.60}",
            command
        );
    }
}

#[test]
fn a_glob_over_too_many_entries_is_refused() {
    let fixture = Fixture::new();
    (0..=10_000).for_each(|name| write(&fixture.repo.join(format!("src/many/{name}")), ""));
    assert_eq!(fixture.judge("cat src/many/*").cause, Cause::Limit);
}

#[test]
fn a_long_command_below_the_limit_is_judged_to_its_end() {
    let fixture = Fixture::new();
    for filler in [
        "echo some words && cat README.md\n",
        "# a comment\n",
        "x='text' y=$x; ",
    ] {
        let command = filler.repeat((1 << 20) / filler.len() - 1);
        assert_eq!(
            fixture
                .judge(&(command + "sudo ls"))
                .objections()
                .map(|it| it.cause)
                .collect::<Vec<_>>()
                .first(),
            Some(&Cause::BlockedCommand)
        );
    }
}
