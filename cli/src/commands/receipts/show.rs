//! `receipts show`.

use std::process::ExitCode;

use anyhow::Result;
use scout_receipts::Listed;

use super::render;
use crate::args::RepoArgs;
use crate::output::{self, shown};
use crate::style::{self, paint};

#[derive(clap::Args)]
pub(super) struct Args {
    /// An id from `receipts list`, or the name of a receipt's file
    id: String,
    #[command(flatten)]
    repo: RepoArgs,
    /// Print the receipt as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let Some(listed) = super::open_store(&args.repo)?
        .find(&args.id)?
        .map(render::scrubbed)
    else {
        say!(
            "Receipt not found: {}. `frontier-scout receipts list` shows the ids.",
            shown(&args.id)
        );
        return Ok(ExitCode::FAILURE);
    };
    if args.json {
        output::json(&listed)?;
    } else {
        print(&listed);
    }
    Ok(ExitCode::SUCCESS)
}

fn print(listed: &Listed) {
    let receipt = &listed.receipt;
    say!(
        "{}",
        paint(
            style::HEADING,
            format_args!("Receipt {}", shown(&receipt.receipt_id))
        )
    );
    rows("decision", [render::state(listed)]);
    rows("time", [&receipt.timestamp]);
    rows("task", [&receipt.task_summary]);
    rows(
        "command",
        receipt
            .command
            .iter()
            .filter(|command| !receipt.task_summary.ends_with(*command)),
    );
    rows(
        "argument",
        (receipt.arguments.iter())
            .flat_map(|(name, texts)| texts.iter().map(move |text| format!("{name}: {text}"))),
    );
    rows(
        "reason",
        receipt
            .reasons
            .iter()
            .map(|reason| format!("{}: {}", reason.rule_id, reason.message)),
    );
    rows("files", &receipt.files_considered);
    rows("protected", &receipt.files_protected);
    rows("outside", &receipt.files_out_of_scope);
    rows("reads", &receipt.files_read);
    rows("flagged", &receipt.files_flagged);
    rows(
        "passed",
        receipt
            .realized
            .iter()
            .flat_map(|realized| &realized.checks_passed),
    );
    rows(
        "model",
        receipt
            .decision_model
            .iter()
            .flat_map(serde_json::to_string),
    );
    rows("warning", &receipt.warnings);
    for (label, value) in [
        ("directory", &receipt.cwd),
        ("remote", &receipt.remote),
        ("branch", &receipt.git_branch),
        ("commit", &receipt.git_commit),
        ("user", &receipt.user),
        ("git user", &receipt.git_email),
        ("host", &receipt.host),
        ("session", &receipt.session_id),
        ("policy", &receipt.policy_hash),
    ] {
        rows(label, value);
    }
}

fn rows(mut label: &str, values: impl IntoIterator<Item: AsRef<[u8]>>) {
    for value in values {
        say!("  {:<10} {}", std::mem::take(&mut label), shown(value));
    }
}
