//! `allow`: what a person lets their own agent do.

use std::process::ExitCode;

use anyhow::Result;

use crate::args::RepoArgs;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    repo: RepoArgs,
    /// Let the call that was refused with this id pass once
    #[arg(long, value_name = "ID")]
    once: String,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    super::allow_once::run(&args.repo.checkout()?, &args.once)
}
