//! `export`: the policy in a form for other readers.

use std::path::PathBuf;
use std::process::ExitCode;

use scout_compiler::export;
use scout_repo::plan::{Change, Edit};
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
    /// The directory to write in [default: the working directory; for `codeowners`, the root of the repository]
    #[arg(long, value_name = "DIR")]
    target: Option<PathBuf>,
    /// Who reviews the protected paths, for `codeowners`; may be repeated
    #[arg(long, value_name = "@TEAM", required_if_eq("format", "codeowners"))]
    owner: Vec<Owner>,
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
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (checkout, loaded) = args.policy.load_or_starter()?;
    let policy = loaded.policy();
    let file = |name, text| Change {
        path: args.target.clone().unwrap_or_default().join(name),
        edit: Edit::Write(text),
    };
    let change = match args.format {
        Format::Claude => file("CLAUDE.policy.md", export::agent_instructions(policy)),
        Format::AgentsMd => file("AGENTS.policy.md", export::agent_instructions(policy)),
        Format::PrChecklist => file("PR-CHECKLIST.md", export::pull_request_checklist(policy)),
        Format::Codeowners => {
            let lines = codeowners_lines(policy, &args.owner);
            lines.iter().for_each(|line| say!("{}", shown(line)));
            export::codeowners(args.target.as_ref().unwrap_or(&checkout.root), &lines)?
        }
    };
    changes::apply(&change.into())?;
    Ok(ExitCode::SUCCESS)
}
