//! `init`: from a repository with no policy to a guarded one, in one step.

mod findings;

use std::process::ExitCode;

use anyhow::{Result, ensure};
use scout_advisor::scan::Scan;
use scout_advisor::{replay, starter};
use scout_compiler::compile::Options;
use scout_compiler::workflow::ActionRef;
use scout_compiler::{agents, approvers, servers, user};
use scout_policy::{Approver, Mode, Policy};
use scout_proto::Agent;
use scout_proto::layout::POLICY_FILE;
use scout_repo::Checkout;
use scout_repo::plan::{Change, Edit, Plan};

use crate::args::{self, RepoArgs};
use crate::changes;
use crate::output::{self, count, shown};
use crate::style::{self, paint};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    repo: RepoArgs,
    /// Replace an existing policy with a new starter
    #[arg(long)]
    force: bool,
    /// Write a starter that only an edit of the policy can loosen: no remembered approvals or
    /// personal rules
    #[arg(long)]
    strict: bool,
    /// Write a starter that only records what it would decide, to try it out
    #[arg(long)]
    observe: bool,
    /// Guard this agent, beside those that the repository shows signs of; may be repeated
    #[arg(long, value_name = "NAME", value_parser = args::agent_parser())]
    agent: Vec<Agent>,
    /// Admit this MCP server; may be repeated
    #[arg(long, value_name = "SERVER")]
    mcp: Vec<String>,
    /// Let this GitHub user's or team's review approve protected and out-of-scope changes; may be repeated
    #[arg(long, value_name = "LOGIN", value_parser = approvers::parse_login)]
    approver: Vec<String>,
    /// Where the generated workflow finds this tool's GitHub Action
    #[arg(long, value_name = "OWNER/REPO@SHA")]
    action_ref: Option<ActionRef>,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let checkout = args.repo.nearest_checkout()?;
    let path = checkout.root.join(POLICY_FILE);
    let scan = super::scan::with_warnings(&checkout.root);
    let known = known_servers(&scan, &checkout);
    let is_new = args.force || path.symlink_metadata().is_err();
    let policy = if is_new {
        let starter = starter::policy(&scan, choose_servers(&known, args.mcp.clone())?)?;
        let mut starter = agents::choose(starter, &checkout.root, &args.agent)?;
        if args.observe {
            starter = starter::observing(&starter)?;
        }
        if args.strict {
            starter::strict(&starter)?
        } else {
            starter
        }
    } else {
        ensure!(
            !args.strict,
            "{POLICY_FILE} exists; add `--force` to replace it with a strict starter"
        );
        ensure!(
            !args.observe,
            "{POLICY_FILE} exists; add `\"mode\": \"observe\"` to it and run `frontier-scout compile`"
        );
        say!("{POLICY_FILE} exists and is kept; `--force` replaces it with a starter.");
        args::load_policy(&path)?
    };
    let source = policy.source().to_owned();
    let policy = agents::add(&policy, &args.agent)?.unwrap_or(policy);
    let policy = servers::add(&policy, &args.mcp)?.unwrap_or(policy);
    let policy = approvers::add(&policy, &args.approver)?.unwrap_or(policy);
    let is_changed = is_new || policy.source() != source;
    let mut plan = super::compile::plan(
        &checkout,
        &policy,
        &Options {
            action_ref: args.action_ref,
            ..Options::default()
        },
    )?;
    if args.force && path.exists() {
        super::undo::keep(&checkout, &path, "frontier-scout init --force")?;
    }
    if is_changed {
        plan.changes.insert(
            0,
            Change {
                path,
                edit: Edit::Write(policy.source().to_owned()),
            },
        );
    }
    changes::apply(&plan)?;
    if is_new {
        findings::stacks(&scan);
    }
    summarise(policy.policy());
    findings::mcp_servers(&known, policy.policy());
    findings::overridden_rules(&scan, &checkout, &policy)?;
    next_steps(policy.policy());
    if checkout.git_dir.exists() {
        warn_of_ignored_files(&checkout, &plan);
        findings::recent_commits(&checkout, &policy);
    } else {
        output::warn("this is no git repository, so only the hook applies; run `git init`");
    }
    if let Some(headline) = replay::headline(&checkout, &policy) {
        say!("\n{headline}");
    }
    Ok(ExitCode::SUCCESS)
}

fn warn_of_ignored_files(checkout: &Checkout, plan: &Plan) {
    match plan.ignored_by_git(checkout) {
        Ok(paths) => {
            for path in paths {
                output::warn(format!(
                    "git ignores `{path}`, so no clone will get it; commit it with `git add -f`"
                ));
            }
        }
        Err(error) => output::warn(format!(
            "cannot tell whether git ignores these files: {error}"
        )),
    }
}

/// The MCP servers in the repository's files, in the user's settings and in past sessions.
fn known_servers(scan: &Scan, checkout: &Checkout) -> Vec<String> {
    let mut servers = scan.mcp_servers();
    let mut used = replay::mcp_servers_used(checkout);
    used.retain(|server| !servers.contains(server));
    servers.extend(used);
    servers
}

fn choose_servers(known: &[String], mut chosen: Vec<String>) -> Result<Vec<String>> {
    if chosen.is_empty() && args::is_interactive() {
        for server in known {
            if args::confirm(&format!(
                "Admit the MCP server `{}`? Its reads will run unprompted.",
                shown(server)
            ))? {
                chosen.push(server.clone());
            }
        }
    }
    Ok(chosen)
}

fn summarise(policy: &Policy) {
    say!(
        "The policy allows {} and {}, protects {} and blocks {}.",
        count(policy.allowed_file_globs.len(), "glob"),
        count(policy.allowed_shell_commands.len(), "command"),
        count(policy.protected_file_globs.len(), "glob"),
        count(policy.blocked_shell_commands.len(), "command"),
    );
    say!("It is compiled for {}.", agents::titles(&policy.agents));
    if policy.mode == Mode::Observe {
        say!("It only records what it would decide. To enforce it, remove `mode` and compile.");
    }
    let reviewers: Vec<_> = policy
        .approvers
        .iter()
        .filter_map(Approver::github_login)
        .collect();
    if !reviewers.is_empty() {
        say!(
            "A review by {} approves a protected or out-of-scope change in someone else's pull \
            request.",
            reviewers.join(" or ")
        );
    }
}

fn next_steps(policy: &Policy) {
    let command = |arguments: &str| paint(style::COMMAND, format!("frontier-scout {arguments}"));
    let mut steps = vec![format!(
        "Read {POLICY_FILE}. After an edit, run {}.",
        command("compile")
    )];
    if policy.approvers.is_empty() && !policy.codeowners_review {
        steps.push(format!(
            "Run {} for two or more people: with no approver, CI fails every change to a \
            workflow or to the policy.",
            command("init --approver LOGIN")
        ));
    }
    if !policy.agents.iter().all(|agent| user::is_installed(*agent)) {
        steps.push(format!(
            "Run {}: without it, some agents are unguarded when they start in a subdirectory.",
            command("install --user")
        ));
    }
    steps.push(format!(
        "Run {} to prove that the guard answers, then commit the files above.",
        command("doctor")
    ));
    say!("\n{}", paint(style::HEADING, "Next"));
    steps
        .iter()
        .zip(1..)
        .for_each(|(step, number)| say!("  {number}. {step}"));
}
