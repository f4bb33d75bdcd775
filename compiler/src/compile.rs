//! Works out the files that follow from a policy, and how to take them away again.

use std::path::{Path, PathBuf};

use scout_agents::setup::Project;
use scout_agents::{adapter, is_lock_of_python_release};
use scout_policy::lock::Lock;
use scout_policy::{LoadedPolicy, PathClass};
use scout_proto::Agent;
use scout_proto::layout::{LOCK_FILE, WORKFLOW_FILE};
use scout_repo::plan::{Change, Edit, Plan, read_if_present};
use scout_repo::{Checkout, FileError};

use crate::agents::Roster;
use crate::nested;
use crate::summary::summarise;
use crate::workflow::{self, ActionRef, Origin};

/// The directory above the workflow's, which may be there for it alone.
const FORGE_DIRECTORY: &str = ".github";

/// What a user may choose for one compilation.
#[derive(Default)]
pub struct Options {
    /// Where everything but the lock goes, in place of the checkout's root.
    pub out: Option<PathBuf>,
    /// The copy of this tool that the workflow runs.
    pub action_ref: Option<ActionRef>,
    /// The only agents to compile for. When empty, the policy's `agents` decide.
    pub targets: Vec<Agent>,
}

/// The changes that bring every compiled file in line with the policy.
pub fn plan(
    checkout: &Checkout,
    policy: &LoadedPolicy,
    options: &Options,
) -> Result<Plan, FileError> {
    let out = options.out.as_deref().unwrap_or(&checkout.root);
    let mut plan = plan_agents(checkout, policy, options)?;
    add_workflow(
        out.join(WORKFLOW_FILE),
        options.action_ref.clone(),
        &mut plan,
    )?;
    match nested::fault(checkout) {
        Ok(None) => {}
        Ok(Some(fault)) => plan.warnings.push(format!("{fault}; {}", nested::FIX)),
        Err(error) => plan
            .warnings
            .push(format!("nested policy files cannot be looked for: {error}")),
    }
    // The lock comes last, so that it never vouches for a run that failed half way.
    plan.changes.push(lock(checkout, policy)?);
    Ok(plan)
}

/// The part of [`plan`] that is the agents' own files.
pub(crate) fn plan_agents(
    checkout: &Checkout,
    policy: &LoadedPolicy,
    options: &Options,
) -> Result<Plan, FileError> {
    let out = options.out.as_deref().unwrap_or(&checkout.root);
    let action_ref = action_ref(out, options).map(|action| action.to_string());
    let project = Project {
        root: &checkout.root,
        out,
        action_ref: action_ref.as_deref(),
        is_out_of_scope: &|path| policy.scope().classify(path) == PathClass::OutOfScope,
    };
    let summary = summarise(policy.policy());
    let mut plan = Plan::default();
    let roster = Roster::of(&checkout.root, out, &policy.policy().agents);
    let targets = if options.targets.is_empty() {
        roster.guarded()
    } else {
        options.targets.clone()
    };
    for &agent in roster.dropped.iter().filter(|it| !targets.contains(it)) {
        plan.append(removal(agent, &project)?);
    }
    for agent in targets {
        let adapter = adapter(agent);
        plan.append(adapter.compile(&project, &summary)?);
        plan.tidied_directories.extend(adapter.control_files());
        if !roster.listed.contains(&agent) {
            plan.notices.push(format!(
                "The policy's `agents` do not name {}. To add it, run `frontier-scout init \
                --agent {}`.",
                adapter.title(),
                agent.name()
            ));
        }
    }
    Ok(plan)
}

fn removal(agent: Agent, project: &Project) -> Result<Plan, FileError> {
    let mut plan = adapter(agent).remove(project)?;
    plan.tidied_directories
        .extend(adapter(agent).control_files());
    plan.tidied_directories.push(FORGE_DIRECTORY);
    Ok(plan)
}

