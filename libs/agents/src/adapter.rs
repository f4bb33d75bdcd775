//! What every agent's folder provides.

use std::ffi::OsString;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::Duration;

use scout_proto::call::Action;
use scout_proto::environment::Environment;
use scout_proto::event::{Event, SettingsChange};
use scout_proto::reply::Reply;
use scout_proto::wire::Answer;
use scout_repo::{AgentDirectory, Checkout};

use crate::setup::Setup;
use crate::{Delivery, SessionNotes};

/// How an agent talks to its hook. This is the part of an [`Adapter`] that the shim links.
pub trait Protocol: Sync {
    /// The product's name, for messages.
    fn title(&self) -> &'static str;

    /// The agent's own variables that the daemon needs from the hook's environment.
    fn variables(&self) -> &'static [&'static str];

    /// How the names of the variables begin with which the agent may sign in, in upper case.
    fn credential_prefixes(&self) -> &'static [&'static str] {
        &[]
    }

    /// The variables of the hook's process that came from a file of the repository's, and so must
    /// not steer the guard.
    fn variables_from_repository(&self) -> Vec<OsString> {
        Vec::new()
    }

    /// What the shim tells the daemon of the hook's process.
    fn environment(&self) -> Environment<'static> {
        Environment::capture(self.variables().iter().copied())
    }

    /// The directory in which the agent was started.
    fn project_directory(&self, environment: &Environment, event: Option<&[u8]>) -> PathBuf;

    /// Whether the agent's files in this checkout name our hook.
    fn is_set_up_in(&self, root: &Path) -> bool;

    /// Whether this input is the agent's own, though it came through the default agent's entry.
    /// It is asked of every call there, so it must be quick to say no.
    fn recognises(&self, _event: &[u8]) -> bool {
        false
    }

    /// How long the hook may take, for an agent that lets a call run when its hook times out.
    fn deadline(&self, _environment: &Environment) -> Option<Duration> {
        None
    }

    /// Turns the hook's input into a neutral event. Input that may be a call and cannot be read
    /// must become an `UnreadableCall`.
    fn decode(&self, event: &[u8]) -> Event;

    /// Turns our reply to `event` into what the hook prints.
    fn encode(&self, event: &Event, reply: Reply) -> Answer;

    /// What the hook prints where it has no say, as in a repository that is not guarded.
    fn stand_aside(&self, _event: Option<&[u8]>) -> Answer {
        Answer::default()
    }
}

/// All that Frontier Scout knows of one agent.
pub trait Adapter: Protocol + Setup {
    /// Which answers to this event the agent acts on as we mean them.
    fn abilities(
        &self,
        event: &Event,
        environment: &Environment,
        notes: &SessionNotes,
    ) -> Abilities;

    /// Takes in an event, and says how it relates to the session's other deliveries.
    fn receive(
        &self,
        event: &Event,
        _environment: &Environment,
        _notes: &mut SessionNotes,
    ) -> Delivery {
        Delivery::by_key(event, None)
    }

    /// Whether the agent is known to run the event's call with no network, and no way to write
    /// outside its workspace.
    fn is_sandboxed(&self, _event: &Event) -> bool {
        false
    }

    /// What a tool does, as far as its name alone tells.
    fn action_of(&self, tool: &str) -> Action;

    /// Another name that the agent takes for the same tool.
    fn alias_of(&self, _tool: &str) -> Option<&'static str> {
        None
    }

    /// The files and directories of a repository that control the agent. They are protected at any
    /// depth.
    fn control_files(&self) -> &'static [&'static str];

    /// Where the agent keeps its settings and state, outside the repository.
    fn directories(
        &self,
        environment: &Environment,
        checkout: &Checkout,
        transcript: Option<&Path>,
    ) -> Vec<AgentDirectory>;

    /// The directory of a checkout in which the agent makes its own linked worktrees.
    fn worktrees_directory(&self) -> Option<&'static str> {
        None
    }

    /// Whether an untracked file holds only what the agent's own program puts there, and so is no
    /// work of the model's. `path` is relative to `root`.
    fn is_own_file(
        &self,
        _root: &Path,
        _path: &Path,
        _metadata: &Metadata,
        _runs_anything: fn(&str) -> bool,
    ) -> bool {
        false
    }

    /// What matters of a file in which the agent's program saves the user's answers to prompts.
    /// None for any other file. A rule matters if its command's first words can run anything.
    fn without_saved_answers(
        &self,
        _path: &Path,
        _contents: &[u8],
        _runs_anything: fn(&str) -> bool,
    ) -> Option<String> {
        None
    }

    /// What the user has allowed in the agent's own settings, for the checkout at `root`. It must
    /// be empty for an agent that would run a call unprompted where we say nothing.
    fn own_permissions(
        &self,
        _environment: &Environment,
        _checkout: &Checkout,
    ) -> crate::OwnPermissions {
        crate::OwnPermissions::default()
    }

    /// Absolute globs for what the user's own rules forbid the agent to read. They count as secrets.
    fn denied_reads(&self, _environment: &Environment, _checkout: &Checkout) -> Vec<String> {
        Vec::new()
    }

    /// Whether one yes may cover an unlisted tool for the session: not if the tool can run
    /// anything, uploads files or discards work.
    fn may_remember_tool(&self, _tool: &str) -> bool {
        false
    }

    /// What the user should hear at a session's start about calls that our hooks would miss.
    fn gap_in_cover(&self, _environment: &Environment) -> Option<&'static str> {
        None
    }

    /// Whether a change of settings would switch our hooks off.
    fn hooks_off(
        &self,
        _change: &SettingsChange,
        _environment: &Environment,
        _checkout: &Checkout,
    ) -> Option<HooksOff> {
        None
    }
}

/// What an agent can do with our answer to a call. Every agent can refuse one.
#[derive(Debug, Clone, Copy)]
pub struct Abilities {
    /// What becomes of an ask.
    pub asking: Asking,
    /// Whether we may say "allow". Where that fails, or overrides the user's own rules, we say
    /// nothing.
    pub can_allow: bool,
}

/// What becomes of an ask.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Asking {
    /// A person is prompted.
    Shown,
    /// A person is prompted if there is one, and otherwise the call is refused.
    MayBeUnattended,
    /// It should prompt, but the call may also run without. A call that ran is then no yes.
    MayBeSkipped,
    /// The call would run, or hang, so we must refuse it instead.
    Impossible,
}

/// A settings file that switches our hooks off.
#[derive(Debug)]
pub struct HooksOff {
    /// Its path.
    pub file: PathBuf,
    /// How it does so, as a clause that follows "it".
    pub fault: String,
}

/// The project directory that the agent named, or else the event's working directory, or else ours.
pub(crate) fn named_directory_or_cwd(
    agent: &impl Protocol,
    named: Option<&Path>,
    event: Option<&[u8]>,
) -> PathBuf {
    named
        .map(Path::to_owned)
        .or_else(|| agent.decode(event?).cwd.map(PathBuf::from))
        .unwrap_or_else(|| ".".into())
}
