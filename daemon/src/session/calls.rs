//! The verdicts on a session's recent calls. A call's end looks its verdict up and does not judge
//! again, since the working directory and the disk have changed by then.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::Path;

use jiff::Timestamp;
use scout_engine::{Cause, Effect, Grant, Secret, Verdict};
use scout_proto::Decision;
use scout_proto::event::ToolUse;
use scout_proto::socket::short_name;
use scout_receipts::Receipt;
use scout_redact::redact;
use scout_repo::files::{MAX_STATE_BYTES, read_limited};
use serde::{Deserialize, Serialize};

use super::Answered;

const CURRENT_FILE: &str = "calls.jsonl";
const OLDER_FILE: &str = "calls.older.jsonl";
/// With the older file, the log holds the last thousand calls or so.
const ROTATE_AT_BYTES: u64 = 256 << 10;

/// Names one call at its start and at its end.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct CallKey(String);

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
    pub(crate) fn of(verdict: &Verdict) -> Self {
        let reaches = verdict.effects.iter().map(|judged| match judged.effect {
            _ if matches!(judged.cause, Cause::KnownProgram | Cause::Bookkeeping) => Self::NoFile,
            Effect::Read(_)
            | Effect::List(_)
            | Effect::Request(_)
            | Effect::Reveal(Secret::Variable(_)) => Self::NoFile,
            Effect::Write(_) | Effect::Tree(_) => Self::NamedFiles,
            _ => Self::AnyFile,
        });
        reaches.max().unwrap_or(Self::NoFile)
    }
}

/// The required checks that a call runs.
#[derive(Default)]
pub(crate) struct Checks {
    passed_on_success: Vec<String>,
    hidden: Vec<String>,
}

impl Checks {
    pub(crate) fn of(verdict: &Verdict) -> Self {
        Self {
            passed_on_success: verdict.checks_passed_on_success.clone(),
            hidden: verdict.checks_with_hidden_status.clone(),
        }
    }
}

/// What was known of a call when it was judged. Its text has passed the redactor.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct StartedCall {
    pub(crate) key: CallKey,
    pub(crate) at: Timestamp,
    /// Tells whether the call ran as it was judged: another hook, or the user, may change it.
    pub(crate) input_hash: Option<String>,
    pub(crate) cwd: Option<String>,
    /// Whether a person has approved the call, if it runs.
    pub(crate) is_approved: bool,
    /// Whether the call can start with no person's answer, and so is running until it ends.
    pub(crate) is_unprompted: bool,
    pub(crate) reach: Reach,
    pub(crate) writes: Vec<String>,
    /// The written files outside the checkout that are protected.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) protected_outside: Vec<String>,
    /// The others there that the agent may not write unasked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) out_of_scope_outside: Vec<String>,
    pub(crate) reads: Vec<String>,
    /// The required checks that have passed if the call succeeds.
    pub(crate) checks: Vec<String>,
    /// The required checks that it runs with their status hidden.
    #[serde(default)]
    pub(crate) hidden_checks: Vec<String>,
    /// What the prompt said that a yes would grant.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) offered: Vec<Grant>,
    /// The hash of the policy that the session trusted.
    pub(crate) trusted_policy: Option<String>,
}

