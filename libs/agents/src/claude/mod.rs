//! Claude Code: its events, its tools, its settings and the replies that it reads.
//!
//! Beside the parts that every agent has, `settings` knows when it drops a file, `config_change`
//! when an edit would switch us off, `own_permissions` what the user has allowed there, and
//! `own_files` what it writes by itself.

mod config_change;
mod denied_reads;
mod event;
mod hooks;
mod own_files;
mod own_permissions;
pub(crate) mod places;
mod reply;
mod settings;
pub(crate) mod setup;
pub(crate) mod tools;
mod transcript;

use std::fs::Metadata;
use std::path::{Path, PathBuf};

use scout_proto::call::Action;
use scout_proto::environment::Environment;
use scout_proto::event::{Event, SettingsChange};
use scout_proto::reply::Reply;
use scout_proto::wire::Answer;
use scout_repo::{AgentDirectory, Checkout};

use self::places::{
    CONFIG_VARIABLE, MANAGED_SETTINGS_FILE, MCP_FILE, PROJECT_VARIABLE, SETTINGS_FILE,
};
use crate::adapter::named_directory_or_cwd;
use crate::setup::hook_file::names_our_hook;
use crate::{Abilities, Adapter, Asking, HooksOff, OwnPermissions, Protocol, SessionNotes};

const NO_USER_HOOK: &str = "Frontier Scout: Claude Code skips this repository's hooks when started in a subdirectory. \
    Run `frontier-scout install --user` to cover that.";

/// Begins with `sdk` under `claude -p` and the SDKs, where a prompt may have nobody to answer it.
const ENTRYPOINT_VARIABLE: &str = "CLAUDE_CODE_ENTRYPOINT";

pub(crate) struct Claude;

impl Protocol for Claude {
    fn title(&self) -> &'static str {
        "Claude Code"
    }

    fn variables(&self) -> &'static [&'static str] {
        &[CONFIG_VARIABLE, ENTRYPOINT_VARIABLE, PROJECT_VARIABLE]
    }

    fn credential_prefixes(&self) -> &'static [&'static str] {
        &["ANTHROPIC_", "CLAUDE", "AWS_", "AZURE_", "GOOGLE_"]
    }

    fn project_directory(&self, environment: &Environment, event: Option<&[u8]>) -> PathBuf {
        named_directory_or_cwd(self, environment.path(PROJECT_VARIABLE), event)
    }

    fn is_set_up_in(&self, root: &Path) -> bool {
        names_our_hook(&root.join(SETTINGS_FILE))
    }

    fn decode(&self, event: &[u8]) -> Event {
        event::decode(event)
    }

    fn encode(&self, event: &Event, reply: Reply) -> Answer {
        reply::encode(event, reply)
    }
}

impl Adapter for Claude {
    fn abilities(&self, _: &Event, environment: &Environment, _: &SessionNotes) -> Abilities {
        let entrypoint = environment.get(ENTRYPOINT_VARIABLE).unwrap_or_default();
        // A hook's ask prompts in every mode, `bypassPermissions` too.
        let asking = if entrypoint.as_encoded_bytes().starts_with(b"sdk") {
            Asking::MayBeUnattended
        } else {
            Asking::Shown
        };
        Abilities {
            asking,
            can_allow: true,
        }
    }

    fn action_of(&self, tool: &str) -> Action {
        tools::action_of(tool)
    }

    fn alias_of(&self, tool: &str) -> Option<&'static str> {
        tools::alias_of(tool)
    }

    fn control_files(&self) -> &'static [&'static str] {
        &[".claude", MCP_FILE, MANAGED_SETTINGS_FILE]
    }

    fn directories(
        &self,
        environment: &Environment,
        checkout: &Checkout,
        transcript: Option<&Path>,
    ) -> Vec<AgentDirectory> {
        places::directory(environment, checkout, transcript)
            .into_iter()
            .chain([places::MANAGED_DIR, places::MANAGED_PREFERENCES].map(AgentDirectory::closed))
            .collect()
    }

    fn worktrees_directory(&self) -> Option<&'static str> {
        Some(".claude/worktrees")
    }

    fn is_own_file(
        &self,
        root: &Path,
        path: &Path,
        metadata: &Metadata,
        runs_anything: fn(&str) -> bool,
    ) -> bool {
        own_files::is_sandbox_placeholder(root, path, metadata)
            || own_files::holds_only_saved_answers(root, path, runs_anything)
    }

    fn without_saved_answers(
        &self,
        path: &Path,
        contents: &[u8],
        runs_anything: fn(&str) -> bool,
    ) -> Option<String> {
        if !own_files::holds_saved_answers(path) {
            return None;
        }
        let settings = own_files::without_saved_answers(contents, runs_anything)?;
        Some(serde_json::Value::Object(settings).to_string())
    }

    fn own_permissions(&self, environment: &Environment, checkout: &Checkout) -> OwnPermissions {
        own_permissions::of(environment, checkout)
    }

    fn denied_reads(&self, environment: &Environment, checkout: &Checkout) -> Vec<String> {
        denied_reads::globs(environment, checkout)
    }

    fn may_remember_tool(&self, tool: &str) -> bool {
        !tools::HAZARDS.contains(&tool)
    }

    fn gap_in_cover(&self, environment: &Environment) -> Option<&'static str> {
        let user_settings = places::user_settings(environment)?;
        (!config_change::has_our_hook(&user_settings)).then_some(NO_USER_HOOK)
    }

    fn hooks_off(
        &self,
        change: &SettingsChange,
        environment: &Environment,
        checkout: &Checkout,
    ) -> Option<HooksOff> {
        config_change::hooks_off(change, environment, checkout)
    }
}
