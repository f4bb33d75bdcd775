//! Shows a verdict to a person: each effect, the rule behind it, and what would allow the call.

use std::ops::Range;

use scout_engine::{
    Cause, JudgedEffect, Lift, PolicyEntry, Span, Stake, Verdict, stake_of_listing,
};
use scout_policy::{Effective, Key, Layer, Mode};
use scout_proto::Decision;
use scout_proto::call::{Action, Call};
use scout_redact::{printable, redact};

use crate::output::{shown, shown_path};
use crate::style::{self, paint};

pub(super) fn print(verdict: &Verdict, call: &Call, policy: &Effective, mode: Mode) {
    say!(
        "{}: {}",
        paint(
            style::of_decision(verdict.decision),
            verdict.decision.as_str()
        ),
        shown(&verdict.reason)
    );
    if let (Action::Shell { command, .. }, Some(span)) = (&call.action, verdict.span) {
        say!();
        underline(command, span, verdict.decision);
    }
    say!();
    let subjects: Vec<_> = verdict
        .effects
        .iter()
        .map(|effect| shown(&effect.subject))
        .collect();
    let width = subjects
        .iter()
        .map(|subject| subject.chars().count())
        .max()
        .unwrap_or(0)
        .min(40);
    for (effect, subject) in verdict.effects.iter().zip(subjects) {
        let decision = paint(
            style::of_decision(effect.decision),
            format!("{:5}", effect.decision.as_str()),
        );
        let rule = effect
            .rule
            .as_ref()
            .map(|rule| format!(": {}", located(rule, "in", policy)))
            .unwrap_or_default();
        let kind = format!("{:?}", effect.kind).to_lowercase();
        say!(
            "  {decision} {kind:7} {subject:width$}  {}",
            paint(style::FAINT, format!("{}{rule}", effect.cause.id()))
        );
    }
    if verdict.left_to_agent && !policy.has_repository_policy() {
        return say!("\nThe hook leaves this call to the agent's own permission rules.");
    }
    print_remedies(verdict, policy);
    if verdict.cause == Cause::McpUnproved {
        say!("\nThe hook leaves this call to the agent's own permission rules.");
    } else if verdict.left_to_agent {
        let is_unlisted = verdict.yields_to(Lift::UnlistedKey);
        let key = if is_unlisted {
            Key::Unlisted
        } else {
            Key::Unproved
        };
        say!("\nThe policy's `{key}` key leaves this call to the agent's own permission rules.");
    }
    if mode == Mode::Observe {
        say!(
            "\nThe policy's `mode` is `observe`: the hook would record this decision and not act on it."
        );
    }
}

fn print_remedies(verdict: &Verdict, policy: &Effective) {
    let change = |effect: &JudgedEffect| match (&effect.remedy, &effect.rule) {
        _ if effect.cause == Cause::OutsideTask => {
            Some("widen the task's scope with `frontier-scout scope`, or clear it".to_owned())
        }
        (Some(remedy), _) if effect.layer == Some(Layer::Organisation) => Some(format!(
            "have {} added to {} in the organisation's baseline",
            quoted(&remedy.value),
            remedy.key
        )),
        (Some(remedy), _) => Some(format!(
            "add {} to {}{}",
            quoted(&remedy.value),
            remedy.key,
            what_it_covers(remedy)
        )),
        (None, Some(rule)) => Some(format!("remove {}", located(rule, "from", policy))),
        (None, None)
            if matches!(
                effect.cause,
                Cause::ActingFlag | Cause::ChangesElsewhere | Cause::InlineCode
            ) =>
        {
            Some(format!(
                "list a pattern that spells out {} in {}",
                quoted(&effect.subject),
                Key::AllowedShellCommands
            ))
        }
        (None, None) => None,
    };
    // Removing a blocked pattern comes first, and the rest shows once it is gone.
    let deciding = || {
        verdict
            .objections()
            .filter(|effect| effect.decision == verdict.decision)
    };
    if deciding().any(|effect| effect.cause == Cause::Grave) {
        return say!(
            "\nNo rule is advised: this use is grave, so a person should decide each time. Only a \
            listed pattern that spells it would cover it."
        );
    }
    if let Some(fixed) = deciding().find(|effect| change(effect).is_none()) {
        return say!(
            "\nNo line of the policy would allow this call: `{}` always applies.",
            fixed.cause.id()
        );
    }
    let mut changes: Vec<_> = deciding().filter_map(change).collect();
    changes.dedup();
    if !changes.is_empty() {
        say!("\n{}", paint(style::HEADING, "To change the outcome:"));
        changes.iter().for_each(|change| say!("  {change}"));
    }
    let is_only_unlisted = deciding()
        .all(|effect| effect.cause == Cause::Unlisted && effect.decision == Decision::Ask);
    if !changes.is_empty() && is_only_unlisted && policy.policy().personal_rules {
        say!("To allow it for yourself alone, see `frontier-scout allow --help`.");
    }
}

