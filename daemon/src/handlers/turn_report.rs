//! Tells the agent, the user and the journal what the check found.

use scout_proto::RuleId;
use scout_proto::reply::Response;
use scout_receipts::{Kind, Reason, Severity};

use super::{EventContext, receipts};
use crate::turn::{Findings, UnapprovedChange};

const MAX_SHOWN: usize = 20;

/// Gives the response that holds the agent, if it is to be held.
pub(super) fn deliver(cx: &EventContext, found: &Findings) -> Response {
    let Findings {
        unapproved: findings,
        checks_due,
        holds_agent,
        ..
    } = found;
    if !checks_due.is_empty() {
        let checks = checks_due
            .iter()
            .map(|check| format!("`{check}`"))
            .collect::<Vec<_>>()
            .join(", ");
        cx.user.tell(&format!(
            "Frontier Scout: required checks not seen to pass since the last change: {checks}"
        ));
    }
    if findings.is_empty() {
        return Response::Silence;
    }
    let summary = "these files changed during this turn, and no call that the user approved accounts for them";
    let mut receipt = receipts::new(cx, Kind::EndOfTurn);
    receipt.task_summary = format!(
        "End of turn: {} changed",
        scout_redact::count(findings.len(), "protected or out-of-scope file")
    );
    receipt.files_flagged = findings
        .iter()
        .map(|finding| finding.path.clone())
        .collect();
    receipt.required_checks = checks_due.iter().cloned().collect();
    let (rule_id, message) = (
        RuleId::TurnUnaccountedChange.to_string(),
        summary.to_owned(),
    );
    receipt.reasons.push(Reason {
        severity: Severity::High,
        rule_id,
        message,
        tool_name: None,
    });
    receipts::store_or_tell(cx, receipt);

    let list = list_of(findings);
    cx.user.tell(
        "Frontier Scout: files changed outside the agent's scope, with no call that you approved:",
    );
    list.iter().for_each(|line| cx.user.tell(line));
    if !holds_agent {
        return Response::Silence;
    }
    Response::HoldTurn(format!(
        "Frontier Scout: {summary}.\n{}\nThe user or another agent may have made these changes, so check before you touch \
         them. If your own commands did, you may undo what was not meant. Tell the user what \
         happened.",
        list.join("\n")
    ))
}

/// Protected files come first, so that a flood of others cannot push them out of view.
fn list_of(findings: &[UnapprovedChange]) -> Vec<String> {
    let (protected, others): (Vec<_>, Vec<_>) =
        findings.iter().partition(|finding| finding.is_protected);
    let line = |it: &UnapprovedChange| {
        format!(
            "- {} ({})",
            it.path.replace('`', r"\x60"),
            if it.is_protected {
                "protected"
            } else if it.is_outside_task {
                "outside the task's scope"
            } else {
                "out of scope"
            }
        )
    };
    let mut lines: Vec<_> = protected
        .into_iter()
        .chain(others)
        .take(MAX_SHOWN)
        .map(line)
        .collect();
    if findings.len() > MAX_SHOWN {
        lines.push(format!(
            "and {} more, which `frontier-scout receipts list` leads to",
            findings.len() - MAX_SHOWN
        ));
    }
    lines
}
