//! `daemon start | stop | status`.

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use scout_hook_shim::control::{self, Status};
use scout_repo::Checkout;
use serde_json::{Value, json};

use crate::args::RepoArgs;
use crate::output::{self, shown};
use crate::style::{self, paint};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Start a daemon that stays when idle. The hook starts one by itself when none runs
    #[command(after_help = examples!("daemon start", "daemon start --foreground"))]
    Start {
        #[command(flatten)]
        repo: RepoArgs,
        /// Stay attached and log to standard error, as under a service manager
        #[arg(long)]
        foreground: bool,
    },
    /// Stop the daemon. Calls stay guarded: the next one starts another
    #[command(after_help = examples!("daemon stop"))]
    Stop(RepoArgs),
    /// Describe the daemon; exits 1 when none answers
    #[command(after_help = examples!("daemon status --json"))]
    Status {
        #[command(flatten)]
        repo: RepoArgs,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    match args.command {
        Command::Start {
            repo,
            foreground: true,
        } => Err(control::run_in_foreground(
            &within_reach(&repo)?,
            crate::build_id(),
        ))
        .context("cannot start the daemon"),
        Command::Start {
            repo,
            foreground: false,
        } => {
            let checkout = within_reach(&repo)?;
            control::start(&checkout, crate::build_id()).context("cannot start the daemon")?;
            status(&checkout, false)
        }
        Command::Stop(repo) => {
            say!(
                "{}",
                if control::stop(&within_reach(&repo)?)? {
                    "Stopped the daemon."
                } else {
                    "No daemon is running."
                }
            );
            Ok(ExitCode::SUCCESS)
        }
        Command::Status { repo, json } => status(&served(&repo)?, json),
    }
}

/// The checkout whose daemon the hook would call from this directory.
fn served(repo: &RepoArgs) -> Result<Checkout> {
    scout_agents::guarding(&repo.directory()?)?.map_or_else(|| repo.checkout(), Ok)
}

/// Like [`served`], for a command that must talk to the daemon.
fn within_reach(repo: &RepoArgs) -> Result<Checkout> {
    let checkout = served(repo)?;
    ensure!(
        !control::is_cut_off(&checkout),
        "a sandbox keeps this command from the daemon; run it in your own terminal"
    );
    Ok(checkout)
}

/// Whether a daemon runs, that in a sentence, and its details.
type Description = (bool, String, Value);

/// All that shows from inside a sandbox is whether the daemon's lock is held.
fn describe_from_sandbox(checkout: &Checkout) -> Description {
    let running = control::holds_lock(checkout);
    let summary = if running {
        "The daemon is running. A sandbox keeps this command from asking it more; the hook runs \
        outside and can."
    } else {
        "No daemon shows from inside this sandbox. The hook runs outside, and starts one when it \
        needs to."
    };
    (
        running,
        summary.to_owned(),
        json!({"pid": null, "sandboxed": true}),
    )
}

fn describe(checkout: &Checkout) -> Result<Description> {
    if control::is_cut_off(checkout) {
        return Ok(describe_from_sandbox(checkout));
    }
    Ok(match control::status(checkout)? {
        Status::Running(details) => (
            true,
            paint(style::GOOD, "The daemon is running."),
            Value::Object(details),
        ),
        Status::Stopped => (
            false,
            "No daemon is running. The next hook call starts one.".to_owned(),
            json!({"pid": null}),
        ),
        Status::Frozen { pid } => {
            let summary = "The daemon does not answer, which slows every call. Run `frontier-scout daemon stop`.";
            (false, paint(style::BAD, summary), json!({"pid": pid}))
        }
    })
}

fn status(checkout: &Checkout, as_json: bool) -> Result<ExitCode> {
    let (running, summary, details) = describe(checkout)?;
    let details = details.as_object().into_iter().flatten();
    if as_json {
        let mut description = serde_json::Map::from_iter([("running".to_owned(), running.into())]);
        description.extend(details.map(|(key, value)| (key.clone(), value.clone())));
        output::json(&description)?;
    } else {
        say!("{summary}");
        for (key, value) in details.filter(|(_, value)| !value.is_null()) {
            say!(
                "  {key:<11} {}",
                shown(
                    value
                        .as_str()
                        .map_or_else(|| value.to_string(), str::to_owned)
                )
            );
        }
    }
    Ok(if running {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
