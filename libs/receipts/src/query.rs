//! Picks receipts out of the store, and pairs each decision with the end of its call.

use std::io;
use std::str::FromStr;

use globset::{GlobBuilder, GlobMatcher};
use jiff::Timestamp;
use scout_proto::Decision;
use serde::Serialize;

use crate::bounded::Recent;
use crate::sieve::{Order, Sieve};
use crate::store::Entries;
use crate::{Receipt, Status, Store};

/// How much of a session's id a listing shows. Some agents' ids begin with the time, and this much
/// of that tells two sessions apart.
pub const SHORT_SESSION_CHARS: usize = 13;
/// The shortest start of an id by which a session can be asked for.
const LEAST_SESSION_CHARS: usize = 8;

/// A name as it stands, a directory above it, or a glob.
#[derive(Debug, Clone)]
pub struct Pattern {
    literal: String,
    /// None for a name that is no valid glob, as a file's may well be.
    glob: Option<GlobMatcher>,
}

impl FromStr for Pattern {
    type Err = std::convert::Infallible;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let literal = text.trim_start_matches("./").trim_end_matches('/');
        let glob = Some(literal).filter(|text| text.contains(['*', '?', '[', '{']));
        let glob = glob
            .and_then(|glob| GlobBuilder::new(glob).build().ok())
            .map(|glob| glob.compile_matcher());
        Ok(Self {
            literal: literal.to_owned(),
            glob,
        })
    }
}

impl Pattern {
    fn matches(&self, name: &str) -> bool {
        name.strip_prefix(&self.literal)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            || self.glob.as_ref().is_some_and(|glob| glob.is_match(name))
    }
}

/// A receipt must meet every condition that is set.
#[derive(Debug, Default)]
pub struct Filter {
    /// Any of these. The end of a call is no decision, so it then never matches.
    pub decisions: Vec<Decision>,
    /// The agent's name.
    pub agent: Option<String>,
    /// The tool's name.
    pub tool: Option<Pattern>,
    /// A file that was written, read or flagged.
    pub path: Option<Pattern>,
    /// The rule that decided.
    pub rule: Option<Pattern>,
    /// Only receipts that write a file, or report a changed one.
    pub only_writes: bool,
    /// Only those among them where the file is protected.
    pub only_protected: bool,
    /// The branch that it was made on.
    pub branch: Option<String>,
    /// The agent's id for the session.
    pub session_id: Option<String>,
    /// From this time on.
    pub since: Option<Timestamp>,
    /// Before this time.
    pub until: Option<Timestamp>,
}

impl Filter {
    /// Whether the receipt meets every condition.
    pub fn admits(&self, receipt: &Receipt) -> bool {
        let ruling = receipt.ruling().filter(|_| receipt.realized.is_none());
        let mut paths = [
            &receipt.files_considered,
            &receipt.files_read,
            &receipt.files_flagged,
        ]
        .into_iter()
        .flatten();
        let names = |pattern: &Pattern, path: &str| {
            pattern.matches(path)
                || (pattern.literal.starts_with('/')
                    && pattern.matches(&format!("{}/{path}", receipt.repo)))
        };
        (self.decisions.is_empty() || ruling.is_some_and(|ruling| self.decisions.contains(&ruling)))
            && self.tool.as_ref().is_none_or(|tool| {
                receipt
                    .tool_name
                    .as_ref()
                    .is_some_and(|name| tool.matches(name))
            })
            && self
                .path
                .as_ref()
                .is_none_or(|pattern| paths.any(|path| names(pattern, path)))
            && (self.agent.is_none() || self.agent.as_deref() == receipt.agent_name())
            && self.admits_rule_and_writes(receipt)
            && (self.branch.is_none() || self.branch == receipt.git_branch)
            && self
                .session_id
                .as_deref()
                .is_none_or(|id| is_of_session(receipt, id))
            && self
                .since
                .is_none_or(|since| receipt.time().is_some_and(|time| time >= since))
            && self
                .until
                .is_none_or(|until| receipt.time().is_some_and(|time| time < until))
    }

