//! A replay's report as text.

use scout_advisor::replay::{CallGroup, Difference, Report, Shares, Skipped};
use scout_decide::Ruling;

use crate::output::{count, shown};
use crate::style::{self, paint};

const BAR_WIDTH: usize = 30;
const ROWS: usize = 10;

pub(super) fn report(report: &Report, offers_apply: bool) {
    if report.shares.calls == 0 {
        say!(
            "No past tool calls were found. Use an agent here first, or name transcripts to read."
        );
    } else {
        chart(&report.shares, report.baseline.as_ref());
        if report.baseline.is_some() && report.changes.is_empty() {
            say!("\nThe two policies decide every call alike.");
        }
        section(
            "What changes",
            &report.changes,
            |Difference { from, to, cause }| {
                (
                    cause,
                    format!("{} -> {}  {}", name(*from), name(*to), label(cause)),
                    shown(&cause.example),
                )
            },
        );
        section("Denied", &report.denied, |cause| {
            (cause, shown(&cause.example), label(cause))
        });
        section("Causes of prompts", &report.prompts, |cause| {
            (cause, label(cause), shown(&cause.example))
        });
        suggestions(report, offers_apply);
    }
    skipped(report.skipped);
}

fn name(outcome: Ruling) -> &'static str {
    match outcome {
        Ruling::Allow => "allow",
        Ruling::LeaveToAgent => "deferred",
        Ruling::Ask => "ask",
        Ruling::Deny => "deny",
    }
}

fn chart(shares: &Shares, baseline: Option<&Shares>) {
    say!(
        "{}",
        paint(style::HEADING, count(shares.calls, "past tool call"))
    );
    for (outcome, style) in [
        (Ruling::Allow, style::GOOD),
        (Ruling::LeaveToAgent, style::FAINT),
        (Ruling::Ask, style::CAUTION),
        (Ruling::Deny, style::BAD),
    ] {
        let (calls, before) = (
            shares.of(outcome),
            baseline.map(|baseline| baseline.of(outcome)),
        );
        if outcome == Ruling::LeaveToAgent && calls + before.unwrap_or_default() == 0 {
            continue;
        }
        let bar = paint(
            style,
            format!(
                "{:BAR_WIDTH$}",
                "█".repeat((calls * BAR_WIDTH).div_ceil(shares.calls))
            ),
        );
        let percent = 100.0 * calls as f64 / shares.calls as f64;
        let before = before
            .map(|before| format!("  (was {before})"))
            .unwrap_or_default();
        say!(
            "  {:<8} {bar} {percent:>5.1}% {calls:>7}{before}",
            name(outcome)
        );
    }
}

fn label(cause: &CallGroup) -> String {
    if cause.subject.is_empty() {
        cause.rule_id.to_owned()
    } else {
        format!("{}: {}", cause.rule_id, shown(&cause.subject))
    }
}

fn section<T>(heading: &str, items: &[T], describe: impl Fn(&T) -> (&CallGroup, String, String)) {
    if !items.is_empty() {
        say!("\n{}", paint(style::HEADING, heading));
    }
    for (cause, title, detail) in items.iter().take(ROWS).map(describe) {
        row(cause.count, &title, &detail);
    }
    if items.len() > ROWS {
        say!(
            "{:9}and {} more, which `--json` lists",
            "",
            items.len() - ROWS
        );
    }
}

fn row(number: usize, title: &str, detail: &str) {
    say!(
        "{number:>7}  {title}\n{:9}{}",
        "",
        paint(style::FAINT, detail)
    );
}

fn suggestions(report: &Report, offers_apply: bool) {
    if report.suggestions.is_empty() {
        return;
    }
    let heading = format!(
        "Rules that would save {} of {}",
        report.prompts_saved,
        count(report.shares.ask, "prompt")
    );
    say!("\n{}", paint(style::HEADING, heading));
    for rule in &report.suggestions {
        row(
            rule.saves,
            &format!(
                "{}: {}",
                rule.key,
                paint(style::COMMAND, shown(&rule.value))
            ),
            &shown(&rule.example),
        );
    }
    if offers_apply {
        say!("\nRun this again with `--apply` to choose among them.");
    }
}

fn skipped(
    Skipped {
        unknown,
        torn,
        huge,
        incomplete,
    }: Skipped,
) {
    let kinds = [
        (unknown, "unknown line"),
        (torn, "torn line"),
        (huge, "huge line"),
        (incomplete, "incomplete receipt"),
    ];
    let counts: Vec<_> = kinds
        .into_iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, it)| count(number, it))
        .collect();
    if !counts.is_empty() {
        say!("\nSkipped {}.", counts.join(", "));
    }
}
