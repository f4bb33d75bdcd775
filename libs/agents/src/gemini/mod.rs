//! Gemini CLI: its events, its tools, its settings and its transcripts.
//!
//! Beside the parts that every agent has, `terminal` and `own_rules` say whether an ask is safe to
//! give, `paths` what it does to a path after us, and `dotenv` which variables a repository could
//! have set.

mod dotenv;
mod event;
mod own_rules;
mod paths;
mod places;
mod reply;
mod setup;
mod terminal;
mod tools;
mod transcript;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use scout_proto::call::Action;
use scout_proto::environment::Environment;
use scout_proto::event::Event;
use scout_proto::reply::Reply;
use scout_proto::wire::Answer;
use scout_repo::{AgentDirectory, Checkout};

use crate::setup::hook_file::names_our_hook;
use crate::{Abilities, Adapter, Asking, Protocol, SessionNotes};

/// Gemini CLI runs a call whose hook times out, so the shim gives up well before that.
const DEADLINE: Duration = Duration::from_secs(45);

/// How the shim tells the daemon that a prompt would be shown. It is never read from a real
/// environment.
const CAN_PROMPT: &str = "can prompt";

const NO_USER_HOOK: &str = "Frontier Scout: Gemini CLI skips this repository's hooks when started in a subdirectory. \
    Run `frontier-scout install --user --agent gemini` to cover that.";

pub(crate) struct Gemini;

impl Protocol for Gemini {
    fn title(&self) -> &'static str {
        "Gemini CLI"
    }

    fn variables(&self) -> &'static [&'static str] {
        &[places::HOME_VARIABLE, places::SYSTEM_SETTINGS_VARIABLE]
    }

    fn credential_prefixes(&self) -> &'static [&'static str] {
        &["GEMINI_", "GOOGLE_"]
    }

    fn variables_from_repository(&self) -> Vec<OsString> {
        dotenv::supplied_variables()
    }

    fn environment(&self) -> Environment<'static> {
        let environment = Environment::capture(self.variables().iter().copied());
        if terminal::can_prompt() {
            environment.with(CAN_PROMPT, "yes")
        } else {
            environment
        }
    }

    /// A hook runs where Gemini CLI was started.
    fn project_directory(&self, _environment: &Environment, _event: Option<&[u8]>) -> PathBuf {
        ".".into()
    }

    fn is_set_up_in(&self, root: &Path) -> bool {
        names_our_hook(&root.join(places::SETTINGS_FILE))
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

impl Adapter for Gemini {
    /// An allow skips no prompt of Gemini CLI's, so there is no use in saying it.
    fn abilities(&self, event: &Event, environment: &Environment, _: &SessionNotes) -> Abilities {
        let start = Path::new(event.cwd.as_deref().unwrap_or("."));
        let can_ask = environment.includes(CAN_PROMPT)
            && event
                .tool_use()
                .is_some_and(|it| !own_rules::may_deny(&it.call, start, environment));
        let asking = if can_ask {
            Asking::Shown
        } else {
            Asking::Impossible
        };
        Abilities {
            asking,
            can_allow: false,
        }
    }

    fn action_of(&self, tool: &str) -> Action {
        tools::action_of(tool)
    }

    fn control_files(&self) -> &'static [&'static str] {
        &[".gemini"]
    }

    fn directories(
        &self,
        environment: &Environment,
        _checkout: &Checkout,
        transcript: Option<&Path>,
    ) -> Vec<AgentDirectory> {
        let directory = places::directory(environment, transcript);
        let system = AgentDirectory::closed(places::SYSTEM_DIRECTORY);
        directory.into_iter().chain([system]).collect()
    }

    fn gap_in_cover(&self, environment: &Environment) -> Option<&'static str> {
        let user_settings = places::user_settings(environment)?;
        (!setup::has_our_hook(&user_settings)).then_some(NO_USER_HOOK)
    }

    fn worktrees_directory(&self) -> Option<&'static str> {
        Some(".gemini/worktrees")
    }
}
