//! `install --user`: the hooks in the user's own settings, which an agent reads wherever it starts.

use std::process::ExitCode;

use scout_compiler::{agents, hook_link, user};
use scout_proto::Agent;

use crate::output::shown_path;
use crate::{args, changes};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Into your own settings; a repository's settings are written by `compile`
    #[arg(long = "user", required = true)]
    _user: bool,
    /// For this agent; may be repeated [default: those that you have used, and this repository's]
    #[arg(long, value_name = "NAME", value_parser = args::agent_parser())]
    agent: Vec<Agent>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let chosen = if args.agent.is_empty() {
        user::usual_agents(".".as_ref())
    } else {
        args::distinct(&args.agent)
    };
    let plan = user::plan(&chosen)?;
    // The link comes first, because an entry that finds no hook blocks every call.
    if let Some(link) = hook_link::create()? {
        changes::report_link(&link, "linked");
        say!(
            "An agent finds the hook at {} whatever its PATH. Run this again if you move the \
            binaries.",
            shown_path(&link)
        );
    }
    changes::apply(&plan)?;
    say!(
        "Starts of {} in a subdirectory are now guarded. In a repository with no policy, the \
        hook does nothing.",
        agents::titles(&chosen)
    );
    say!(
        "Run `frontier-scout uninstall --user` before you remove the binaries: a missing hook \
        blocks every call."
    );
    Ok(ExitCode::SUCCESS)
}
