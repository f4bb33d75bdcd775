//! `compile`: writes what follows from the policy, or checks that it is up to date.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow, ensure};
use scout_advisor::starter;
use scout_compiler::compile::{self, Options};
use scout_compiler::vetting::{self, Doubt, Vetting};
use scout_compiler::workflow::ActionRef;
use scout_compiler::{agents, user};
use scout_policy::LoadedPolicy;
use scout_proto::Agent;
use scout_proto::layout::POLICY_FILE;
use scout_proto::state::SessionsDirectory;
use scout_repo::Checkout;
use scout_repo::plan::{Change, Edit, Plan};

use crate::args::{self, PolicyArgs, load_policy};
use crate::changes;
use crate::output::{self, count, shown_path};

const WARNINGS_SHOWN: usize = 25;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    policy: PolicyArgs,
    /// Write nothing, and exit 1 if a file is out of date
    #[arg(long)]
    check: bool,
    /// Write the settings and the workflow under this directory; the lock stays beside the policy
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Where the generated workflow finds this tool's GitHub Action
    #[arg(long, value_name = "OWNER/REPO@SHA")]
    action_ref: Option<ActionRef>,
    /// Compile for this agent alone; may be repeated [default: the policy's `agents`]
    #[arg(long, value_name = "AGENT", value_parser = args::agent_parser())]
    target: Vec<Agent>,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let checkout = args.policy.repo.checkout()?;
    let in_force = checkout.root.join(POLICY_FILE);
    // Where the guard was set up before, a missing policy is a loss that a starter must not paper
    // over.
    let policy =
        if args.policy.policy.is_none() && !args.check && !scout_agents::has_opted_in(&checkout) {
            let starter = starter::policy(&super::scan::with_warnings(&checkout.root), Vec::new())?;
            agents::choose(starter, &checkout.root, &args.target)?
        } else {
            load_policy(&args.policy.path(&checkout))?
        };
    let mut plan = plan(
        &checkout,
        &policy,
        &Options {
            out: args.out,
            action_ref: args.action_ref,
            targets: args::distinct(&args.target),
        },
    )?;
    if in_force.symlink_metadata().is_err() {
        plan.changes.insert(
            0,
            Change {
                path: in_force,
                edit: Edit::Write(policy.source().to_owned()),
            },
        );
    } else {
        ensure!(
            load_policy(&in_force)?.hash() == policy.hash(),
            "the hook and the verifier apply {POLICY_FILE}, and `--policy` differs from it; copy \
            it there first"
        );
    }
    if args.check {
        return Ok(check(&plan));
    }
    changes::apply(&plan)?;
    if let Some(sessions) = SessionsDirectory::following_moves(&checkout.root, &checkout.git_dir) {
        let noted = sessions.note_compilation(policy.hash());
        if let Err(error) = noted {
            output::warn(format!(
                "running sessions may keep their earlier policy too: {error}"
            ));
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Warns of doubtful rules, and refuses a policy that fails its own examples.
pub(crate) fn plan(checkout: &Checkout, policy: &LoadedPolicy, options: &Options) -> Result<Plan> {
    let is_home = user::has_settings_in(&checkout.root);
    ensure!(
        !is_home || checkout.git_dir.exists() || options.out.is_some(),
        "this is your home directory, whose settings apply everywhere; run this in a repository"
    );
    let Vetting {
        doubts,
        failed_examples: failed,
    } = vetting::vet(checkout, policy)?;
    for Doubt { line, message } in doubts.iter().take(WARNINGS_SHOWN) {
        output::warn(format!("{POLICY_FILE}:{line}: {message}"));
    }
    if doubts.len() > WARNINGS_SHOWN {
        output::warn(format!("and {} more", doubts.len() - WARNINGS_SHOWN));
    }
    for example in &failed {
        output::report(&anyhow!("{example}"));
    }
    ensure!(
        failed.is_empty(),
        "the policy fails {}, so nothing was written",
        count(failed.len(), "example")
    );
    Ok(compile::plan(checkout, policy, options)?)
}

fn check(plan: &Plan) -> ExitCode {
    plan.warnings.iter().for_each(output::warn);
    if plan.pending().next().is_none() {
        say!("Everything is up to date.");
        return ExitCode::SUCCESS;
    }
    plan.pending()
        .for_each(|change| say!("out of date: {}", shown_path(&change.path)));
    say!("Run `frontier-scout compile` and commit the result.");
    ExitCode::FAILURE
}
