//! A report's facts, in words.

use scout_receipts::report::{
    Answer, ChangedFile, Check, CheckResult, Commit, Loss, Push, Secret, Stopped,
};
use scout_receipts::{Report, SecretOutcome};

use super::page::{Page, Row, Section};
use crate::output::count;

pub(super) const NOTE: &str = "This is an unsigned observation, made from receipts. It proves \
    nothing, and does not show what a program did by itself.";

pub(super) fn page(report: &Report) -> Page {
    let in_many_repos = report.repos.len() > 1;
    let sections = [
        (
            "Changed",
            rows(&report.changed, |file| changed(file, in_many_repos)),
        ),
        ("Committed", rows(&report.commits, commit)),
        ("Pushed", rows(&report.pushes, push)),
        ("Asked", rows(&report.asked, asked)),
        ("Denied", rows(&report.denied, denied)),
        ("Secrets", rows(&report.secrets, secret)),
        ("Lost work that can be restored", rows(&report.lost, loss)),
        ("Required checks", rows(&report.checks, check)),
        (
            "Done by people",
            rows(&report.by_people, |it| Row::default().quote(it)),
        ),
    ];
    let sections = sections.map(|(heading, rows)| Section { heading, rows });
    Page {
        title: "What the agent did",
        lead: lead(report),
        sections: sections
            .into_iter()
            .filter(|_| report.first.is_some())
            .collect(),
        footer: NOTE,
    }
}

fn rows<T>(items: &[T], row: impl Fn(&T) -> Row) -> Vec<Row> {
    items.iter().map(row).collect()
}

fn lead(report: &Report) -> Vec<Row> {
    let Some((first, last)) = report.first.zip(report.last) else {
        return vec![Row::default().say("No receipt matches.")];
    };
    let [first, last] = [first, last].map(|time| time.strftime("%F %R"));
    let mut calls = format!(
        "{}, from {first} to {last} UTC",
        count(report.calls, "call")
    );
    for (number, what) in [
        (report.left_to_agent, "left to the agent's own rules"),
        (report.observed, "only observed, not enforced"),
    ] {
        if number > 0 {
            calls += &format!("; {number} {what}");
        }
    }
    let origins = [
        ("Agent: ", &report.agents),
        ("Session: ", &report.sessions),
        ("Repository: ", &report.repos),
        ("Branch: ", &report.branches),
    ];
    let origins = origins.into_iter().filter(|(_, names)| !names.is_empty());
    origins
        .map(|(label, names)| Row::default().say(label).quote_some(names.iter()))
        .chain([Row::default().say(calls)])
        .collect()
}

fn changed(file: &ChangedFile, with_repo: bool) -> Row {
    let mut row = Row::default().quote(&file.path);
    if with_repo {
        row = row.say(" in ").quote(&file.repo);
    }
    let marks = [
        (file.protected, ", protected"),
        (file.out_of_scope, ", out of scope"),
        (
            file.unaccounted,
            ", changed by no call that was approved for it",
        ),
    ];
    marks
        .into_iter()
        .filter(|(holds, _)| *holds)
        .fold(row, |row, (_, mark)| row.say(mark))
}

fn commit(commit: &Commit) -> Row {
    let row = Row::default().quote(&format!("{:.10}", commit.commit));
    let row = match &commit.branch {
        Some(branch) => row.say(" on ").quote(branch),
        None => row,
    };
    row.say(", by ").quote(&commit.call)
}

fn push(push: &Push) -> Row {
    let result = if push.succeeded {
        ""
    } else {
        ", by a call that is not known to have succeeded"
    };
    Row::default().quote(&push.to).say(result)
}

fn asked(stopped: &Stopped) -> Row {
    let answer = match stopped.answer {
        Answer::Approved => "approved: ",
        Answer::NotRun => "refused, or not run: ",
        Answer::RanAnyway => "ran with no approval on record: ",
    };
    with_call(Row::default().say(answer), stopped)
}

fn denied(stopped: &Stopped) -> Row {
    let answer = if stopped.answer == Answer::NotRun {
        ""
    } else {
        "ran all the same: "
    };
    with_call(Row::default().say(answer), stopped)
}

fn with_call(row: Row, stopped: &Stopped) -> Row {
    let times = if stopped.count > 1 {
        format!(", {} times", stopped.count)
    } else {
        String::new()
    };
    row.quote(&stopped.call)
        .say(" (")
        .quote(&stopped.rule_id)
        .say(times + ")")
}

fn secret(secret: &Secret) -> Row {
    let row = Row::default().say(match secret.outcome {
        SecretOutcome::Exposed => "exposed to the model: ",
        SecretOutcome::Masked => "masked: ",
        SecretOutcome::Approved => "shown with a person's approval: ",
    });
    let row = match (&secret.name, &secret.file) {
        (Some(name), Some(file)) => row.quote(name).say(" of ").quote(file),
        (Some(only), None) | (None, Some(only)) => row.quote(only),
        (None, None) => row.say("a secret"),
    };
    row.say(", by ").quote(&secret.call)
}

fn loss(loss: &Loss) -> Row {
    let row = Row::default().quote_some(loss.files.iter());
    let restore = format!("frontier-scout undo --call {}", loss.id);
    row.say(", by ")
        .quote(&loss.call)
        .say("; run ")
        .quote(&restore)
}

fn check(check: &Check) -> Row {
    Row::default()
        .quote(&check.command)
        .say(match check.result {
            CheckResult::Passed => " passed",
            CheckResult::PassedBeforeChanges => " passed, and files changed after that",
            CheckResult::StatusHidden => " ran, but the command hid whether it passed",
            CheckResult::NotPassed => " has no recorded success",
        })
}
