//! `uninstall`: takes back what `compile` or `install --user` added.

use std::process::ExitCode;

use anyhow::Context;
use scout_compiler::{compile, hook_link, user};
use scout_proto::Agent;
use scout_proto::layout::POLICY_FILE;
use scout_proto::state::SessionsDirectory;

use crate::args::{self, RepoArgs};
use crate::changes;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    repo: RepoArgs,
    /// From your own settings, and not from the repository
    #[arg(long)]
    user: bool,
    /// With `--user`, for this agent alone; may be repeated
    #[arg(long, value_name = "NAME", requires = "user", value_parser = args::agent_parser())]
    agent: Vec<Agent>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let checkout = args.repo.checkout()?;
    let is_for_all_agents = args.agent.is_empty();
    let plan = if args.user && is_for_all_agents {
        user::plan_removal(&Agent::ALL)?
    } else if args.user {
        user::plan_removal(&args::distinct(&args.agent))?
    } else {
        compile::plan_removal(&checkout)?
    };
    changes::apply(&plan)?;
    if args.user
        && is_for_all_agents
        && let Some(link) = hook_link::remove()?
    {
        changes::report_link(&link, "removed");
    }
    if plan.pending().next().is_none() {
        say!("There was nothing to remove.");
    }
    if let Some(sessions) =
        SessionsDirectory::following_moves(&checkout.root, &checkout.git_dir).filter(|_| !args.user)
    {
        sessions
            .release(&checkout.git_dir)
            .context("cannot release the running sessions")?;
    }
    if scout_hook_shim::control::stop(&checkout).context("cannot stop the daemon")? {
        say!("The daemon has stopped.");
    }
    if !args.user && checkout.root.join(POLICY_FILE).exists() {
        say!(
            "The policy and the receipts are kept. Hooks from `install --user` apply the policy \
            until it is deleted."
        );
    }
    Ok(ExitCode::SUCCESS)
}
