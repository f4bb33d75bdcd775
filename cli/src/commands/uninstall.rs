//! `uninstall`: takes back what `compile` or `install --user` added.

use std::process::ExitCode;

use anyhow::Context;
use scout_compiler::{compile, user};
use scout_proto::Agent;
use scout_proto::layout::POLICY_FILE;
use scout_proto::state::SessionsDirectory;

use crate::args::RepoArgs;
use crate::changes;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    repo: RepoArgs,
    /// From your own Claude Code settings, and not from the repository
    #[arg(long)]
    user: bool,
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let checkout = args.repo.checkout()?;
    let plan = if args.user {
        user::plan_removal(&Agent::ALL)?
    } else {
        compile::plan_removal(&checkout)?
    };
    changes::apply(&plan)?;
    if plan.pending().next().is_none() {
        say!("There was nothing to remove.");
    }
    if let Some(sessions) = SessionsDirectory::of(&checkout.root).filter(|_| !args.user) {
        sessions
            .release()
            .context("cannot release the running sessions")?;
    }
    if scout_hook_shim::control::stop(&checkout).context("cannot stop the daemon")? {
        say!("The daemon has stopped.");
    }
    if !args.user && checkout.root.join(POLICY_FILE).exists() {
        say!(
            "The policy and the receipts are kept. Hooks from `install --user` apply the policy until it is deleted."
        );
    }
    Ok(ExitCode::SUCCESS)
}
