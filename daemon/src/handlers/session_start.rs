//! The start of a session: tell the agent its scope, and the user what is amiss.

use scout_decide::broken_policy_reason;
use scout_policy::{Effective, Layer, Mode, Unlisted};
use scout_proto::layout::POLICY_FILE;
use scout_proto::reply::Response;
use scout_receipts::Kind;
use scout_redact::shown;

use super::{EventContext, receipts};

/// The brief is paid for in every request to the model, so long lists are cut.
const LIST_BUDGET: usize = 600;

/// Briefs the agent, unless the policy only observes. The receipt tells an idle machine from an
/// unguarded one.
pub(super) fn greet(cx: &EventContext) -> Response {
    let mut receipt = receipts::new(cx, Kind::SessionStart);
    receipt.task_summary = format!("A session of {} started", cx.adapter().title());
    receipts::store_or_tell(cx, receipt);

    let rules = match &cx.guard().rules {
        Ok(rules) => rules,
        Err(error) => {
            let trouble = broken_policy_reason(error);
            cx.user.tell(&trouble);
            return Response::Brief(trouble);
        }
    };
    let (state, response) = match cx.guard().mode() {
        // A brief would change what the agent does, which is what a trial sets out to measure.
        Mode::Observe => (
            "observe mode: it records calls and decides nothing",
            Response::Silence,
        ),
        Mode::Enforce => ("enforce mode", Response::Brief(briefing(rules.effective()))),
    };
    cx.user.tell(&format!("Frontier Scout is on, in {state}."));
    if let Some(gap) = cx.adapter().gap_in_cover(cx.environment) {
        cx.user.tell(gap);
    }
    response
}

fn briefing(effective: &Effective) -> String {
    let policy = effective.policy();
    let mut lines = Vec::new();
    let mut lists = Vec::new();
    if effective.has_repository_policy() {
        lines.push(format!(
            "Frontier Scout checks each tool call against {POLICY_FILE}."
        ));
        lists.push(("You may change", &policy.allowed_file_globs));
    } else {
        lines.push(
            "Frontier Scout checks each tool call against the organisation's baseline.".to_owned(),
        );
    }
    for task in effective.layers().of(Layer::Task) {
        lists.push((
            "The user has narrowed this task's scope. Change only",
            &task.loaded.policy().allowed_file_globs,
        ));
    }
    lists.extend([
        (
            "Changes here need the user's approval",
            &policy.protected_file_globs,
        ),
        (
            "These commands run without a prompt",
            &policy.allowed_shell_commands,
        ),
        ("These always prompt the user", &policy.ask_shell_commands),
        (
            "These are denied, in any spelling",
            &policy.blocked_shell_commands,
        ),
        (
            "A push to these branches needs the user's approval",
            &policy.protected_branches,
        ),
        (
            "These should pass after your changes",
            &policy.required_checks,
        ),
    ]);
    for (label, items) in lists {
        if !items.is_empty() {
            lines.push(line(label, items));
        }
    }
    if !policy.required_checks.is_empty() {
        lines.push("To pipe a check's output, start the command with `set -o pipefail;`, or a failure goes unseen.".to_owned());
    }
    let others = match policy.unlisted {
        _ if !effective.has_repository_policy() => "",
        Unlisted::Deny => "Other files need approval, and other programs are denied. ",
        _ => "Other files need approval, and other programs may prompt the user. ",
    };
    lines.push(format!(
        "{others}Do not work around a refusal: tell the user."
    ));
    lines.join("\n")
}

fn line(label: &str, items: &[String]) -> String {
    let mut spent = 0;
    let within_budget = |item: &String| {
        spent += item.len();
        spent <= LIST_BUDGET
    };
    let mut shown: Vec<_> = items.iter().map(shown).take_while(within_budget).collect();
    if shown.len() < items.len() {
        shown.push(format!(
            "and {} more in the policy",
            items.len() - shown.len()
        ));
    }
    format!("{label}: {}", shown.join(", "))
}
