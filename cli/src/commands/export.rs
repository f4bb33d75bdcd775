//! `export`: the policy in a form for other readers.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use scout_compiler::{export, fleet};
use scout_policy::layers::places;
use scout_policy::{Effective, Layers, Policy};
use scout_proto::layout::POLICY_FILE;
use scout_repo::plan::{Change, Edit, Plan};
use scout_verifier::{Owner, codeowners_lines};

use crate::args::PolicyArgs;
use crate::changes;
use crate::output::shown;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What to write
    format: Format,
    #[command(flatten)]
    policy: PolicyArgs,
    /// The directory to write in [default: the working directory; for `codeowners`, the root of the
    /// repository]
    #[arg(long, value_name = "DIR")]
    target: Option<PathBuf>,
    /// Who reviews the protected paths, for `codeowners`; may be repeated
    #[arg(long, value_name = "@TEAM", required_if_eq("format", "codeowners"))]
    owner: Vec<Owner>,
    /// The organisation's baseline, for `managed` [default: the one in force on this machine]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// CLAUDE.policy.md
    Claude,
    /// AGENTS.policy.md
    AgentsMd,
    /// PR-CHECKLIST.md
    PrChecklist,
    /// A block of lines at the end of CODEOWNERS
    Codeowners,
    /// The settings for every machine of a fleet, from the organisation's baseline
    Managed,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let plan = match args.format {
        Format::Claude => document(&args, "CLAUDE.policy.md", export::agent_instructions)?,
        Format::AgentsMd => document(&args, "AGENTS.policy.md", export::agent_instructions)?,
        Format::PrChecklist => document(&args, "PR-CHECKLIST.md", export::pull_request_checklist)?,
        Format::Codeowners => codeowners(&args)?,
        Format::Managed => managed(&args)?,
    };
    changes::apply(&plan)?;
    Ok(ExitCode::SUCCESS)
}

fn document(args: &Args, name: &str, render: fn(&Policy) -> String) -> Result<Plan> {
    let (_, loaded) = args.policy.load_or_starter()?;
    Ok(Plan::from(Change {
        path: args.target.clone().unwrap_or_default().join(name),
        edit: Edit::Write(render(loaded.policy())),
    }))
}

fn codeowners(args: &Args) -> Result<Plan> {
    let (checkout, loaded) = args.policy.load_or_starter()?;
    let lines = codeowners_lines(loaded.policy(), &args.owner);
    lines.iter().for_each(|line| say!("{}", shown(line)));
    let root = args.target.as_ref().unwrap_or(&checkout.root);
    Ok(export::codeowners(root, &lines)?.into())
}

/// No repository's policy has a part in these settings, since they apply to all repositories.
fn managed(args: &Args) -> Result<Plan> {
    let paths = match args.baseline.as_ref().or(args.policy.policy.as_ref()) {
        Some(file) => {
            ensure!(file.is_file(), "there is no file `{}`", file.display());
            vec![places::named_baseline(&std::path::absolute(file)?)]
        }
        None => places::baselines(&scout_agents::own_environment()),
    };
    let baselines = Layers::read(&paths)?;
    ensure!(
        !baselines.is_empty(),
        "this machine has no baseline; name one with `--baseline FILE`"
    );
    let directory = args.target.clone().unwrap_or_default();
    ensure!(
        !directory.join(POLICY_FILE).exists(),
        "`compile` keeps this repository's own managed settings here; \
         name another directory with `--target DIR`"
    );
    let effective = Effective::without_repository_policy(baselines)?;
    Ok(fleet::plan(&effective, &directory)?)
}
