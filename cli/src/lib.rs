//! The arguments and rendering of the command line.

use std::process::ExitCode;
use std::sync::OnceLock;

use clap::Parser;

mod commands;

static BUILD_ID: OnceLock<&str> = OnceLock::new();

#[derive(Parser)]
#[command(name = "frontier-scout", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// Identifies the sources that all four binaries were built from.
pub(crate) fn build_id() -> &'static str {
    BUILD_ID.get().copied().unwrap_or_default()
}

pub fn main(build_id: &'static str) -> ExitCode {
    BUILD_ID.get_or_init(|| build_id);
    Cli::parse().command.run().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
