//! `doctor`: one line for each check.

use std::process::ExitCode;

use scout_compiler::doctor::{self, Status};

use crate::args::RepoArgs;
use crate::output::{self, shown};
use crate::style::{self, paint};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    repo: RepoArgs,
    /// Print the checks as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let checks = doctor::examine(&args.repo.checkout()?, crate::build_id());
    if args.json {
        output::json(&checks)?;
    } else {
        let width = checks
            .iter()
            .map(|check| check.name.len())
            .max()
            .unwrap_or(0);
        for check in &checks {
            let status = match check.status {
                Status::Pass => paint(style::GOOD, "pass"),
                Status::Warn => paint(style::CAUTION, "warn"),
                Status::Fail => paint(style::BAD, "FAIL"),
            };
            say!("{status}  {:width$}  {}", check.name, shown(&check.detail));
        }
    }
    Ok(if checks.iter().any(|check| check.status == Status::Fail) {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}