/// What a person should know of a command before listing it.
fn what_it_covers(remedy: &PolicyEntry) -> String {
    if remedy.key != Key::AllowedShellCommands {
        return String::new();
    }
    match stake_of_listing(&remedy.value) {
        Stake::Reads => " (it covers only reads)".to_owned(),
        Stake::Works | Stake::Unknown | Stake::Acts => String::new(),
        stake => format!(" (a command that it covers {})", stake.words()),
    }
}

fn quoted(value: &str) -> String {
    shown(serde_json::Value::from(value).to_string())
}

fn located(rule: &PolicyEntry, preposition: &str, policy: &Effective) -> String {
    let place = match policy.source_of(rule.key, &rule.value) {
        Some(source) => {
            let line = source.line().unwrap_or(1);
            match source.layer {
                Layer::Repository if policy.layers().is_empty() => format!(" (line {line})"),
                layer => format!(" ({layer}: {}, line {line})", shown_path(source.file)),
            }
        }
        None => String::new(),
    };
    format!("{} {preposition} {}{place}", quoted(&rule.value), rule.key)
}

/// Prints the command with carets under the part that decided.
fn underline(command: &str, span: Span, decision: Decision) {
    let redacted = redact(command);
    let marked = after_redaction(command, &redacted, span);
    let mut start = 0;
    for line in redacted.split('\n') {
        let width_to = |offset: usize| {
            let before = line
                .as_bytes()
                .get(..offset.saturating_sub(start).min(line.len()));
            printable(before.unwrap_or_default()).chars().count()
        };
        say!("    {}", printable(line));
        let (from, to) = (width_to(marked.start), width_to(marked.end));
        let is_at_end = marked.is_empty() && marked.start == start + line.len();
        if from < to || is_at_end {
            say!(
                "    {:from$}{}",
                "",
                paint(style::of_decision(decision), "^".repeat((to - from).max(1)))
            );
        }
        start += line.len() + 1;
    }
}

/// The redactor must see the whole command, so a span is found again by what stayed the same at
/// either end.
fn after_redaction(command: &str, redacted: &str, span: Span) -> Range<usize> {
    let same = |(left, right): &(char, char)| left == right;
    let bytes = |(character, _): (char, char)| character.len_utf8();
    let head: usize = command
        .chars()
        .zip(redacted.chars())
        .take_while(same)
        .map(bytes)
        .sum();
    let tail: usize = command
        .chars()
        .rev()
        .zip(redacted.chars().rev())
        .take_while(same)
        .map(bytes)
        .sum();
    let moved = |offset: usize, otherwise: usize| match command.len().saturating_sub(offset) {
        _ if offset <= head => offset,
        from_end if from_end <= tail => redacted.len() - from_end,
        _ => otherwise,
    };
    let start = moved(span.start, head);
    start..moved(span.end, redacted.len() - tail).max(start)
}
