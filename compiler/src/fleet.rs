//! The settings that an administrator puts on every machine, compiled from a baseline.

use std::path::Path;

use scout_agents::adapter;
use scout_policy::{Effective, Layer};
use scout_proto::layout::SYSTEM_BASELINE_FILE;
use scout_repo::FileError;
use scout_repo::plan::Plan;

use crate::summary::summarise;

/// Plans, in `directory`, the managed settings of each agent that the baselines name.
/// `baselines` is the policy in force where a repository has none.
pub fn plan(baselines: &Effective, directory: &Path) -> Result<Plan, FileError> {
    let mut agents = Vec::new();
    for file in baselines.layers().of(Layer::Organisation) {
        agents.extend(&file.loaded.policy().agents);
    }
    agents.sort();
    agents.dedup();

    let summary = summarise(baselines.policy());
    let mut plan = Plan::default();
    for agent in agents {
        let managed = adapter(agent).compile_managed(directory, &summary)?;
        if managed.changes.is_empty() {
            plan.notices.push(format!(
                "{} gets no managed settings from here; each person runs `frontier-scout install \
                --user`.",
                adapter(agent).title()
            ));
        }
        plan.append(managed);
    }
    plan.notices.push(format!(
        "Put these settings on each machine, with the binaries and the baseline as \
        {SYSTEM_BASELINE_FILE}."
    ));
    Ok(plan)
}
