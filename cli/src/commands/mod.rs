//! One module for each command: its arguments and what it prints.

use std::process::ExitCode;

mod approve;
mod check;
mod compile;
mod completions;
mod daemon;
mod doctor;
mod explain;
mod export;
mod init;
mod install;
mod policy;
mod policy_test;
mod receipts;
mod receipts_export;
mod replay;
mod scan;
mod uninstall;
mod verify_pr;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Init(init::Args),
    Compile(compile::Args),
    Install(install::Args),
    Uninstall(uninstall::Args),
    Doctor(doctor::Args),
    Explain(explain::Args),
    Replay(replay::Args),
    VerifyPr(verify_pr::Args),
    Approve(approve::Args),
    Receipts(receipts::Args),
    Daemon(daemon::Args),
    Policy(policy::Args),
    Scan(scan::Args),
    Check(check::Args),
    Export(export::Args),
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Init(args) => init::run(args),
            Self::Compile(args) => compile::run(args),
            Self::Install(args) => install::run(args),
            Self::Uninstall(args) => uninstall::run(args),
            Self::Doctor(args) => doctor::run(args),
            Self::Explain(args) => explain::run(args),
            Self::Replay(args) => replay::run(args),
            Self::VerifyPr(args) => verify_pr::run(args),
            Self::Approve(args) => approve::run(args),
            Self::Receipts(args) => receipts::run(args),
            Self::Daemon(args) => daemon::run(args),
            Self::Policy(args) => policy::run(args),
            Self::Scan(args) => scan::run(args),
            Self::Check(args) => check::run(args),
            Self::Export(args) => export::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
