//! What agents did, as far as their receipts tell.
//!
//! This file has the answer's types, whose fields are those of `report --json`. `gather` fills them
//! in from a listing.

mod gather;

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::Serialize;

use crate::SecretOutcome;

/// The account of some receipts. Its lists begin with the latest.
#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// The time of the first receipt. None if there is no receipt.
    pub first: Option<Timestamp>,
    /// The time of the last.
    pub last: Option<Timestamp>,
    /// The projects that were worked in.
    pub repos: BTreeSet<String>,
    /// The branches that were worked on.
    pub branches: BTreeSet<String>,
    /// The agents that worked.
    pub agents: BTreeSet<String>,
    /// Their sessions.
    pub sessions: BTreeSet<String>,
    /// How many calls were judged.
    pub calls: usize,
    /// How many of them were left to the agent's own rules.
    pub left_to_agent: usize,
    /// How many were only observed, so that no ask or deny took effect.
    pub observed: usize,
    /// The files that were changed, in the order of their paths.
    pub changed: Vec<ChangedFile>,
    /// The commits that calls made.
    pub commits: Vec<Commit>,
    /// The pushes that calls made.
    pub pushes: Vec<Push>,
    /// The calls that needed a person.
    pub asked: Vec<Stopped>,
    /// The calls that the policy blocks.
    pub denied: Vec<Stopped>,
    /// The secrets that calls read or printed, the exposed ones first.
    pub secrets: Vec<Secret>,
    /// The calls that deleted or replaced files of which a copy was saved.
    pub lost: Vec<Loss>,
    /// Each required check.
    pub checks: Vec<Check>,
    /// What people did meanwhile with `allow`, `scope` and `undo`.
    pub by_people: Vec<String>,
    /// Lines and files that held no receipt.
    pub unreadable: usize,
}

/// A file that a call wrote or removed, or that the end of a turn found changed.
#[derive(Debug, Default, Serialize)]
pub struct ChangedFile {
    /// The project that has it.
    pub repo: String,
    /// From the root of the checkout, where it lies in there.
    pub path: String,
    /// The policy protects it.
    pub protected: bool,
    /// It is outside the allowed paths.
    pub out_of_scope: bool,
    /// It changed with no call to account for that, as by a script.
    pub unaccounted: bool,
}

/// Where a call that commits left its branch.
#[derive(Debug, Serialize)]
pub struct Commit {
    /// The commit's id.
    pub commit: String,
    /// None when `HEAD` was detached.
    pub branch: Option<String>,
    /// The call that made it.
    pub call: String,
}

/// One branch that calls pushed to.
#[derive(Debug, Serialize)]
pub struct Push {
    /// The branch and its remote, in words.
    pub to: String,
    /// Whether such a call ended without an error.
    pub succeeded: bool,
}

/// Equal calls that were not simply allowed, and had the same result.
#[derive(Debug, Serialize)]
pub struct Stopped {
    /// The tool and what it acts on.
    pub call: String,
    /// The rule that stopped them.
    pub rule_id: String,
    /// Its reason.
    pub reason: String,
    /// What came of it.
    pub answer: Answer,
    /// How many such calls there were.
    pub count: usize,
}

/// What came of a call that was asked about or denied.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    /// A person said yes, or gave a pass.
    Approved,
    /// No end is on record: a person refused, nobody could be asked, or it is still running.
    NotRun,
    /// It ran, and no person is known to have approved it.
    RanAnyway,
}

/// A secret that a call came upon. It is never the value.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Secret {
    /// What became of it.
    pub outcome: SecretOutcome,
    /// The file that holds it, where that is known.
    pub file: Option<String>,
    /// Its name. None for all that a call was approved to reveal.
    pub name: Option<String>,
    /// The call.
    pub call: String,
}

/// What one call destroyed.
#[derive(Debug, Serialize)]
pub struct Loss {
    /// The id for `undo --call`.
    pub id: String,
    /// The call.
    pub call: String,
    /// The files of which a copy was saved.
    pub files: Vec<String>,
}

/// One of the policy's required checks.
#[derive(Debug, Serialize)]
pub struct Check {
    /// Its command.
    pub command: String,
    /// How its latest run came out.
    pub result: CheckResult,
}

/// What is known of a check's latest run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckResult {
    /// It passed, and no call changed a file afterwards.
    Passed,
    /// It passed, and then a file changed.
    PassedBeforeChanges,
    /// It ran, but the command hid its exit status.
    StatusHidden,
    /// No run of it is known to have passed.
    NotPassed,
}
