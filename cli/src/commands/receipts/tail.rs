//! `receipts tail`.

use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use scout_proto::layout::JOURNAL_DIR;
use scout_receipts::{Filter, Follower};

use super::filter::FilterArgs;
use super::render;
use crate::args::RepoArgs;
use crate::output;

const POLL_INTERVAL: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    repo: RepoArgs,
    /// Print each receipt as one line of JSON
    #[arg(long)]
    json: bool,
    /// Begin with this many of the latest receipts
    #[arg(long, short = 'n', value_name = "COUNT", default_value_t = 10)]
    lines: usize,
    #[command(flatten)]
    filter: FilterArgs,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let filter = Filter::from(args.filter);
    let follower = Follower::new(&args.repo.checkout()?.main_root, &filter, args.lines);
    let mut follower = follower.with_context(|| format!("cannot read {JOURNAL_DIR}"))?;
    let mut out = output::stdout();
    loop {
        follower.poll(|receipt| {
            if !filter.admits(&receipt) {
                Ok(())
            } else if args.json {
                render::write_json(
                    &mut out,
                    &(serde_json::to_string(&receipt.scrubbed())? + "\n"),
                )
            } else {
                render::write_row(&mut out, receipt.into())
            }
        })?;
        out.flush()?;
        std::thread::sleep(POLL_INTERVAL);
    }
}
