//! `receipts stats`.

use std::process::ExitCode;

use anyhow::Result;
use scout_proto::Decision;
use scout_receipts::{Cause, Stats};

use super::filter::{self, FilterArgs};
use crate::args::RepoArgs;
use crate::output::{self, count, shown};
use crate::style::{self, paint};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    repo: RepoArgs,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    /// Exit 1 if any call got one of these decisions
    #[arg(long, value_name = "DECISION", value_delimiter = ',', value_parser = filter::decision())]
    fail_on: Vec<Decision>,
    /// Show this many causes of denials, and of prompts
    #[arg(long, value_name = "COUNT", default_value_t = 10)]
    top: usize,
    #[command(flatten)]
    filter: FilterArgs,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let stats = Stats::of(
        super::open_store(&args.repo)?.list(&args.filter.into())?,
        args.top,
    )?;
    if args.json {
        output::json(&stats)?;
    } else {
        print(&stats);
    }
    super::warn_of_unreadable(stats.unreadable);
    if stats.calls == 0 && !args.fail_on.is_empty() {
        output::warn(
            "no call was recorded; if an agent ran here, check the guard with `frontier-scout doctor`",
        );
    }
    let fails = args
        .fail_on
        .iter()
        .any(|decision| stats.count(*decision) > 0);
    Ok(if fails {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}

fn print(stats: &Stats) {
    let Stats {
        allow,
        ask,
        asked_and_ran,
        deny,
        ..
    } = stats;
    say!(
        "{}: {allow} allowed, {ask} asked ({asked_and_ran} then ran), {deny} denied",
        count(stats.calls, "call")
    );
    for (label, number) in [
        ("Left to Claude Code's own rules", stats.deferred),
        ("Only observed, not enforced", stats.observed),
        ("Findings at the end of a turn", stats.end_of_turn_findings),
        ("Refused changes of settings", stats.refused_config_changes),
    ] {
        if number > 0 {
            say!("{label}: {number}");
        }
    }
    print_causes("Denied", &stats.denied);
    print_causes("Prompts", &stats.prompts);
}

fn print_causes(heading: &str, causes: &[Cause]) {
    if !causes.is_empty() {
        say!("\n{}", paint(style::HEADING, heading));
    }
    for cause in causes {
        let ran = if cause.ran > 0 {
            format!(" ({} ran)", cause.ran)
        } else {
            String::new()
        };
        say!("{:>7}  {}{ran}", cause.count, shown(&cause.example));
        say!("{:>7}  {}", "", paint(style::FAINT, shown(&cause.message)));
    }
}
