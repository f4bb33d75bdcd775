//! `policy`: writes a starter, shows a policy, or prints the schema.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use scout_advisor::starter;
use scout_policy::{Policy, json_schema};
use scout_proto::layout::POLICY_FILE;
use scout_repo::plan::{Change, Edit};
use serde_json::{Map, Value, json};

use crate::args::{PolicyArgs, RepoArgs};
use crate::changes;
use crate::output::{self, shown, shown_path};
use crate::style::{self, paint};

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
    /// Show the policy, with its defaults
    #[command(after_help = examples!("policy explain", "policy explain --json"))]
    Explain(ExplainArgs),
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

#[derive(clap::Args)]
struct ExplainArgs {
    #[command(flatten)]
    policy: PolicyArgs,
    /// Print it as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    match args.command {
        Command::Init(args) => init(args)?,
        Command::Explain(args) => explain(&args)?,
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

fn explain(args: &ExplainArgs) -> Result<()> {
    let (_, loaded) = args.policy.load_or_starter()?;
    let members = with_defaults(loaded.policy());
    if args.json {
        return output::json(&members);
    }
    let schema = json_schema();
    for (key, value) in &members {
        let meaning = schema
            .pointer(&format!("/properties/{key}/description"))
            .and_then(Value::as_str);
        say!(
            "{}  {}",
            paint(style::HEADING, key),
            paint(style::FAINT, meaning.unwrap_or_default())
        );
        let lines = lines(value);
        if lines.is_empty() {
            say!("  (none)");
        }
        lines.iter().for_each(|line| say!("  {}", shown(line)));
    }
    Ok(())
}

/// A saved policy leaves out the newer keys that have their default, so that 2.2.0's files stay as they are.
fn with_defaults(policy: &Policy) -> Map<String, Value> {
    let newer = json!({
        "decision_model": policy.decision_model,
        "min_version": policy.min_version,
        "mode": policy.mode,
        "unlisted": policy.unlisted,
        "shell_allowlist_only": policy.shell_allowlist_only,
        "command_wrappers": policy.command_wrappers,
        "readable_globs": policy.readable_globs,
        "examples": policy.examples,
        "end_of_turn": policy.end_of_turn,
        "codeowners_review": policy.codeowners_review,
        "approvers": policy.approvers,
    });
    [json!(policy), newer]
        .iter()
        .filter_map(Value::as_object)
        .flatten()
        .map(|(k, v)| (k.clone(), v.clone()))
        .collect()
}

fn lines(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(text) => text.lines().map(str::to_owned).collect(),
        Value::Array(items) => items.iter().flat_map(lines).collect(),
        Value::Object(members) => (members.iter())
            .flat_map(|(key, value)| {
                lines(value)
                    .into_iter()
                    .map(move |line| format!("{key}: {line}"))
            })
            .collect(),
        Value::Bool(_) | Value::Number(_) => vec![value.to_string()],
    }
}
