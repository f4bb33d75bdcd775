//! Which agents a repository is set up for.

use std::path::Path;

use jsonc_parser::cst::CstRootNode;
use scout_agents::adapter;
use scout_policy::lock::Lock;
use scout_policy::{Key, LoadedPolicy, Policy, PolicyError, STRICT_JSON};
use scout_proto::Agent;
use scout_proto::layout::LOCK_FILE;

/// What one compilation does for each agent.
#[derive(Debug, Default)]
pub(crate) struct Roster {
    /// Those that the policy names.
    pub(crate) listed: Vec<Agent>,
    /// Those that it named when it was last compiled, and that still have our entries.
    pub(crate) dropped: Vec<Agent>,
    /// Those that have our entries though it never named them, as after `compile --target`.
    pub(crate) unlisted: Vec<Agent>,
}

impl Roster {
    /// `out` is the directory that holds the agents' files.
    pub(crate) fn of(root: &Path, out: &Path, listed: &[Agent]) -> Self {
        let lock = Lock::read(&root.join(LOCK_FILE));
        let locked = lock.map(|lock| lock.targets).unwrap_or_default();
        let mut roster = Self::default();
        for agent in Agent::ALL {
            if listed.contains(&agent) {
                roster.listed.push(agent);
            } else if !adapter(agent).is_set_up_in(out) {
                continue;
            } else if locked.contains(&agent) {
                roster.dropped.push(agent);
            } else {
                roster.unlisted.push(agent);
            }
        }
        roster
    }

    /// Those whose files must follow from the policy.
    pub(crate) fn guarded(&self) -> Vec<Agent> {
        [self.listed.as_slice(), &self.unlisted].concat()
    }
}

/// The starter for the `named` agents and those that the repository shows signs of.
/// With none named, it stays as it is.
pub fn choose(
    starter: LoadedPolicy,
    root: &Path,
    named: &[Agent],
) -> Result<LoadedPolicy, PolicyError> {
    if named.is_empty() {
        return Ok(starter);
    }
    LoadedPolicy::of(&Policy {
        agents: scout_agents::setup::agents_for(root, named),
        ..starter.policy().clone()
    })
}

/// The policy with these agents too and the rest of its text as it was, or None if it has them all.
pub fn add(policy: &LoadedPolicy, agents: &[Agent]) -> Result<Option<LoadedPolicy>, PolicyError> {
    let present = &policy.policy().agents;
    let is_missing = |agent: &Agent| agents.contains(agent) && !present.contains(agent);
    let missing: Vec<_> = Agent::ALL.into_iter().filter(is_missing).collect();
    // A loaded policy is always a JSON object.
    let Ok(root) = CstRootNode::parse(policy.source(), &STRICT_JSON) else {
        return Ok(None);
    };
    if missing.is_empty() {
        return Ok(None);
    }
    let list = root
        .object_value_or_set()
        .array_value_or_set(Key::Agents.name());
    if list.elements().is_empty() {
        // Without the key, the policy meant the default agent.
        list.append(Agent::default().name().into());
    }
    for agent in missing {
        list.append(agent.name().into());
    }
    LoadedPolicy::parse(root.to_string().as_bytes()).map(Some)
}

/// The agents' product names, as a phrase.
pub fn titles(agents: &[Agent]) -> String {
    let titles: Vec<_> = agents.iter().map(|it| adapter(*it).title()).collect();
    match titles.as_slice() {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => titles.concat(),
    }
}
