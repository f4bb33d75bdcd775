//! The command line that `frontier-scout verify-pr` and `frontier-scout-verify` share.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fmt};

use clap::Parser;
use scout_redact::inert_log;
use scout_repo::Checkout;
use scout_repo::git::Git;

use crate::evidence::{Evidence, FailOn, Settings};
use crate::report::{log, sarif, terminal};
use crate::review::ReviewSource;
use crate::task::{ScopeSource, TaskScope};
use crate::verify::{Request, Verification, verify};
use crate::{Error, action, disk, policy};

/// The verifier's arguments.
#[derive(clap::Args)]
pub struct Args {
    /// A directory in the repository
    #[arg(long, value_name = "DIR", default_value = ".")]
    repo: PathBuf,
    /// The branch or commit whose policy applies, such as origin/main; without it nothing is
    /// checked
    // The aliases keep its abbreviations from being ambiguous with `--baseline`.
    #[arg(long, value_name = "REF", aliases = ["b", "ba", "bas"])]
    base: Option<String>,
    /// Apply the organisation's baseline in this file on top of the base's policy
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Fail any change outside this glob, such as 'billing/**'; may be repeated
    #[arg(long, value_name = "GLOB")]
    scope: Vec<String>,
    /// Read these .json and .jsonl files in place of the journal and frontier-scout-receipts/*.json
    #[arg(long, value_name = "GLOB")]
    receipts: Option<String>,
    /// Read these signed statements as well as the ones that the branch commits
    #[arg(long, value_name = "GLOB")]
    approvals: Option<String>,
    /// Count the approvals in this directory's pull.json, reviews.json, timeline.json and
    /// events.json, as `gh api` prints them
    #[arg(long, value_name = "DIR")]
    reviews: Option<PathBuf>,
    /// Include staged, unstaged and untracked changes
    #[arg(long)]
    worktree: bool,
    /// Report the true verdict, but exit 0
    #[arg(long)]
    advisory: bool,
    /// Which verdicts exit 1
    #[arg(long, value_name = "VERDICT", default_value = "unverified")]
    fail_on: FailOn,
    /// Print the evidence as JSON
    #[arg(long)]
    json: bool,
    /// Write the evidence to this file as well
    #[arg(long, value_name = "FILE")]
    json_out: Option<PathBuf>,
    /// Write the findings to this file as SARIF, for code scanning
    #[arg(long, value_name = "FILE")]
    sarif: Option<PathBuf>,
    /// Serve the Action: take the base from the event, and write the step's outputs
    #[arg(long, hide = true, requires = "json_out")]
    github_action: bool,
    /// Serve the Action: take a scope from the pull request's description
    #[arg(long, hide = true, requires = "github_action")]
    scope_from_description: bool,
    /// Serve the Action: only list the approving teams, whose members it then fetches
    #[arg(long, hide = true, conflicts_with = "github_action")]
    list_teams: bool,
}

/// Checks a branch's changes against the base's policy: PASS, FAIL or UNVERIFIED
#[derive(Parser)]
#[command(
    name = "frontier-scout-verify",
    version,
    infer_long_args = true,
    args_override_self = true
)]
struct Standalone {
    #[command(flatten)]
    args: Args,
}

/// The whole of `frontier-scout-verify`.
pub fn main() -> ExitCode {
    run(&Standalone::parse().args)
}

/// Verifies, prints the report or an error, and gives the exit code.
pub fn run(args: &Args) -> ExitCode {
    let outcome = if args.list_teams {
        list_teams(args)
    } else {
        verify_and_report(args)
    };
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            complain("error", &error);
            ExitCode::FAILURE
        }
    }
}

fn complain(level: &str, error: &Error) {
    let _nowhere_left_to_report = writeln!(io::stderr(), "{level}: {}", inert_log(&error.0));
}

/// The base of the Action's event, and the trunk if it is a layer of a stack.
fn base_and_trunk_of_event(args: &Args) -> Result<(String, Option<String>), Error> {
    let base = action::base(&Git::new(&args.repo), args.base.as_deref())?;
    let trunk = action::trunk(args.reviews.as_deref());
    Ok((
        base,
        trunk.filter(|_| args.base.is_none() && !action::is_in_merge_queue()),
    ))
}