    fn admits_rule_and_writes(&self, receipt: &Receipt) -> bool {
        let writes = !receipt.files_written().is_empty() || !receipt.files_flagged.is_empty();
        let is_rule = |pattern: &Pattern| receipt.rule().is_some_and(|rule| pattern.matches(rule));
        self.rule.as_ref().is_none_or(is_rule)
            && (!self.only_writes || writes)
            && (!self.only_protected || !receipt.protected_files().is_empty())
    }
}

/// Whether this is the id of the receipt's session, or the start of one too long to be shown whole.
fn is_of_session(receipt: &Receipt, given: &str) -> bool {
    receipt.session_id.as_deref().is_some_and(|id| {
        let may_be_short = id.len() > SHORT_SESSION_CHARS && given.len() >= LEAST_SESSION_CHARS;
        id == given || may_be_short && id.starts_with(given)
    })
}

/// A receipt, and for a decision on a call what the journal says of that call's end.
#[derive(Debug, Serialize)]
pub struct Listed {
    /// The receipt as it was stored.
    #[serde(flatten)]
    pub receipt: Receipt,
    /// None where the question does not arise or has no answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ran: Option<bool>,
    /// How the call ended, if its end is on record.
    #[serde(skip)]
    pub ending: Option<Status>,
}

impl From<Receipt> for Listed {
    fn from(receipt: Receipt) -> Self {
        Self {
            receipt,
            ran: None,
            ending: None,
        }
    }
}

/// The receipts that a filter admits, newest first. The end of a call is thus met before its
/// decision.
pub struct Listing<'a> {
    entries: Entries<'a>,
    filter: &'a Filter,
    endings: Recent<Status>,
    unreadable: usize,
}

impl Store {
    /// The receipts that the filter admits, newest first.
    pub fn list<'a>(&'a self, filter: &'a Filter) -> io::Result<Listing<'a>> {
        Ok(Listing::new(
            Box::new(self.all_through(Sieve::new(filter, Order::ByTime))?),
            filter,
        ))
    }

    /// The receipt with this id, or in the file of this name. 2.2.0 gave a call's two files a
    /// suffix.
    pub fn find(&self, id: &str) -> io::Result<Option<Listed>> {
        let stem = id.strip_suffix(".json").unwrap_or(id);
        let names = ["", "-pre", "-post"].map(|suffix| format!("{stem}{suffix}.json"));
        if let Some(receipt) = names
            .iter()
            .filter(|name| !name.contains('/'))
            .find_map(|name| self.one_file(name))
        {
            return Ok(Some(receipt.into()));
        }
        let everything = Filter::default();
        let mut listing = self.list(&everything)?;
        listing
            .find(|listed| {
                listed
                    .as_ref()
                    .ok()
                    .is_none_or(|listed| listed.receipt.receipt_id == stem)
            })
            .transpose()
    }
}

impl<'a> Listing<'a> {
    pub(crate) fn new(entries: Entries<'a>, filter: &'a Filter) -> Self {
        Self {
            entries,
            filter,
            endings: Recent::default(),
            unreadable: 0,
        }
    }

    /// How many of the lines and files passed so far held no receipt.
    pub fn unreadable(&self) -> usize {
        self.unreadable
    }

    fn paired(&mut self, receipt: Receipt) -> Listed {
        // 2.2.0 kept no id of the call, so its input stands in.
        let id = receipt
            .tool_use_id
            .as_ref()
            .or(receipt.tool_input_hash.as_ref());
        let call = (&receipt.session_id, &receipt.tool_name, id);
        if let Some(realized) = &receipt.realized {
            self.endings
                .insert(call, realized.status.unwrap_or(Status::Ran));
        }
        // Claude Code reports no end for a skill's inline command.
        if !receipt.is_gate() || id.is_none_or(|id| id.contains(":preamble-")) {
            return receipt.into();
        }
        let ending = self.endings.remove(call);
        Listed {
            receipt,
            ran: Some(ending.is_some()),
            ending,
        }
    }
}

impl Iterator for Listing<'_> {
    type Item = io::Result<Listed>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self
                .entries
                .next()?
                .map(|entry| entry.map(|receipt| self.paired(receipt)))
            {
                Ok(Some(listed)) if self.filter.admits(&listed.receipt) => return Some(Ok(listed)),
                Ok(Some(_)) => {}
                Ok(None) => self.unreadable += 1,
                Err(error) => return Some(Err(error)),
            }
        }
    }
}
