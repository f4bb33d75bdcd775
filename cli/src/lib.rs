//! The arguments and rendering of the command line.
//!
//! `commands` has a module for each command, and `args` what they share. All that they print goes
//! through `output`. The work itself is done in the libraries.

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;
use std::sync::OnceLock;

use clap::{CommandFactory, Parser};

#[macro_use]
mod output;
mod args;
mod audit;
mod changes;
mod commands;
mod style;

static BUILD_ID: OnceLock<&str> = OnceLock::new();

/// Keeps a coding agent inside the scope that a repository declares
#[derive(Parser)]
#[command(
    name = "frontier-scout",
    version,
    infer_long_args = true,
    args_override_self = true
)]
#[command(after_help = examples!("init", "doctor", "explain 'git push --force'", "verify-pr --base origin/main"))]
struct Cli {
    #[command(subcommand)]
    command: Option<commands::Command>,
}

/// Identifies the sources that all four binaries were built from.
pub(crate) fn build_id() -> &'static str {
    BUILD_ID.get().copied().unwrap_or_default()
}

/// Runs the command that the arguments name, and gives its exit code.
pub fn main(build_id: &'static str) -> ExitCode {
    BUILD_ID.get_or_init(|| build_id);
    let outcome = match Cli::parse_from(arguments()).command {
        Some(command) => command.run(),
        None => Cli::command()
            .print_help()
            .map(|()| ExitCode::SUCCESS)
            .map_err(Into::into),
    };
    outcome.unwrap_or_else(|error| {
        if is_closed_pipe(&error) {
            return ExitCode::SUCCESS;
        }
        output::report(&error);
        ExitCode::FAILURE
    })
}

/// Release 2.2.0 kept most commands under `agent`, so that word is accepted before any of them.
fn arguments() -> Vec<OsString> {
    let mut words: Vec<_> = std::env::args_os().collect();
    if matches!(words.as_slice(), [_, first, _, ..] if first == "agent") {
        words.remove(1);
    }
    words
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
    kind.or_else(|| error.downcast_ref::<serde_json::Error>()?.io_error_kind())
        == Some(io::ErrorKind::BrokenPipe)
}