fn list_teams(args: &Args) -> Result<bool, Error> {
    let (base, trunk) = base_and_trunk_of_event(args)?;
    let teams = policy::approving_teams(&Git::new(&args.repo), &trunk.unwrap_or(base));
    for team in teams.unwrap_or_default() {
        print(io::stdout(), &format!("{team}\n"))?;
    }
    Ok(true)
}

fn verification(args: &Args) -> Result<Verification, Error> {
    let (base, trunk) = if args.github_action {
        let (base, trunk) = base_and_trunk_of_event(args)?;
        (Some(base), trunk)
    } else {
        (args.base.clone(), None)
    };
    Ok(verify(&Request {
        repo: &args.repo,
        base: base.as_deref(),
        trunk: trunk.as_deref(),
        receipts: args.receipts.as_deref().filter(|glob| !glob.is_empty()),
        approvals: args.approvals.as_deref().filter(|glob| !glob.is_empty()),
        baseline: args.baseline.as_deref(),
        task_scopes: &task_scopes(args),
        reviews: args.reviews.as_deref().map(|directory| ReviewSource {
            directory,
            in_merge_queue: args.github_action && action::is_in_merge_queue(),
        }),
        worktree: args.worktree,
    }))
}

fn verify_and_report(args: &Args) -> Result<bool, Error> {
    let actions_evidence = args.json_out.as_deref().filter(|_| args.github_action);
    if let Some(path) = actions_evidence {
        // The branch may have put evidence of its own there, which must not outlast an error.
        save(&args.repo, path, "")?;
        if let Some(path) = &args.sarif {
            save(&args.repo, path, "")?;
        }
    }
    let is_merged = args.github_action && action::is_merged();
    let verification = if is_merged {
        Verification::of_merged_pull_request()
    } else {
        verification(args)?
    };
    let settings = Settings {
        advisory: args.advisory || is_merged,
        fail_on: args.fail_on,
        worktree: args.worktree,
    };
    let evidence = Evidence::new(&verification, settings);
    let json = (args.json || args.json_out.is_some())
        .then(|| evidence.to_json())
        .transpose()
        .map_err(unrendered)?;
    let json = json.unwrap_or_default();

    // The files come first, so that a reader who closes the pipe early does not cost them.
    let saved = args
        .json_out
        .as_deref()
        .map_or(Ok(()), |path| save(&args.repo, path, &json));
    let saved_sarif = match &args.sarif {
        Some(path) => save(&args.repo, path, &sarif::render(&evidence)),
        None => Ok(()),
    };
    let on_github =
        env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") || args.github_action;
    if args.json {
        print(io::stdout(), &json)?;
    } else if io::stdout().is_terminal() && !on_github {
        print(
            anstream::stdout(),
            &terminal::render(&evidence).map_err(unrendered)?,
        )?;
    } else {
        print(
            io::stdout(),
            &log::render(&evidence, on_github).map_err(unrendered)?,
        )?;
    }
    saved.and(saved_sarif)?;
    if let Err(error) = action::write_step_summary(&evidence) {
        complain("warning", &error);
    }
    if let Some(path) = actions_evidence {
        action::write_outputs(&evidence, path)?;
    }
    Ok(evidence.ok)
}

/// The scopes that were given. A change must lie inside each of them.
fn task_scopes(args: &Args) -> Vec<TaskScope> {
    let mut scopes = vec![TaskScope {
        source: ScopeSource::Flag,
        globs: args.scope.clone(),
    }];
    if args.scope_from_description {
        let globs = action::described_scope(args.reviews.as_deref());
        scopes.push(TaskScope {
            source: ScopeSource::Description,
            globs,
        });
    }
    scopes.retain(|scope| !scope.globs.is_empty());
    scopes
}

fn save(repo: &Path, path: &Path, json: &str) -> Result<(), Error> {
    let checkout = Checkout::discover(repo).or_else(|_| Checkout::discover(Path::new(".")));
    let written = checkout.and_then(|checkout| disk::write(&checkout.root, path, json));
    written.map_err(|error| Error::cannot("write", path, &error))
}

/// A closed pipe leaves the exit code to the verdict.
fn print(mut out: impl Write, text: &str) -> Result<(), Error> {
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(unrendered(error)),
        _ => Ok(()),
    }
}

fn unrendered(cause: impl fmt::Display) -> Error {
    Error(format!("cannot write the report: {cause}"))
}
