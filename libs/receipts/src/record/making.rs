//! Builds a receipt from what the daemon and `check` have at hand. Whatever is left is set by its
//! field.

use std::fmt::Display;
use std::path::Path;
use std::sync::LazyLock;

use scout_policy::{PathClass, Scope};
use scout_proto::call::{Action, Call, Dialect};
use scout_proto::event::{Ending, Event};
use scout_proto::{Decision, RuleId};
use scout_repo::{Head, Identity};

use super::{ActionKind, Kind, Realized, Reason, Receipt, Severity, Status, TaskVerdict};
use crate::directory;

const FORMAT_VERSION: u32 = 1;
const INPUT_HASH_DIGITS: usize = 16;

static HOST: LazyLock<String> = LazyLock::new(scout_sys::user::host_name);

impl Receipt {
    /// A receipt made now, in the checkout at `root`. Without a user's name it holds the user id.
    pub fn new(kind: Kind, root: &Path, head: Head, user: Option<&str>) -> Self {
        let now = directory::now();
        Self {
            receipt_id: directory::unique_stamp(&now),
            timestamp: now.trim_end_matches('Z').to_owned() + "+00:00",
            format_version: Some(FORMAT_VERSION),
            kind,
            repo: root.to_string_lossy().into_owned(),
            git_branch: head.branch,
            git_commit: head.commit,
            user: Some(user.map_or_else(|| scout_sys::user::id().to_string(), str::to_owned)),
            host: Some(HOST.clone()),
            frontier_scout_version: scout_proto::VERSION.to_owned(),
            ..Self::default()
        }
    }

    /// Notes the checkout's remote and git user, or why git could not tell them.
    pub fn note_identity(&mut self, identity: Result<Identity, impl Display>) {
        match identity {
            Ok(identity) => {
                self.remote = identity.remote;
                self.git_name = identity.name;
                self.git_email = identity.email;
            }
            Err(cause) => self
                .warnings
                .push(format!("The remote and git user are not known: {cause}")),
        }
    }

    /// Notes which of the written and flagged files in the checkout are protected, and which out of
    /// scope.
    pub fn class_files(&mut self, scope: &Scope) {
        let files = self.files_considered.iter().chain(&self.files_flagged);
        for path in files.filter(|path| !path.starts_with(['/', '~'])) {
            match scope.classify(path) {
                PathClass::Allowed(_) => {}
                PathClass::Protected(_) => self.files_protected.push(path.clone()),
                _ => self.files_out_of_scope.push(path.clone()),
            }
        }
    }

    /// Notes who sent the event and from where. Of a tool's input it keeps only the hash.
    pub fn note_event(&mut self, event: &Event) {
        self.agent = Some(event.agent.name().to_owned());
        self.cwd.clone_from(&event.cwd);
        self.session_id.clone_from(&event.session_id);
        self.agent_id.clone_from(&event.subagent_id);
        self.permission_mode.clone_from(&event.permission_mode);
        if let Some(tool_use) = event.tool_use() {
            let hash = tool_use.input_hash.as_deref();
            self.tool_input_hash = hash
                .and_then(|hash| hash.get(..INPUT_HASH_DIGITS))
                .map(str::to_owned);
            self.tool_use_id.clone_from(&tool_use.id);
            self.tool_name = Some(tool_use.call.tool.clone());
        }
    }

    /// Notes what the call acts on. `without_contents` takes out of a shell command what it writes
    /// to files.
    pub fn note_call(
        &mut self,
        call: &Call,
        without_contents: impl FnOnce(&str, Dialect) -> String,
    ) {
        let (action, target) = match &call.action {
            Action::Shell {
                command, dialect, ..
            } => {
                self.command = Some(without_contents(command, *dialect));
                self.powershell = *dialect != Dialect::Posix;
                (ActionKind::Shell, None)
            }
            Action::Read { path } => (ActionKind::Read, Some(path)),
            Action::Write { path } => (ActionKind::Write, Some(path)),
            Action::Search {
                path,
                glob,
                reads_contents,
            } => {
                self.glob.clone_from(glob);
                (
                    if *reads_contents {
                        ActionKind::Search
                    } else {
                        ActionKind::List
                    },
                    path.as_ref(),
                )
            }
            Action::Network { target } => (ActionKind::Network, Some(target)),
            Action::Mcp { server } => {
                self.mcp_server.clone_from(server);
                (ActionKind::Mcp, None)
            }
            Action::Bookkeeping => (ActionKind::Bookkeeping, None),
            _ => (ActionKind::Other, None),
        };
        self.tool_name = Some(call.tool.clone());
        self.action = Some(action);
        self.leaves_sandbox = call.leaves_sandbox;
        self.target = target.cloned();
    }

    /// Notes those of an MCP tool's arguments that were judged, each with its name.
    pub fn note_arguments(&mut self, judged: Vec<(String, String)>) {
        for (name, text) in judged {
            self.arguments.entry(name).or_default().push(text);
        }
    }

    /// Sets the decision and puts its reason first. An earlier decision's reason stays behind it.
    pub fn decide(&mut self, decision: Decision, rule_id: RuleId, message: impl Into<String>) {
        let (verdict, severity) = match decision {
            Decision::Allow => (TaskVerdict::Allow, Severity::Info),
            Decision::Ask => (TaskVerdict::NeedsApproval, Severity::Medium),
            Decision::Deny => (TaskVerdict::Block, Severity::High),
        };
        self.decision = Some(decision);
        self.verdict = Some(verdict);
        self.reasons.insert(
            0,
            Reason {
                severity,
                rule_id: rule_id.into(),
                message: message.into(),
                tool_name: None,
            },
        );
    }

    /// Makes this the receipt of a call's end. `checks` count as passed only if the call succeeded.
    pub fn realize(&mut self, ending: Ending, checks: Vec<String>) {
        let (status, checks_passed) = match ending {
            Ending::Succeeded => (Status::Ran, checks),
            Ending::Failed => (Status::Failed, Vec::new()),
            Ending::Backgrounded => (Status::Backgrounded, Vec::new()),
        };
        self.decision = Some(Decision::Allow);
        self.verdict = Some(TaskVerdict::Allow);
        self.realized = Some(Realized {
            completed: status == Status::Ran,
            status: Some(status),
            checks_passed,
            checks_with_hidden_status: Vec::new(),
        });
    }

    /// Adds to the receipt of a call's end the checks whose status the call hid. A call that did
    /// not succeed may have stopped before them.
    pub fn note_hidden_checks(&mut self, checks: Vec<String>) {
        if let Some(realized) = self.realized.as_mut().filter(|end| end.completed) {
            realized.checks_with_hidden_status = checks;
        }
    }
}
