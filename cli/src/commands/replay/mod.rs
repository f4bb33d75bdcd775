//! `replay`: judges past tool calls under a policy.
//!
//! The advisor does the judging. `render` prints its report, and `apply` saves its suggestions.

mod apply;
mod render;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use scout_advisor::replay::{self, History};
use scout_policy::Effective;
use scout_proto::layout::POLICY_FILE;

use crate::args::{RepoArgs, load_policy, other_layers};
use crate::output;

/// A shorter run shows no progress bar.
const LONG_RUN: Duration = Duration::from_millis(500);
const BYTES_PER_UPDATE: u64 = 1 << 20;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Transcripts, receipts, or directories of them [default: this repository's transcripts and
    /// journal]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    repo: RepoArgs,
    /// Judge under this policy, and compare with the repository's; given twice, compare the second
    /// with the first
    #[arg(long, value_name = "FILE")]
    policy: Vec<PathBuf>,
    /// Print the whole report as JSON
    #[arg(long, conflicts_with = "apply")]
    json: bool,
    /// Offer each suggested rule, add those that you accept to the policy, and compile it
    #[arg(long)]
    apply: bool,
    /// Accept every suggested rule
    #[arg(long, short, requires = "apply")]
    yes: bool,
    /// Add the rules to your own for this clone, and leave the policy as it is
    #[arg(long, requires = "apply")]
    personal: bool,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let checkout = args.repo.checkout()?;
    let in_force = checkout.root.join(POLICY_FILE);
    let file = args.policy.last().unwrap_or(&in_force);
    let layers = other_layers(&checkout)?;
    let load = |file: &PathBuf| -> Result<Effective> {
        Ok(Effective::new(load_policy(file)?, layers.clone())?)
    };
    let policy = load(file)?;
    let baseline = match args.policy.as_slice() {
        [] => None,
        [_] => load(&in_force)
            .ok()
            .filter(|baseline| baseline.hash() != policy.hash()),
        [first, _] => Some(load(first)?),
        _ => bail!(
            "give `--policy` at most twice: the policy to compare with, and then the one to \
            judge under"
        ),
    };
    let history = if args.paths.is_empty() {
        History::of(&checkout)
    } else {
        History::named(&checkout, &args.paths)?
    };
    let report = replay::replay(
        &history,
        &policy,
        baseline.as_ref(),
        progress_bar(history.bytes())?,
    )?;
    if args.json {
        output::json(&report)?;
    } else {
        render::report(&report, !args.apply);
    }
    if args.personal {
        apply::personally(&checkout, report.suggestions, args.yes)?;
    } else if args.apply {
        apply::run(&checkout, file, report.suggestions, args.yes)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// The bar is drawn only at a terminal, and cleared when this is dropped.
fn progress_bar(total_bytes: u64) -> Result<impl FnMut(u64)> {
    let style =
        ProgressStyle::with_template("{wide_bar} {decimal_bytes} of {decimal_total_bytes}")?;
    let (bar, started, mut unshown) = (
        ProgressBar::new(total_bytes).with_style(style),
        Instant::now(),
        0,
    );
    Ok(move |bytes| {
        unshown += bytes;
        if unshown >= BYTES_PER_UPDATE && started.elapsed() >= LONG_RUN {
            bar.inc(std::mem::take(&mut unshown));
        }
    })
}
