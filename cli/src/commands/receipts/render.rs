//! A receipt as one row of text, or as JSON.

use std::io::{self, Write};

use scout_policy::Mode;
use scout_proto::Decision;
use scout_receipts::{Kind, Listed, Receipt, SHORT_SESSION_CHARS, Status};
use scout_redact::printable;

use crate::output;
use crate::style::{self, paint};

const ROW_SUMMARY_CHARS: usize = 160;

/// Another release, or another hand, may have written the receipt, so it is redacted again.
pub(super) fn scrubbed(listed: Listed) -> Listed {
    Listed {
        receipt: listed.receipt.scrubbed(),
        ..listed
    }
}

/// `with_origin` adds the repository and the user.
pub(super) fn write_row(out: &mut impl Write, listed: Listed, with_origin: bool) -> io::Result<()> {
    let listed = scrubbed(listed);
    let receipt = &listed.receipt;
    let ruling = receipt.ruling().filter(|_| receipt.realized.is_none());
    let state = paint(
        ruling.map_or(style::FAINT, style::of_decision),
        format_args!("{:<14}", state(&listed)),
    );
    let (summary, ellipsis) = match receipt.task_summary.char_indices().nth(ROW_SUMMARY_CHARS) {
        Some((end, _)) => (receipt.task_summary.get(..end).unwrap_or_default(), "…"),
        None => (receipt.task_summary.as_str(), ""),
    };
    let origin = if with_origin {
        format!(
            "{}  {}  ",
            printable(receipt.project()),
            printable(receipt.person())
        )
    } else {
        String::new()
    };
    writeln!(
        out,
        "{}  {state}  {}  {origin}{}{ellipsis}",
        printable(&receipt.receipt_id),
        paint(
            style::FAINT,
            format_args!("{:<20}", printable(actor(receipt)))
        ),
        printable(summary)
    )
}

/// Who acted: the agent with the start of its session's id, or else a person.
fn actor(receipt: &Receipt) -> String {
    match (receipt.agent_name(), &receipt.session_id) {
        (Some(agent), Some(session)) => format!("{agent} {session:.SHORT_SESSION_CHARS$}"),
        (agent, _) => agent.unwrap_or("user").to_owned(),
    }
}

/// What was decided and what came of it, such as `ask, not run`.
pub(super) fn state(
    Listed {
        receipt,
        ran,
        ending,
    }: &Listed,
) -> String {
    let word = |status| match status {
        Status::Ran => "ran",
        Status::Failed => "failed",
        Status::Backgrounded => "backgrounded",
    };
    let decision = receipt.ruling().map_or("none", Decision::as_str);
    let decided = match (receipt.kind, &receipt.realized) {
        (Kind::EndOfTurn, _) => "end of turn".to_owned(),
        (Kind::SessionStart, _) => "session start".to_owned(),
        (Kind::UserCommand, _) => "command".to_owned(),
        (Kind::ConfigChange, _) => format!("settings: {decision}"),
        (Kind::StaticPolicyAssessment, _) => format!("check: {decision}"),
        (Kind::AgentAction, Some(realized)) => {
            format!("end: {}", word(realized.status.unwrap_or(Status::Ran)))
        }
        _ if receipt.deferred => "deferred".to_owned(),
        _ if receipt.mode == Mode::Observe => format!("would {decision}"),
        _ => decision.to_owned(),
    };
    let was_asked = receipt.deferred || receipt.ruling() == Some(Decision::Ask);
    match ending {
        Some(status) => format!("{decided}, {}", word(*status)),
        None if was_asked && *ran == Some(false) => format!("{decided}, not run"),
        None => decided,
    }
}

pub(super) fn write_json(out: &mut impl Write, json: &str) -> io::Result<()> {
    // Nearly every receipt is plain ASCII, which JSON has already made inert.
    if json.is_ascii() && !json.contains('\x7f') {
        out.write_all(json.as_bytes())
    } else {
        out.write_all(output::inert_json(json).as_bytes())
    }
}
