//! `policy`: writes a starter, shows a policy, or prints the schema.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use scout_advisor::starter;
use scout_policy::json_schema;
use scout_proto::layout::POLICY_FILE;
use scout_repo::plan::{Change, Edit};

use crate::args::RepoArgs;
use crate::changes;
use crate::output::shown_path;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Write a starter policy without compiling it
    #[command(after_help = examples!("policy init", "policy init --path draft.json"))]
    Init(InitArgs),
    /// Show the policy in force, with its defaults and each rule's layer
    #[command(after_help = examples!("policy explain", "policy explain --json"))]
    Explain(super::policy_explain::Args),
    /// Check that each of the policy's `examples` gets its decision
    #[command(after_help = examples!("policy test"))]
    Test(super::policy_test::Args),
    /// Print the policy's JSON Schema, for editors
    #[command(after_help = examples!("policy schema > policy.schema.json"))]
    Schema,
}

#[derive(clap::Args)]
struct InitArgs {
    #[command(flatten)]
    repo: RepoArgs,
    /// Where to write it [default: frontier-scout.policy.json at the root of the repository]
    #[arg(long, value_name = "FILE")]
    path: Option<PathBuf>,
    /// Replace an existing file
    #[arg(long)]
    force: bool,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    match args.command {
        Command::Init(args) => init(args)?,
        Command::Explain(args) => super::policy_explain::run(&args)?,
        Command::Test(args) => return super::policy_test::run(args),
        Command::Schema => say!("{:#}", json_schema()),
    }
    Ok(ExitCode::SUCCESS)
}

fn init(args: InitArgs) -> Result<()> {
    let checkout = args.repo.nearest_checkout()?;
    let path = args.path.unwrap_or_else(|| checkout.root.join(POLICY_FILE));
    if path.symlink_metadata().is_ok() && !args.force {
        say!(
            "{} exists and is kept; `--force` replaces it with a starter.",
            shown_path(&path)
        );
        return Ok(());
    }
    let policy = starter::policy(&super::scan::with_warnings(&checkout.root), Vec::new())?;
    changes::apply(
        &Change {
            path,
            edit: Edit::Write(policy.source().to_owned()),
        }
        .into(),
    )?;
    say!("Read it, then run `frontier-scout compile`.");
    Ok(())
}
