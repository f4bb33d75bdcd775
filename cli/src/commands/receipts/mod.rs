//! `receipts`: reading and keeping the journal.
//!
//! Each subcommand has a file. `source` opens the journal or what `--from` names, `filter` has the
//! flags that narrow it, and `render` prints one receipt.

mod fail_on;
mod filter;
mod list;
mod prune;
mod render;
mod show;
mod source;
mod stats;
mod tail;

use std::process::ExitCode;

use anyhow::{Context, Result};
use scout_proto::layout::JOURNAL_DIR;
use scout_receipts::Store;

pub(super) use self::filter::moment;
pub(super) use self::source::{Source, SourceArgs};
use super::receipts_export;
use crate::args::RepoArgs;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List receipts, newest first, and whether each call then ran
    #[command(after_help = examples!("receipts list --decision ask,deny --since 2h", "receipts list --path infra --json"))]
    List(list::Args),
    /// Show one receipt
    #[command(after_help = examples!("receipts show 2026-01-02T03-04-05-678901Z-9f3a"))]
    Show(show::Args),
    /// Print receipts as they are written
    #[command(after_help = examples!("receipts tail", "receipts tail --json --decision deny"))]
    Tail(tail::Args),
    /// Show what was denied, what prompts most and which protected files were touched
    #[command(after_help = examples!("receipts stats --since 7d", "receipts stats --from /var/log/frontier-scout --by repo", "receipts stats --fail-on ask,deny,unaccounted,unguarded,refused"))]
    Stats(stats::Args),
    /// Delete old receipts
    #[command(after_help = examples!("receipts prune --older-than 90d"))]
    Prune(prune::Args),
    /// Write the receipts that name a branch's changed files, to commit them with it
    #[command(after_help = examples!("receipts export --base origin/main"))]
    Export(receipts_export::Args),
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    match args.command {
        Command::List(args) => list::run(args),
        Command::Show(args) => show::run(args),
        Command::Tail(args) => tail::run(args),
        Command::Stats(args) => stats::run(args),
        Command::Prune(args) => prune::run(args),
        Command::Export(args) => receipts_export::run(args),
    }
}

fn open_store(repo: &RepoArgs) -> Result<Store> {
    Store::open(&crate::args::journal_root(&repo.checkout()?))
        .with_context(|| format!("cannot read {JOURNAL_DIR}"))
}
