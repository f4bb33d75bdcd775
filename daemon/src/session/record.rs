//! What is stored of one call. Its end, and the end of its turn, go by this and do not judge again,
//! since the working directory and the disk have changed by then.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::Path;

use jiff::Timestamp;
use scout_decide::{Answer, Outcome};
use scout_engine::{Cause, Effect, GitPart, Grant, Secret, Verdict};
use scout_proto::Approval;
use scout_proto::call::Action;
use scout_proto::event::{Event, ToolUse};
use scout_proto::socket::short_name;
use scout_redact::{Secrets, redact, shown};
use scout_repo::Checkout;
use serde::{Deserialize, Serialize};

use crate::stamp::Stamp;

/// When each of some files was last written. None for one that is not there.
pub(crate) type FileTimes = BTreeMap<String, Option<Timestamp>>;

/// Names one call at its start and at its end.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct CallKey(pub(super) String);

impl CallKey {
    /// The agent's id for the call or, where it gives none, the tool and its input.
    pub(crate) fn of(tool_use: &ToolUse) -> Self {
        let tool = &tool_use.call.tool;
        let id = tool_use.id.as_ref().or(tool_use.input_hash.as_ref());
        let name = format!("{tool} {}", id.map_or("", String::as_str));
        Self(short_name(name.as_bytes()))
    }
}

/// Which files a call can change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reach {
    NoFile,
    NamedFiles,
    /// It runs a program or tool whose effects we do not see, such as `git switch` or `make`.
    AnyFile,
}

impl Reach {
    pub(crate) fn of(outcome: &Outcome) -> Self {
        let effects = outcome.verdict.iter().flat_map(|verdict| &verdict.effects);
        let reaches = effects.map(|judged| match judged.effect {
            _ if matches!(judged.cause, Cause::KnownProgram | Cause::Bookkeeping) => Self::NoFile,
            Effect::Read(_)
            | Effect::List(_)
            | Effect::Request(_)
            | Effect::Reveal(Secret::Variable(_) | Secret::Leak(_)) => Self::NoFile,
            Effect::Write(_) | Effect::Tree(_) => Self::NamedFiles,
            _ => Self::AnyFile,
        });
        reaches.max().unwrap_or(Self::NoFile)
    }
}

/// What was known of a call when it was judged. Its text has passed the redactor.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct CallRecord {
    pub(crate) key: CallKey,
    pub(crate) at: Timestamp,
    /// Tells whether the call ran as it was judged: another hook, or the user, may change it.
    pub(crate) input_hash: Option<String>,
    pub(crate) cwd: Option<String>,
    /// The [`worktree_id`] of the working tree that it was made in.
    pub(crate) worktree: String,
    /// The directory by whose branch its receipts are filed, if not the working one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) works_in: Option<String>,
    /// What the agent was told.
    pub(crate) answer: Answer,
    pub(crate) approval: Approval,
    /// It needed approval because it may show the model a secret.
    #[serde(default)]
    pub(crate) asks_to_see_secret: bool,
    pub(crate) reach: Reach,
    /// It is a call of the agent's own tool for writing files, which starts no program.
    pub(crate) is_edit: bool,
    /// All that it does to a file is to format it, or to put it away and back.
    pub(crate) only_tidies: bool,
    /// For a call that only tidies: the turn's approved files as it found them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) files_before: FileTimes,
    /// The parts of git's own directory that it is there to change.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) git_parts: Vec<GitPart>,
    pub(crate) writes: Vec<String>,
    /// The written files outside the checkout that are protected.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) protected_outside: Vec<String>,
    /// The others there that the agent may not write unasked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) out_of_scope_outside: Vec<String>,
    pub(crate) reads: Vec<String>,
    /// The required checks that have passed if the call succeeds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) checks: Vec<String>,
    /// The required checks that it runs with their status hidden.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) hidden_checks: Vec<String>,
    /// Its `writes` all come before its checks.
    #[serde(default)]
    pub(crate) checks_come_last: bool,
    /// What the prompt said that a yes would grant.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) offered: Vec<Grant>,
    /// The hash of the policy that the session trusted.
    pub(crate) trusted_policy: Option<String>,
    /// Its id among the saved copies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) undo_call: Option<String>,
}

