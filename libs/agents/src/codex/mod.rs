//! Codex: its events, its tools, its settings and its transcripts.
//!
//! Beside the parts that every agent has, `shell_patch` finds a patch that is sent as a command,
//! and `exit_code` looks up how a command ended.

mod event;
mod exit_code;
mod places;
mod sandbox;
mod setup;
mod shell_patch;
mod tail;
mod tools;
mod transcript;

use std::path::{Path, PathBuf};

use scout_proto::Decision;
use scout_proto::call::Action;
use scout_proto::environment::Environment;
use scout_proto::event::Event;
use scout_proto::reply::{Reply, Response};
use scout_proto::wire::Answer;
use scout_repo::{AgentDirectory, Checkout};

use crate::claude::Claude;
use crate::setup::hook_file::names_our_hook;
use crate::{Abilities, Adapter, Asking, Protocol, SessionNotes};

pub(crate) struct Codex;

impl Protocol for Codex {
    fn title(&self) -> &'static str {
        "Codex"
    }

    fn variables(&self) -> &'static [&'static str] {
        &[places::HOME_VARIABLE]
    }

    fn credential_prefixes(&self) -> &'static [&'static str] {
        &["CODEX_", "OPENAI_"]
    }

    /// A hook runs where Codex was started. The event's `cwd` is the model's choice.
    fn project_directory(&self, _environment: &Environment, _event: Option<&[u8]>) -> PathBuf {
        ".".into()
    }

    fn is_set_up_in(&self, root: &Path) -> bool {
        names_our_hook(&root.join(places::HOOKS_FILE))
    }

    fn decode(&self, event: &[u8]) -> Event {
        event::decode(event)
    }

    /// Codex reads Claude Code's replies, but of the decisions only a denial.
    fn encode(&self, event: &Event, mut reply: Reply) -> Answer {
        match &mut reply.response {
            Response::Decide {
                decision: Decision::Allow,
                ..
            } => reply.response = Response::Silence,
            Response::Decide { decision, .. } => *decision = Decision::Deny,
            // After a call, the reason for a block takes the place of the output.
            Response::ReplaceOutput(json) => {
                reply.response = Response::HoldTurn(crate::output::as_reason(std::mem::take(json)));
            }
            _ => {}
        }
        Claude.encode(event, reply)
    }
}

impl Adapter for Codex {
    /// Codex runs a call that a hook asks about, and takes an allow for a hook's failure.
    fn abilities(&self, _event: &Event, _environment: &Environment, _: &SessionNotes) -> Abilities {
        Abilities {
            asking: Asking::Impossible,
            can_allow: false,
        }
    }

    /// Its sandbox is around commands only. Leaving it takes a yes at Codex's own prompt.
    fn is_sandboxed(&self, event: &Event) -> bool {
        let action = event.tool_use().map(|it| &it.call.action);
        let transcript = event.transcript_path.as_deref().map(Path::new);
        matches!(action, Some(Action::Shell { .. })) && transcript.is_some_and(sandbox::is_on)
    }

    fn action_of(&self, tool: &str) -> Action {
        tools::action_of(tool)
    }

    fn control_files(&self) -> &'static [&'static str] {
        &[".agents", ".codex"]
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
