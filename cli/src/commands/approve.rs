//! `approve`: shows what needs approval, asks, and signs it.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use jiff::{SignedDuration, Span, SpanRelativeTo};
use scout_verifier::Draft;

use crate::args::{RepoArgs, confirm};
use crate::output::{count, warn};
use crate::style::{self, paint};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    repo: RepoArgs,
    /// The branch or commit that the change will be merged into
    #[arg(long, value_name = "REF", aliases = ["b", "ba", "bas"])]
    base: String,
    /// The organisation's baseline that CI applies, to sign the paths that it protects too
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Your private SSH key, or the public key of one that your SSH agent holds
    #[arg(long, value_name = "KEYFILE")]
    key: PathBuf,
    /// How long the approval holds, such as 12h or 30d
    #[arg(long, value_name = "DURATION", default_value = "14d", value_parser = lifetime)]
    expires_in: SignedDuration,
    /// Sign without asking
    #[arg(long)]
    yes: bool,
}

fn lifetime(text: &str) -> Result<SignedDuration, &'static str> {
    let duration = text
        .parse::<Span>()
        .and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
    duration
        .ok()
        .filter(SignedDuration::is_positive)
        .ok_or("give a time of up to weeks, such as 90m, 12h, 30d or 8w")
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let draft = Draft::of(
        &args.repo.directory()?,
        &args.base,
        args.baseline.as_deref(),
    )?;
    let lines = draft.lines();
    if lines.is_empty() {
        say!("Nothing to approve: no committed change is protected or out of scope.");
        return Ok(ExitCode::SUCCESS);
    }
    say!(
        "{}",
        paint(
            style::HEADING,
            format_args!("{} to approve", count(lines.len(), "committed change"))
        )
    );
    for line in &lines {
        say!(
            "  {:<8} {}  {}",
            line.verb,
            line.path,
            paint(style::FAINT, format_args!("({})", line.reason))
        );
    }
    let (from, to) = draft.range();
    say!(
        "Read them with {}",
        paint(style::COMMAND, format_args!("git diff {from:.12} {to:.12}"))
    );
    ensure!(
        args.yes || confirm("Sign exactly these changes?")?,
        "nothing was signed; answer `y`, or pass `--yes`"
    );

    let written = draft.sign(&args.key, args.expires_in)?;
    match &written.approver {
        Some(approver) => say!("Signed as {approver}, until {}.", written.expires),
        None => warn(
            "this key is not among the `approvers` of the base's policy, so the statement \
            approves nothing",
        ),
    }
    say!(
        "Commit {}. Any further edit to these paths needs a new approval.",
        paint(style::COMMAND, &written.file)
    );
    Ok(ExitCode::SUCCESS)
}
