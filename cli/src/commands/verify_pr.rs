//! `verify-pr`, which is `frontier-scout-verify` under another name.

use std::process::ExitCode;

pub(crate) use scout_verifier::Args;

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    Ok(scout_verifier::run(&args))
}
