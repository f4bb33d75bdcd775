//! One module for each command: its arguments and what it prints.

use std::process::ExitCode;

mod allow;
mod allow_once;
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
mod policy_explain;
mod policy_test;
mod receipts;
mod receipts_export;
mod replay;
mod report;
mod scan;
mod scope;
mod undo;
mod uninstall;
mod verify_pr;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Scan the repository, write a starter policy and compile it
    #[command(after_help = examples!("init", "init --mcp github"))]
    Init(init::Args),
    /// Write the lock and each agent's permissions and hooks from the policy
    #[command(after_help = examples!("compile", "compile --check"))]
    Compile(compile::Args),
    /// Add the hooks to each agent's user settings, to cover starts in a subdirectory
    #[command(after_help = examples!("install --user"))]
    Install(install::Args),
    /// Remove what `compile` or `install` added, keeping the policy and receipts
    #[command(after_help = examples!("uninstall", "uninstall --user"))]
    Uninstall(uninstall::Args),
    /// Check that the guard is set up, and prove that it answers
    #[command(after_help = examples!("doctor", "doctor --json"))]
    Doctor(doctor::Args),
    /// Show the decision that a command or tool call would get, and why
    #[command(after_help = examples!("explain 'git push --force'", "explain --write .github/workflows/ci.yml"))]
    Explain(explain::Args),
    /// Let your own agent do something that the policy does not list
    #[command(after_help = examples!("allow 'just dev'", "allow --read ~/src/shared --everywhere", "allow --list", "allow --once 3fa9c1d27b"))]
    Allow(allow::Args),
    /// Narrow the work on this branch to some of the allowed paths
    #[command(after_help = examples!("scope billing/ 'docs/*.md'", "scope", "scope --clear"))]
    Scope(scope::Args),
    /// List the work that an agent's calls destroyed, and put it back
    #[command(after_help = examples!("undo", "undo src/draft.js", "undo --call 3fa9c1d27b"))]
    Undo(undo::Args),
    /// Judge past tool calls under the policy, and suggest rules that save prompts
    #[command(after_help = examples!("replay", "replay --apply"))]
    Replay(replay::Args),
    /// Check a branch's changes against the base's policy: PASS, FAIL or UNVERIFIED
    #[command(after_help = examples!("verify-pr --base origin/main"))]
    VerifyPr(verify_pr::Args),
    /// Sign a branch's protected and out-of-scope changes with an SSH key
    #[command(after_help = examples!("approve --base origin/main --key ~/.ssh/id_ed25519"))]
    Approve(approve::Args),
    /// Say what the agent did: changes, pushes, prompts, secrets, lost work and checks
    #[command(after_help = examples!("report", "report --branch fix-rounding --markdown", "report --since 1d --json"))]
    Report(report::Args),
    /// Read, follow, export and prune the record of tool calls
    #[command(after_help = examples!("receipts list", "receipts stats"))]
    Receipts(Box<receipts::Args>),
    /// Start, stop or inspect this repository's daemon
    #[command(after_help = examples!("daemon status"))]
    Daemon(daemon::Args),
    /// Write, show or test the policy
    #[command(after_help = examples!("policy explain", "policy test"))]
    Policy(policy::Args),
    /// List the repository's risky files and its checks
    #[command(after_help = examples!("scan", "scan --strict --json"))]
    Scan(scan::Args),
    /// Assess a task, given in words, before an agent starts on it
    #[command(after_help = examples!("check 'fix the parser' --changed-files src/parser.rs"))]
    Check(check::Args),
    /// Write the policy as agent instructions, a PR checklist, CODEOWNERS lines or a fleet's
    /// settings
    #[command(after_help = examples!("export agents-md", "export codeowners --owner @acme/platform"))]
    Export(export::Args),
    /// Print a shell's completion script
    #[command(after_help = examples!("completions zsh > ~/.zfunc/_frontier-scout"))]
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
            Self::Allow(args) => allow::run(args),
            Self::Scope(args) => scope::run(args),
            Self::Undo(args) => undo::run(args),
            Self::Replay(args) => replay::run(args),
            Self::VerifyPr(args) => verify_pr::run(args),
            Self::Approve(args) => approve::run(args),
            Self::Report(args) => report::run(args),
            Self::Receipts(args) => receipts::run(*args),
            Self::Daemon(args) => daemon::run(args),
            Self::Policy(args) => policy::run(args),
            Self::Scan(args) => scan::run(args),
            Self::Check(args) => check::run(args),
            Self::Export(args) => export::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
