//! `install --user`: the hooks in the user's own settings, which Claude Code reads wherever it starts.

use std::process::ExitCode;

use scout_compiler::user;
use scout_proto::Agent;

use crate::changes;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Into your own Claude Code settings; a repository's settings are written by `compile`
    #[arg(long = "user", required = true)]
    _user: bool,
}

pub(crate) fn run(_: Args) -> anyhow::Result<ExitCode> {
    changes::apply(&user::plan(&[Agent::default()])?)?;
    say!(
        "Starts in a subdirectory are now guarded. In a repository with no policy, the hook does nothing."
    );
    say!(
        "Run `frontier-scout uninstall --user` before you remove the binaries: a missing hook blocks every call."
    );
    Ok(ExitCode::SUCCESS)
}