impl StartedCall {
    /// What the end of a call needs to know of it, from the receipt of its decision.
    pub(crate) fn new(
        tool_use: &ToolUse,
        receipt: &Receipt,
        reach: Reach,
        checks: &Checks,
    ) -> Self {
        let secrets = LazyCell::new(|| receipt.secrets());
        let redacted = |paths: &[String]| {
            paths
                .iter()
                .map(|path| secrets.redact(path).into_owned())
                .collect()
        };
        let decision = receipt.decision.unwrap_or(Decision::Deny);
        Self {
            key: CallKey::of(tool_use),
            at: Timestamp::now(),
            input_hash: receipt.tool_input_hash.clone(),
            cwd: receipt.cwd.as_deref().map(|cwd| redact(cwd).into_owned()),
            is_approved: receipt.needed_approval() && receipt.is_enforced(),
            is_unprompted: decision == Decision::Allow || !receipt.is_enforced(),
            reach,
            writes: redacted(&receipt.files_considered),
            protected_outside: redacted(&receipt.files_protected),
            out_of_scope_outside: redacted(&receipt.files_out_of_scope),
            reads: redacted(&receipt.files_read),
            checks: redacted(&checks.passed_on_success),
            hidden_checks: redacted(&checks.hidden),
            offered: Vec::new(),
            trusted_policy: None,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Entry<Call> {
    Started(Call),
    Ended(CallKey),
    /// The agent waits for the user, so a call with no end was refused or interrupted.
    TurnBoundary,
    /// An event was answered or, with no answer, is to be judged anew.
    Answered {
        delivery: String,
        answer: Option<Answered>,
    },
}

/// An append-only file of bounded size, a line for each entry.
pub(crate) struct CallLog<'a> {
    directory: &'a Path,
}

impl<'a> CallLog<'a> {
    pub(super) fn within(directory: &'a Path) -> Self {
        Self { directory }
    }

    pub(crate) fn note_start(&self, call: &StartedCall) -> io::Result<()> {
        self.append(&Entry::Started(call))
    }

    pub(crate) fn note_end(&self, key: CallKey) -> io::Result<()> {
        self.append(&Entry::Ended(key))
    }

    pub(crate) fn note_turn_boundary(&self) -> io::Result<()> {
        self.append(&Entry::TurnBoundary)
    }

    pub(crate) fn note_answer(&self, delivery_key: &str, answer: Answered) -> io::Result<()> {
        self.append(&Entry::Answered {
            delivery: short_name(delivery_key.as_bytes()),
            answer: Some(answer),
        })
    }

    pub(crate) fn forget_answer(&self, delivery_key: &str) -> io::Result<()> {
        self.append(&Entry::Answered {
            delivery: short_name(delivery_key.as_bytes()),
            answer: None,
        })
    }

    /// The answer for an event that was delivered before.
    pub(crate) fn earlier_answer(&self, delivery_key: &str) -> Option<Answered> {
        let wanted = short_name(delivery_key.as_bytes());
        self.latest(&wanted, |entry| match entry {
            Entry::Answered { delivery, answer } if delivery == wanted => Some(answer),
            _ => None,
        })?
    }

    /// The latest call that started under this key.
    pub(crate) fn find(&self, key: &CallKey) -> Option<StartedCall> {
        self.latest(&key.0, |entry| match entry {
            Entry::Started(call) if call.key == *key => Some(call),
            _ => None,
        })
    }

    /// What `pick` makes of the latest entry that it accepts. Only lines that hold `name` are
    /// parsed.
    fn latest<T>(&self, name: &str, pick: impl Fn(Entry<StartedCall>) -> Option<T>) -> Option<T> {
        self.texts().find_map(|text| {
            let lines = text.lines().rev().filter(|line| line.contains(name));
            lines.filter_map(parse).find_map(&pick)
        })
    }

    /// When the oldest call started that is still running and can change any file.
    pub(super) fn running_since(&self) -> Option<Timestamp> {
        let mut ended = HashSet::new();
        let mut since = None;
        for text in self.texts() {
            for entry in text.lines().rev().filter_map(parse) {
                match entry {
                    Entry::TurnBoundary => return since,
                    Entry::Answered { .. } => {}
                    Entry::Ended(key) => {
                        ended.insert(key);
                    }
                    Entry::Started(call) => {
                        let is_running = call.is_unprompted && !ended.contains(&call.key);
                        if is_running && call.reach == Reach::AnyFile {
                            since = Some(call.at);
                        }
                    }
                }
            }
        }
        since
    }

    /// The log's files, the newer first.
    fn texts(&self) -> impl Iterator<Item = String> {
        [CURRENT_FILE, OLDER_FILE]
            .into_iter()
            .filter_map(|name| read_limited(&self.directory.join(name), MAX_STATE_BYTES).ok())
            .filter_map(|bytes| String::from_utf8(bytes).ok())
    }

    fn append(&self, entry: &Entry<&StartedCall>) -> io::Result<()> {
        let mut line = serde_json::to_vec(entry)?;
        line.push(b'\n');
        let path = self.directory.join(CURRENT_FILE);
        let mut file = File::options().create(true).append(true).open(&path)?;
        file.write_all(&line)?;
        // Only the writer whose line crosses the limit rotates, so two never do.
        let end = file.stream_position()?;
        let start = end.saturating_sub(line.len() as u64);
        if start / ROTATE_AT_BYTES < end / ROTATE_AT_BYTES {
            fs::rename(path, self.directory.join(OLDER_FILE))?;
        }
        Ok(())
    }
}

fn parse(line: &str) -> Option<Entry<StartedCall>> {
    serde_json::from_str(line).ok()
}
