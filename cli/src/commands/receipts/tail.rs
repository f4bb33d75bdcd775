//! `receipts tail`.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use scout_proto::layout::JOURNAL_DIR;
use scout_receipts::{Filter, Follower, Receipt, SourcesFollower};

use super::filter::FilterArgs;
use super::render;
use super::source::SourceArgs;
use crate::output;

const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// Named directories are searched for new files each time.
const SEARCH_INTERVAL: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    source: SourceArgs,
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
    let named = args.source.named()?;
    let with_origin = named.is_some();
    let mut out = output::stdout();
    let mut print = |receipt: Receipt| -> io::Result<()> {
        if !filter.admits(&receipt) {
            return Ok(());
        }
        if args.json {
            let line = serde_json::to_string(&receipt.scrubbed())? + "\n";
            render::write_json(&mut out, &line)?;
        } else {
            render::write_row(&mut out, receipt.into(), with_origin)?;
        }
        out.flush()
    };
    if let Some(sources) = named {
        let mut follower = SourcesFollower::new(sources, &filter, args.lines)?;
        loop {
            follower.poll(&mut print)?;
            std::thread::sleep(SEARCH_INTERVAL);
        }
    }
    let root = crate::args::journal_root(&args.source.repo.checkout()?);
    let follower = Follower::new(&root, &filter, args.lines);
    let mut follower = follower.with_context(|| format!("cannot read {JOURNAL_DIR}"))?;
    loop {
        follower.poll(&mut print)?;
        std::thread::sleep(POLL_INTERVAL);
    }
}
