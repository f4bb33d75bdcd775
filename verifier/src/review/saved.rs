//! Reads a pull request, its reviews and its timeline from files, as `gh api` prints them.

use std::io;
use std::path::Path;

use jiff::Timestamp;
use scout_redact::shown;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::disk;

const PULL_FILE: &str = "pull.json";
const REVIEWS_FILE: &str = "reviews.json";
const TIMELINE_FILE: &str = "timeline.json";
/// GitHub documents a change of the base only in the events.
const EVENTS_FILE: &str = "events.json";
pub(super) const FILES: [&str; 4] = [PULL_FILE, REVIEWS_FILE, TIMELINE_FILE, EVENTS_FILE];

const MAX_FILE_BYTES: u64 = 64 << 20;
/// A parser's message can quote a whole value.
const MAX_CAUSE_CHARS: usize = 200;

/// All that was saved about one pull request.
pub(super) struct Saved {
    pub(super) pull: Pull,
    pub(super) reviews: Vec<Review>,
    /// The timeline and the events together.
    pub(super) timeline: Vec<TimelineEvent>,
}

/// The pull request itself.
#[derive(Deserialize)]
pub(crate) struct Pull {
    /// Its author.
    pub(super) user: User,
    pub(super) head: Head,
    /// Its description.
    pub(crate) body: Option<String>,
    /// The stack that it is a layer of.
    pub(crate) stack: Option<Value>,
}

#[derive(Deserialize)]
pub(super) struct Head {
    pub(super) sha: String,
}

#[derive(Deserialize)]
pub(super) struct User {
    pub(super) login: String,
    #[serde(rename = "type")]
    kind: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Review {
    pub(super) id: Option<u64>,
    /// None once the account is deleted.
    pub(super) user: Option<User>,
    state: String,
    pub(super) commit_id: Option<String>,
    pub(super) submitted_at: Option<Timestamp>,
}

#[derive(Deserialize)]
pub(super) struct TimelineEvent {
    pub(super) event: Option<String>,
    pub(super) created_at: Option<Timestamp>,
}

impl User {
    pub(super) fn is(&self, login: &str) -> bool {
        self.login.eq_ignore_ascii_case(login)
    }

    pub(super) fn is_bot(&self) -> bool {
        self.login.ends_with("[bot]") || self.kind.as_deref().is_some_and(|kind| kind != "User")
    }
}

impl Review {
    pub(super) fn has_state(&self, state: &str) -> bool {
        self.state.eq_ignore_ascii_case(state)
    }

    /// Whether it replaces its writer's earlier decision. A state that we do not know does.
    pub(super) fn decides(&self) -> bool {
        !self.has_state("COMMENTED") && !self.has_state("PENDING")
    }
}

impl Saved {
    /// Reads the files, or says which one is unusable and why. Only the events may be absent.
    pub(super) fn read(directory: &Path) -> Result<Self, String> {
        let mut saved = Self {
            pull: Pull::read(directory)?,
            reviews: read_as(&directory.join(REVIEWS_FILE), list)?,
            timeline: read_as(&directory.join(TIMELINE_FILE), list)?,
        };
        let events = directory.join(EVENTS_FILE);
        if events.symlink_metadata().is_ok() {
            saved.timeline.extend(read_as(&events, list)?);
        }
        Ok(saved)
    }
}

/// The users in a saved list, such as a team's members.
pub(super) fn users(directory: &Path, file: &Path) -> Result<Vec<User>, String> {
    read_as(&directory.join(file), list)
}

impl Pull {
    pub(crate) fn read(directory: &Path) -> Result<Self, String> {
        read_as(&directory.join(PULL_FILE), pull)
    }
}

/// Parses a file as a series of JSON documents, which is how pages are printed, and interprets
/// them.
fn read_as<T>(path: &Path, interpret: fn(Vec<Value>) -> Result<T, String>) -> Result<T, String> {
    let unusable = |cause: String| {
        let file = shown(path.as_os_str().as_encoded_bytes());
        format!("`{file}` is unusable: {:.MAX_CAUSE_CHARS$}", shown(cause))
    };
    let bytes = disk::read(path, MAX_FILE_BYTES).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => unusable("it is missing".to_owned()),
        _ => unusable(error.to_string()),
    })?;
    let text = str::from_utf8(&bytes).map_err(|_| unusable("it is not UTF-8 text".to_owned()))?;
    let documents = serde_json::Deserializer::from_str(scout_repo::files::without_bom(text))
        .into_iter()
        .collect::<Result<Vec<Value>, _>>()
        .map_err(|error| unusable(format!("it is not JSON: {error}")))?;
    // The shell leaves an empty file when the command that should fill it fails.
    if documents.is_empty() {
        return Err(unusable("it is empty".to_owned()));
    }
    interpret(documents).map_err(unusable)
}

fn pull(documents: Vec<Value>) -> Result<Pull, String> {
    let pages: Vec<_> = documents.into_iter().flat_map(unwrapped).collect();
    let Ok([page]) = <[Value; 1]>::try_from(pages) else {
        return Err("it must hold one pull request".to_owned());
    };
    let pull: Pull = record(page)?;
    let head = &pull.head.sha;
    if !matches!(head.len(), 40 | 64) || !head.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Err("`head.sha` is not a commit id".to_owned());
    }
    Ok(pull)
}

/// The items of one list, of several pages in a row, or of the list of pages that `--slurp` prints.
fn list<T: DeserializeOwned>(documents: Vec<Value>) -> Result<Vec<T>, String> {
    let mut items = Vec::new();
    for document in documents {
        let Value::Array(page) = document else {
            return Err(api_error(&document).unwrap_or_else(|| "it is not a list".to_owned()));
        };
        for item in page.into_iter().flat_map(unwrapped) {
            items.push(record(item)?);
        }
    }
    Ok(items)
}

/// The elements of a list, or else the value itself.
fn unwrapped(value: Value) -> Vec<Value> {
    match value {
        Value::Array(elements) => elements,
        other => vec![other],
    }
}

fn record<T: DeserializeOwned>(value: Value) -> Result<T, String> {
    if !value.is_object() {
        return Err("it holds an item that is not an object".to_owned());
    }
    match api_error(&value) {
        Some(error) => Err(error),
        None => serde_json::from_value(value).map_err(|error| error.to_string()),
    }
}

/// The error that GitHub sent in place of a page. A commit in the timeline has a `message` too.
fn api_error(value: &Value) -> Option<String> {
    let message = value.get("message")?.as_str()?;
    let is_commit = value.get("event").is_some() || value.get("sha").is_some();
    (!is_commit).then(|| format!("it holds GitHub's error `{message}`"))
}
