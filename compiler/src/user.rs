//! Our hooks in the user's own settings, which an agent reads wherever it starts.

use std::path::{Path, PathBuf};

use scout_agents::{adapter, own_environment};
use scout_policy::lock::Lock;
use scout_proto::Agent;
use scout_proto::layout::{HOOK_BINARY, LOCK_FILE};
use scout_repo::FileError;
use scout_repo::plan::{Plan, read_if_present};

/// Why the user's settings cannot be changed.
#[derive(Debug, thiserror::Error)]
pub enum UserError {
    /// There is no home directory to hold them.
    #[error("there is no home directory; set HOME")]
    NoHome,
    /// One of their files cannot be used.
    #[error(transparent)]
    File(#[from] FileError),
}

fn directory(agent: Agent) -> Result<PathBuf, UserError> {
    let directory = adapter(agent).user_directory(&own_environment());
    directory.ok_or(UserError::NoHome)
}

/// Puts our hooks, and no rule, in the user's settings for these agents.
pub fn plan(agents: &[Agent]) -> Result<Plan, UserError> {
    let mut plan = Plan::default();
    for &agent in agents {
        plan.append(adapter(agent).install_for_user(&directory(agent)?)?);
    }
    Ok(plan)
}

/// Takes back all that [`plan`] added.
pub fn plan_removal(agents: &[Agent]) -> Result<Plan, UserError> {
    let mut plan = Plan::default();
    for &agent in agents {
        let adapter = adapter(agent);
        match adapter.remove_for_user(&directory(agent)?) {
            Ok(removal) => plan.append(removal),
            Err(FileError::Unusable { path, .. }) if !may_name_our_hook(&path) => {}
            Err(error) => return Err(error.into()),
        }
        plan.tidied_directories.extend(adapter.control_files());
    }
    Ok(plan)
}

/// Whether the user's settings for this agent hold anything of ours.
pub fn is_installed(agent: Agent) -> bool {
    plan_removal(&[agent]).is_ok_and(|plan| plan.pending().next().is_some())
}

fn may_name_our_hook(file: &Path) -> bool {
    match read_if_present(file) {
        Ok(text) => text.is_some_and(|text| text.contains(HOOK_BINARY)),
        Err(_) => true,
    }
}

/// The agents that a user who names none would want: the default one, those that they have used,
/// and those of the repository that holds `working_directory`.
pub fn usual_agents(working_directory: &Path) -> Vec<Agent> {
    let checkout = scout_agents::guarding(working_directory).ok().flatten();
    let lock = checkout.and_then(|checkout| Lock::read(&checkout.root.join(LOCK_FILE)).ok());
    let compiled = lock.map(|lock| lock.targets).unwrap_or_default();
    let is_usual = |agent: &Agent| {
        *agent == Agent::default()
            || compiled.contains(agent)
            || directory(*agent).is_ok_and(|directory| directory.is_dir())
    };
    Agent::ALL.into_iter().filter(is_usual).collect()
}

/// Whether an agent would take this directory's settings for the user's own, as in a home.
pub fn has_settings_in(directory: &Path) -> bool {
    Agent::ALL.into_iter().any(|agent| {
        let mut control_files = adapter(agent).control_files().iter();
        self::directory(agent)
            .is_ok_and(|own| control_files.any(|name| directory.join(name) == own))
    })
}
