//! `receipts prune`.

use std::process::ExitCode;

use anyhow::{Context, Result};
use jiff::Timestamp;
use scout_proto::layout::JOURNAL_DIR;

use crate::args::RepoArgs;
use crate::output::count;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    repo: RepoArgs,
    /// An age such as 12h or 90d, a date in UTC, or an RFC 3339 time
    #[arg(long, value_name = "AGE", value_parser = super::filter::moment)]
    older_than: Timestamp,
    /// Only say how many would go
    #[arg(long)]
    dry_run: bool,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let pruned = super::open_store(&args.repo)?.prune(args.older_than, args.dry_run);
    let pruned = count(
        pruned.with_context(|| format!("cannot prune {JOURNAL_DIR}"))?,
        "receipt",
    );
    say!(
        "{} {pruned} from before {:.0}.",
        if args.dry_run {
            "Would delete"
        } else {
            "Deleted"
        },
        args.older_than
    );
    Ok(ExitCode::SUCCESS)
}
