//! Cursor: its editor, its CLI and its cloud agents.
//!
//! It is written from Cursor's documentation and from published payloads. Nobody has run it with
//! Cursor.

mod event;
mod follow_ups;
mod places;
mod reply;
mod setup;
mod tools;

use std::path::{Path, PathBuf};
use std::time::Duration;

use scout_proto::call::Action;
use scout_proto::environment::Environment;
use scout_proto::event::Event;
use scout_proto::reply::Reply;
use scout_proto::wire::Answer;
use scout_repo::{AgentDirectory, Checkout};

use crate::adapter::named_directory_or_cwd;
use crate::setup::hook_file::names_our_hook;
use crate::{Abilities, Adapter, Delivery, Protocol, SessionNotes};

/// The hook file, relative to a repository or to the user's home.
const HOOK_FILE: &str = ".cursor/hooks.json";
const PROJECT_VARIABLE: &str = "CURSOR_PROJECT_DIR";

/// Under Claude Code's entry, Cursor runs a call whose hook takes over 60 seconds.
const DEADLINE: Duration = Duration::from_secs(45);

pub(crate) struct Cursor;

impl Protocol for Cursor {
    fn title(&self) -> &'static str {
        "Cursor"
    }

    fn variables(&self) -> &'static [&'static str] {
        &[PROJECT_VARIABLE]
    }

    fn credential_prefixes(&self) -> &'static [&'static str] {
        &["CURSOR_"]
    }

    fn project_directory(&self, environment: &Environment, event: Option<&[u8]>) -> PathBuf {
        named_directory_or_cwd(self, environment.path(PROJECT_VARIABLE), event)
    }

    fn is_set_up_in(&self, root: &Path) -> bool {
        names_our_hook(&root.join(HOOK_FILE))
    }

    fn recognises(&self, event: &[u8]) -> bool {
        event::is_cursors(event)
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

    fn stand_aside(&self, event: Option<&[u8]>) -> Answer {
        reply::encode(&event::decode(event.unwrap_or_default()), Reply::default())
    }
}

impl Adapter for Cursor {
    fn abilities(&self, event: &Event, _: &Environment, notes: &SessionNotes) -> Abilities {
        Abilities {
            asking: follow_ups::asking(event, notes),
            can_allow: true,
        }
    }

    fn receive(&self, event: &Event, _: &Environment, notes: &mut SessionNotes) -> Delivery {
        follow_ups::receive(event, notes)
    }

    fn action_of(&self, tool: &str) -> Action {
        let blank = r#"{"command": "", "file_path": "", "url": ""}"#;
        serde_json::from_str(blank).map_or(Action::Other, |input| tools::call(tool, input).action)
    }

    fn control_files(&self) -> &'static [&'static str] {
        &[
            HOOK_FILE,
            ".cursor/cli.json",
            ".cursor/hooks",
            ".cursor/mcp.json",
        ]
    }

    fn directories(
        &self,
        environment: &Environment,
        checkout: &Checkout,
        _transcript: Option<&Path>,
    ) -> Vec<AgentDirectory> {
        places::directories(environment, checkout)
    }
}
