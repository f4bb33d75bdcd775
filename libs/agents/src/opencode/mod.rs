//! OpenCode. It has no command hooks, so a plugin of ours starts the hook, and the events and
//! replies are of our own making.

mod event;
mod health;
mod mentions;
mod places;
mod plugin;
mod setup;
mod tools;

use std::path::{Path, PathBuf};

use scout_proto::call::Action;
use scout_proto::environment::Environment;
use scout_proto::event::Event;
use scout_proto::reply::Reply;
use scout_proto::wire::Answer;
use scout_repo::{AgentDirectory, Checkout};

use crate::setup::hook_file::names_our_hook;
use crate::{Abilities, Adapter, Asking, Protocol, SessionNotes};

pub(crate) struct OpenCode;

impl Protocol for OpenCode {
    fn title(&self) -> &'static str {
        "OpenCode"
    }

    fn variables(&self) -> &'static [&'static str] {
        &places::VARIABLES
    }

    fn credential_prefixes(&self) -> &'static [&'static str] {
        &["OPENCODE_"]
    }

    /// The plugin runs the hook where OpenCode was started.
    fn project_directory(&self, _environment: &Environment, _event: Option<&[u8]>) -> PathBuf {
        ".".into()
    }

    fn is_set_up_in(&self, root: &Path) -> bool {
        names_our_hook(&root.join(places::PROJECT_PLUGIN))
    }

    fn decode(&self, event: &[u8]) -> Event {
        event::decode(event)
    }

    fn encode(&self, _event: &Event, reply: Reply) -> Answer {
        event::encode(reply)
    }
}

impl Adapter for OpenCode {
    /// A plugin can only refuse a call, or leave it to OpenCode's own rules.
    fn abilities(&self, _event: &Event, _environment: &Environment, _: &SessionNotes) -> Abilities {
        Abilities {
            asking: Asking::Impossible,
            can_allow: false,
        }
    }

    fn action_of(&self, tool: &str) -> Action {
        tools::action_of(tool)
    }

    fn control_files(&self) -> &'static [&'static str] {
        &places::CONTROL_FILES
    }

    fn directories(
        &self,
        environment: &Environment,
        _checkout: &Checkout,
        _transcript: Option<&Path>,
    ) -> Vec<AgentDirectory> {
        places::directories(environment)
    }
}