impl CallRecord {
    /// The record of a call with this outcome, of which the agent has been told nothing.
    pub(crate) fn new(
        tool_use: &ToolUse,
        event: &Event,
        worktree: &Checkout,
        outcome: &Outcome,
        secrets: &Secrets,
    ) -> Self {
        let redacted = |texts: &[String]| -> Vec<String> {
            texts.iter().map(|it| secrets.redact(it).into()).collect()
        };
        let verdict = outcome.verdict.as_ref();
        let listed = |list: fn(&Verdict) -> &[String]| redacted(verdict.map_or(&[], list));
        Self {
            key: CallKey::of(tool_use),
            at: Timestamp::now(),
            input_hash: tool_use.input_hash.clone(),
            cwd: event.cwd.as_deref().map(|cwd| redact(cwd).into_owned()),
            worktree: worktree_id(&worktree.root),
            works_in: (outcome.works_in())
                .filter(|it| *it != worktree.root)
                .map(|it| redact(&it.to_string_lossy()).into_owned()),
            answer: Answer::Observe,
            approval: Approval::NotEstablished,
            asks_to_see_secret: verdict.is_some_and(Verdict::may_show_secret),
            reach: Reach::of(outcome),
            is_edit: matches!(tool_use.call.action, Action::Write { .. }),
            only_tidies: verdict.is_some_and(|it| it.only_tidies),
            git_parts: verdict.map(|it| it.git_parts.clone()).unwrap_or_default(),
            files_before: FileTimes::new(),
            writes: listed(|it| &it.writes),
            protected_outside: redacted(&outcome.protected_outside()),
            out_of_scope_outside: redacted(&outcome.out_of_scope_outside()),
            reads: listed(|it| &it.reads),
            checks: listed(|it| &it.checks_passed_on_success),
            hidden_checks: listed(|it| &it.checks_with_hidden_status),
            checks_come_last: verdict.is_some_and(|it| it.checks_come_last),
            offered: Vec::new(),
            trusted_policy: None,
            undo_call: None,
        }
    }

    /// Looks at these files, in the working tree of `repository` that the call was made in.
    pub(crate) fn times_of(&self, files: &[String], repository: &Checkout) -> FileTimes {
        let cwd = self
            .cwd
            .as_ref()
            .map_or(repository.root.as_path(), Path::new);
        let root = LazyCell::new(|| repository.worktree_holding(cwd).root);
        let time = |file: &String| Stamp::of_entry(&root.join(file)).map(|it| it.changed);
        files.iter().map(|file| (shown(file), time(file))).collect()
    }

    /// Whether the call can start with no person's answer, and so is running until it ends.
    pub(crate) fn starts_unprompted(&self) -> bool {
        self.answer != Answer::Deny && self.approval != Approval::Prompted
    }

    pub(crate) fn runs_checks(&self) -> bool {
        !self.checks.is_empty() || !self.hidden_checks.is_empty()
    }

    /// Whether anything later needs to know when the call ended.
    pub(crate) fn bears_on_files(&self) -> bool {
        self.reach != Reach::NoFile || self.runs_checks()
    }
}

/// How a call ended.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct CallEnd {
    pub(super) key: CallKey,
    pub(crate) at: Timestamp,
    /// What it started may still be running.
    pub(crate) is_backgrounded: bool,
    /// The required checks that passed, or that ran with their status hidden.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) checks_run: Vec<String>,
    /// The approved files that it wrote or may have tidied, as it left them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) files_after: FileTimes,
}

/// A short name for the working tree at `root`.
pub(crate) fn worktree_id(root: &Path) -> String {
    short_name(root.as_os_str().as_encoded_bytes())
}
