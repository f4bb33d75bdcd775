//! All that is particular to one coding agent: a folder for each, behind one trait.
//!
//! `adapter` has the trait, and `setup` its half for compiling and checking. Each agent's folder
//! has the same parts: `event` and `tools` read what it sends, `reply` writes what it reads,
//! `places` knows its files, `setup` puts our hooks there, and `transcript` reads its history. The
//! other files here are what several agents share.

mod adapter;
mod claude;
mod codex;
mod context;
mod copilot;
mod cursor;
mod delivery;
mod gemini;
mod input;
mod json;
mod opencode;
mod opt_in;
mod output;
mod own_permissions;
pub mod patch;
mod query;
pub mod setup;
mod unreadable;

use scout_proto::Agent;
use scout_proto::call::{Action, Call};
use scout_proto::event::{Event, EventKind};
use scout_proto::wire::MAX_EVENT_BYTES;
use serde_json::value::RawValue;

pub use adapter::{Abilities, Adapter, Asking, HooksOff, Protocol};
pub use claude::setup::python_release::is_lock_of_python_release;
pub use context::{context, context_from_env, own_environment};
pub use delivery::{Delivery, SessionNotes};
pub use json::well_formed;
pub use opt_in::{guarding, has_opted_in, journal_root};
pub use output::is_mostly_output;
pub use own_permissions::OwnPermissions;

/// Gives each variant of [`Agent`] its adapter.
macro_rules! adapter_of {
    ($agent:expr) => {
        match $agent {
            Agent::Claude => &claude::Claude,
            Agent::Copilot => &copilot::Copilot,
            Agent::Cursor => &cursor::Cursor,
            Agent::Codex => &codex::Codex,
            Agent::Gemini => &gemini::Gemini,
            Agent::OpenCode => &opencode::OpenCode,
        }
    };
}

/// The adapter of one agent.
pub fn adapter(agent: Agent) -> &'static dyn Adapter {
    adapter_of!(agent)
}

/// The same adapter, for the shim. It starts for every call, and so must not carry the rest.
pub fn protocol(agent: Agent) -> &'static dyn Protocol {
    adapter_of!(agent)
}

/// The adapters of all agents.
pub fn adapters() -> impl Iterator<Item = &'static dyn Adapter> {
    Agent::ALL.into_iter().map(adapter)
}

/// What the tool that a policy calls by this name does. The default agent's names come first.
pub fn action_of(tool: &str) -> Action {
    let mut actions = adapters().map(|adapter| adapter.action_of(tool));
    actions
        .find(|action| *action != Action::Other)
        .unwrap_or(Action::Other)
}

/// A call in the terms of a policy's tool lists, and of the receipts of release 2.2.0. They are the
/// default agent's.
pub fn call_in_policy_terms(tool: &str, input: &RawValue) -> Call {
    claude::tools::call(tool, input, None)
}

/// The agent inside whose sandbox this process runs, if there is one.
pub fn confining_agent() -> Option<&'static dyn Adapter> {
    adapters().find(|adapter| adapter.confines_this_process())
}

/// The agent that sent `input` through the hook entry of `entry`. Others run the default agent's
/// too.
pub fn sender(entry: Agent, input: Option<&[u8]>) -> Agent {
    let Some(input) = input.filter(|_| entry == Agent::default()) else {
        return entry;
    };
    let recognises = |agent: &Agent| protocol(*agent).recognises(input);
    Agent::ALL.into_iter().find(recognises).unwrap_or(entry)
}

/// Decodes what the hook entry of `entry` was given. `input` is none when it was over the limit.
pub fn decode(entry: Agent, input: Option<&[u8]>) -> Event {
    let Some(input) = input else {
        let fault = format!("it is over the limit of {} MB", MAX_EVENT_BYTES >> 20);
        return Event {
            agent: entry,
            entry,
            kind: EventKind::UnreadableCall(fault),
            ..Event::default()
        };
    };
    Event {
        entry,
        ..protocol(sender(entry, Some(input))).decode(input)
    }
}

/// Whether any agent may sign in with this environment variable, directly or through a cloud
/// provider.
pub fn is_credential(variable: &str) -> bool {
    let variable = variable.to_ascii_uppercase();
    Agent::ALL
        .into_iter()
        .flat_map(|agent| protocol(agent).credential_prefixes())
        .any(|prefix| variable.starts_with(prefix))
}