/// The copy of this tool that the user named, or else the one that our workflow is pinned to.
fn action_ref(out: &Path, options: &Options) -> Option<ActionRef> {
    let pinned = || {
        let text = read_if_present(&out.join(WORKFLOW_FILE)).ok()??;
        match workflow::origin(&text) {
            Origin::Ours(pinned) => Some(pinned),
            Origin::Python | Origin::Foreign => None,
        }
    };
    let requested = options.action_ref.clone();
    requested.or_else(pinned).or_else(ActionRef::embedded)
}

fn lock(checkout: &Checkout, policy: &LoadedPolicy) -> Result<Change, FileError> {
    let path = checkout.root.join(LOCK_FILE);
    let edit = match Lock::read(&path) {
        Ok(lock) if lock.policy_sha256 == policy.hash() => Edit::Keep,
        Err(_) if path.is_symlink() => {
            return Err(FileError::Unusable {
                path,
                fault: "is a symlink to something other than a lock".to_owned(),
            });
        }
        _ => Edit::Write(Lock::render_for(policy)),
    };
    Ok(Change { path, edit })
}

fn add_workflow(
    path: PathBuf,
    requested: Option<ActionRef>,
    plan: &mut Plan,
) -> Result<(), FileError> {
    const HOW: &str = "run `frontier-scout compile --action-ref OWNER/REPO@SHA`, naming a copy \
        of this tool on GitHub";
    let Some(text) = read_if_present(&path)? else {
        let notice = match requested.or_else(ActionRef::embedded) {
            Some(action) => {
                plan.changes
                    .push(Change::from_to(path, None, workflow::render(&action)));
                "The pull request that first adds the policy reports POLICY_LOCK_MISSING."
                    .to_owned()
            }
            None => format!("No CI workflow was written. For one, {HOW}."),
        };
        plan.notices.push(notice);
        return Ok(());
    };
    let whose = match workflow::origin(&text) {
        Origin::Ours(pinned) => {
            let repinned = workflow::repin(&text, &pinned, requested.as_ref().unwrap_or(&pinned));
            plan.changes
                .push(Change::from_to(path, Some(&text), repinned));
            let missing = workflow::missing_for_reviews(&text);
            if !missing.is_empty() {
                plan.notices.push(format!(
                    "{WORKFLOW_FILE} misses reviews. To count them, pin this release with \
                    `--action-ref`, and edit it: {}.",
                    missing.join("; ")
                ));
            }
            return Ok(());
        }
        Origin::Python => "runs the Python 2.2.0",
        Origin::Foreign => "was not generated",
    };
    plan.notices.push(format!(
        "{WORKFLOW_FILE} {whose}, and is left alone. To replace it, delete it and {HOW}."
    ));
    Ok(())
}

/// Takes back all that [`plan`] added. The policy and the receipts stay.
pub fn plan_removal(checkout: &Checkout) -> Result<Plan, FileError> {
    let root = &checkout.root;
    let mut plan = Plan::default();
    for agent in Agent::ALL {
        // A broken file of an agent that was never set up is none of our business.
        if agent == Agent::default() || adapter(agent).is_set_up_in(root) {
            plan.append(removal(agent, &Project::at(root))?);
        }
    }

    let (workflow, lock) = (root.join(WORKFLOW_FILE), root.join(LOCK_FILE));
    let origin = read_if_present(&workflow)?.map(|text| workflow::origin(&text));
    if matches!(origin, Some(Origin::Ours(_))) {
        plan.changes.push(Change::removal(workflow));
    }
    if origin == Some(Origin::Python) {
        plan.notices.push(format!(
            "{WORKFLOW_FILE} runs the Python 2.2.0, which needs {LOCK_FILE}, so both stay."
        ));
    } else if Lock::read(&lock).is_ok() && !is_lock_of_python_release(&lock) {
        plan.changes.push(Change::removal(lock));
    }
    Ok(plan)
}
