//! GitHub Copilot: its CLI, its cloud agent and its agent in VS Code, which share one kind of hook
//! file.

mod editor_tools;
mod event;
mod places;
mod reply;
mod setup;
mod tools;
mod transcript;

use std::path::{Path, PathBuf};
use std::time::Duration;

use scout_proto::call::Action;
use scout_proto::environment::Environment;
use scout_proto::event::Event;
use scout_proto::reply::Reply;
use scout_proto::wire::Answer;
use scout_repo::{AgentDirectory, Checkout};

use self::places::{
    HOME_VARIABLE, HOOK_DIRECTORY_VARIABLE, HOOK_FILE, PROJECT_VARIABLE, SETTINGS_FILE,
};
use crate::adapter::named_directory_or_cwd;
use crate::setup::hook_file::names_our_hook;
use crate::{Abilities, Adapter, Asking, Delivery, Protocol, SessionNotes};

/// Copilot runs a call whose hook has timed out, so we give up well before the entry's 60 seconds.
const DEADLINE: Duration = Duration::from_secs(45);

pub(crate) struct Copilot;

impl Protocol for Copilot {
    fn title(&self) -> &'static str {
        "Copilot"
    }

    fn variables(&self) -> &'static [&'static str] {
        &[HOME_VARIABLE, HOOK_DIRECTORY_VARIABLE, PROJECT_VARIABLE]
    }

    fn credential_prefixes(&self) -> &'static [&'static str] {
        &["COPILOT_", "GH_", "GITHUB_"]
    }

    fn project_directory(&self, environment: &Environment, event: Option<&[u8]>) -> PathBuf {
        named_directory_or_cwd(self, environment.path(PROJECT_VARIABLE), event)
    }

    fn is_set_up_in(&self, root: &Path) -> bool {
        [HOOK_FILE, SETTINGS_FILE]
            .iter()
            .any(|file| names_our_hook(&root.join(file)))
    }

    fn recognises(&self, event: &[u8]) -> bool {
        event::is_copilots(event)
    }

    fn deadline(&self, _environment: &Environment) -> Option<Duration> {
        Some(DEADLINE)
    }

    fn decode(&self, event: &[u8]) -> Event {
        event::decode(event)
    }

    fn encode(&self, event: &Event, reply: Reply) -> Answer {
        reply::encode(event, reply)
    }
}

impl Adapter for Copilot {
    fn abilities(&self, _event: &Event, _environment: &Environment, _: &SessionNotes) -> Abilities {
        Abilities {
            // Nothing tells a hook whether there is a person. Without one, an ask is a refusal.
            asking: Asking::MayBeUnattended,
            // A hook's allow would override the user's own `--deny-tool`.
            can_allow: false,
        }
    }

    fn receive(&self, event: &Event, environment: &Environment, _: &mut SessionNotes) -> Delivery {
        // Calls that the model makes together share a timestamp, and only VS Code gives them an id.
        let lacks_id = event.tool_use().is_some_and(|it| it.id.is_none());
        let directory = environment.get(HOOK_DIRECTORY_VARIABLE).unwrap_or_default();
        let route = format!("{} {}", event.entry.name(), directory.display());
        Delivery::by_key(event, lacks_id.then_some(route))
    }

    fn action_of(&self, tool: &str) -> Action {
        let blank =
            r#"{"command": "", "path": "", "filePath": "", "dirPath": "", "query": "", "url": ""}"#;
        serde_json::from_str(blank).map_or(Action::Other, |input| tools::call(tool, input).action)
    }

    fn control_files(&self) -> &'static [&'static str] {
        places::CONTROL_FILES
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
