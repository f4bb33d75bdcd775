//! `compile`: writes what follows from the policy, or checks that it is up to date.

use std::path::PathBuf;
use std::process::ExitCode;

use scout_compiler::compile::{self, Options};

use crate::args::PolicyArgs;
use crate::output::shown_path;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    policy: PolicyArgs,
    /// Write the settings and the workflow under this directory; the lock stays beside the policy
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (checkout, policy) = args.policy.load()?;
    let plan = compile::plan(&checkout, &policy, &Options { out: args.out })?;
    plan.apply()?;
    plan.pending().for_each(|change| say!("wrote {}", shown_path(&change.path)));
    Ok(ExitCode::SUCCESS)
}
