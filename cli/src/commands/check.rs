//! `check`: assesses a task before an agent starts on it, and records the answer.

use std::process::ExitCode;

use scout_advisor::task::{Assessment, Subject};
use scout_proto::Decision;
use serde_json::{Map, json};

use crate::args::PolicyArgs;
use crate::output::{self, shown};
use crate::style::{self, paint};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The task, as you would give it to the agent
    task: String,
    #[command(flatten)]
    policy: PolicyArgs,
    /// Files that the task would change, relative to the root of the repository
    #[arg(long, value_name = "PATH", num_args = 0..)]
    changed_files: Vec<String>,
    /// Print the assessment as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (checkout, policy) = args.policy.in_force_with_starter()?;
    let assessment = Assessment::of(&args.task, &args.changed_files, &checkout, &policy)?;
    let required_checks = &policy.policy().required_checks;
    let verdict = assessment.verdict();
    let (summary, exit_code) = match assessment.decision {
        Decision::Allow => ("Allowed: nothing in the task needs approval.", 0),
        Decision::Ask => ("Needs approval: a person should look at the task first.", 3),
        Decision::Deny => ("Blocked: the task names a blocked command or tool.", 4),
    };

    let subject = Subject {
        task: &args.task,
        changed_files: &args.changed_files,
        required_checks,
        policy_file: &args.policy.path(&checkout),
    };
    let warnings = Vec::from_iter(assessment.record(&subject, &checkout).err());

    if args.json {
        let likelihood = |(name, likely): &(&str, bool)| {
            (
                (*name).into(),
                json!(if *likely { "likely" } else { "unlikely" }),
            )
        };
        output::json(&json!({
            "verdict": verdict,
            "summary": summary,
            "reasons": assessment.reasons,
            "capabilities": assessment.capabilities.iter().map(likelihood).collect::<Map<_, _>>(),
            "dangerous_flags": assessment.dangerous_flags(),
            "files_considered": args.changed_files,
            "required_checks": required_checks,
            "warnings": warnings,
            "static_only": true,
        }))?;
    } else {
        let name = json!(verdict);
        say!(
            "verdict: {}",
            paint(
                style::of_decision(assessment.decision),
                name.as_str().unwrap_or_default()
            )
        );
        say!("{summary}");
        assessment
            .reasons
            .iter()
            .for_each(|reason| say!("  {}: {}", reason.rule_id, shown(&reason.message)));
        if !required_checks.is_empty() {
            say!("Required checks: {}", shown(required_checks.join(", ")));
        }
        warnings.iter().for_each(output::warn);
    }
    Ok(ExitCode::from(exit_code))
}
