//! `check`: assesses a task before an agent starts on it, and records the answer.

use std::process::ExitCode;

use scout_advisor::task::Assessment;
use scout_proto::Decision;
use scout_receipts::{Journal, Kind, Receipt, Verdict};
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
    let (verdict, summary, exit_code) = match assessment.decision {
        Decision::Allow => (
            Verdict::Allow,
            "Allowed: nothing in the task needs approval.",
            0,
        ),
        Decision::Ask => (
            Verdict::NeedsApproval,
            "Needs approval: a person should look at the task first.",
            3,
        ),
        Decision::Deny => (
            Verdict::Block,
            "Blocked: the task names a blocked command or tool.",
            4,
        ),
    };

    let user = std::env::var("USER").ok();
    let mut receipt = Receipt::new(
        Kind::StaticPolicyAssessment,
        &checkout.root,
        checkout.head(),
        user.as_deref(),
    );
    receipt.note_identity(scout_repo::Identity::of(&checkout));
    receipt.task_summary = args.task;
    receipt.verdict = Some(verdict);
    receipt.reasons.clone_from(&assessment.reasons);
    receipt.files_considered.clone_from(&args.changed_files);
    receipt.required_checks.clone_from(required_checks);
    receipt.policy_path = Some(args.policy.path(&checkout).to_string_lossy().into_owned());
    let mirror = std::env::var_os("FRONTIER_SCOUT_RECEIPTS_MIRROR").filter(|it| !it.is_empty());
    let stored =
        Journal::open(&checkout.main_root).append(receipt, mirror.as_ref().map(AsRef::as_ref));
    let warnings: Vec<_> = stored.err().iter().map(ToString::to_string).collect();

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
