//! Our hooks in the user's own settings, which an agent reads wherever it starts.

use std::path::PathBuf;

use scout_agents::{adapter, own_environment};
use scout_proto::Agent;
use scout_repo::FileError;
use scout_repo::plan::Plan;

/// Why the user's settings cannot be changed.
#[derive(Debug, thiserror::Error)]
pub enum UserError {
    #[error("there is no home directory; set HOME")]
    NoHome,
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
        plan.append(adapter.remove_for_user(&directory(agent)?)?);
        plan.tidied_directories.extend(adapter.control_files());
    }
    Ok(plan)
}

/// Whether the user's settings for this agent hold anything of ours.
pub fn is_installed(agent: Agent) -> bool {
    plan_removal(&[agent]).is_ok_and(|plan| plan.pending().next().is_some())
}

/// Whether the user has settings for this agent, and so has used it.
pub fn has_used(agent: Agent) -> bool {
    directory(agent).is_ok_and(|directory| directory.is_dir())
}

/// Whether an agent would take this directory's settings for the user's own, as in a home.
pub fn has_settings_in(directory: &std::path::Path) -> bool {
    Agent::ALL.into_iter().any(|agent| {
        let mut control_files = adapter(agent).control_files().iter();
        self::directory(agent)
            .is_ok_and(|own| control_files.any(|name| directory.join(name) == own))
    })
}
