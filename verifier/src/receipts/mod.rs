//! Checks a branch's receipts and gathers their claims. A receipt can count against a change, but
//! never approves one.
//!
//! They come from the local `journal`, or from `files` that `export` wrote and `strict` reads.
//! `claims` sums up what they say.

mod claims;
mod export;
mod files;
mod journal;
mod strict;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io;
use std::path::Path;

use scout_proto::layout::JOURNAL_DIR;
use scout_receipts::{Kind, Receipt};
use scout_redact::shown;
use scout_repo::git::GitError;

pub(crate) use self::claims::{BranchReceipts, CheckClaim, Claimed};
pub use self::export::{Exported, export};
pub(crate) use self::files::Search;
use self::files::{Loaded, load_all};
use crate::approval::Approvals;
use crate::disk;
use crate::finding::{Code, Finding};

/// Bounds how many more receipts are loaded at once.
const BATCH_FILES: usize = 2048;
/// A parser's message can quote a whole value.
const MAX_CAUSE_CHARS: usize = 200;

#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) receipts: usize,
    pub(crate) in_pr: usize,
    pub(crate) findings: Vec<Finding>,
}

/// Reads the files that were found, and the journal unless a glob named them.
pub(crate) fn check(
    claims: &mut BranchReceipts,
    search: Search,
    approvals: &Approvals,
) -> Result<Tally, GitError> {
    let mut tally = Tally::default();
    let (branch, glob) = (claims.branch, search.glob.clone());
    let unreadable = |place: &str, error: io::Error| {
        let message = format!(
            "the receipts in `{}` cannot be read: {}",
            shown(place),
            shown(error.to_string())
        );
        Finding::new(Code::ReceiptMalformed, message)
    };
    match search.finish() {
        Ok(found) => {
            for batch in files::without_inherited(branch, found)?.chunks_mut(BATCH_FILES) {
                load_all(batch);
                for file in batch {
                    let loaded = file.take();
                    tally.check_file(claims, approvals, &file.path, loaded);
                }
            }
        }
        Err(error) => tally
            .findings
            .push(unreadable(glob.as_deref().unwrap_or("."), error)),
    }
    if glob.is_none()
        && let Err(error) = tally.check_journal(claims)
    {
        tally.findings.push(unreadable(JOURNAL_DIR, error));
    }
    Ok(tally)
}

impl Tally {
    fn check_file(
        &mut self,
        claims: &mut BranchReceipts,
        approvals: &Approvals,
        file: &Path,
        loaded: Loaded,
    ) {
        let relative = disk::relative_to(&claims.branch.checkout.root, file);
        let name = relative.unwrap_or(file.as_os_str().as_encoded_bytes());
        let is_in_pr = relative
            .and_then(|path| claims.branch.change_at(path))
            .is_some();
        // One finding of a kind is enough for a file, however many lines it has.
        let mut reported = BTreeSet::new();
        let mut report = |code, message: &dyn Display| {
            if reported.insert(code) {
                let finding = Finding::at(code, name, message);
                self.findings.push(Finding {
                    path: relative.and(finding.path),
                    ..finding
                });
            }
        };
        if is_in_pr {
            self.in_pr += 1;
            report(
                Code::ReceiptInPr,
                &"a receipt that the branch itself supplies",
            );
        }
        let mut check = |record: Result<strict::Fields, String>, place: &dyn Display| {
            let record = record.map(Receipt::from);
            self.receipts += 1;
            match &record {
                Ok(receipt) => {
                    if let Some((code, message)) = weigh(claims, approvals, receipt) {
                        report(code, &format_args!("{place}{message}"));
                    }
                }
                Err(cause) => {
                    report(
                        Code::ReceiptMalformed,
                        &format_args!("{place}not a receipt: {:.MAX_CAUSE_CHARS$}", shown(cause)),
                    );
                }
            }
            record.is_ok()
        };
        match loaded {
            Loaded::One(record) => _ = check(record.map(|fields| *fields), &""),
            Loaded::Lines => match disk::read(file, strict::MAX_LINES_FILE_BYTES) {
                Ok(bytes) => {
                    let lines = bytes.split(|byte| *byte == b'\n').zip(1..);
                    let mut lines = lines.filter(|(line, _)| !line.trim_ascii().is_empty());
                    // The first malformed line fails the branch, so the rest need not be read.
                    _ = lines.all(|(line, number)| {
                        check(strict::parse(line), &format_args!("line {number}: "))
                    });
                }
                Err(error) => _ = check(Err(error.to_string()), &""),
            },
        }
    }

    /// The journal is only ever appended to, so what is wrong in it cannot be fixed and does not
    /// fail a branch.
    fn check_journal(&mut self, claims: &mut BranchReceipts) -> io::Result<()> {
        let mut stale = BTreeSet::new();
        journal::visit(claims, |claims, receipt| {
            self.receipts += 1;
            let paths = claims.changed_paths(&receipt);
            claims.note_paths(&receipt, &paths);
            if claims.is_stale(&receipt) {
                stale.extend(paths);
            } else {
                claims.note_checks(&receipt);
            }
        })?;
        let message = "the journal records a call on it under a policy other than the base's";
        self.findings.extend(
            stale
                .into_iter()
                .map(|path| Finding::at(Code::JournalStale, path, message)),
        );
        Ok(())
    }
}

/// Notes a well-formed receipt's claims, and says what else is wrong with it.
fn weigh(
    claims: &mut BranchReceipts,
    approvals: &Approvals,
    receipt: &Receipt,
) -> Option<(Code, String)> {
    match receipt.kind {
        Kind::AgentAction => {}
        Kind::StaticPolicyAssessment => {
            return Some((
                Code::ReceiptNotAction,
                "an assessment of a task, which accounts for no change".to_owned(),
            ));
        }
        Kind::ConfigChange | Kind::EndOfTurn | Kind::SessionStart | Kind::UserCommand => {
            return None;
        }
    }
    let paths = claims.changed_paths(receipt);
    claims.note_paths(receipt, &paths);
    if receipt.policy_hash.is_none() {
        return Some((
            Code::ReceiptHashMissing,
            "it does not say which policy was applied".to_owned(),
        ));
    }
    if !claims.is_stale(receipt) {
        claims.note_checks(receipt);
        return None;
    }
    let path = paths
        .iter()
        .find(|path| approvals.approver_of(path).is_none())?;
    Some((
        Code::ReceiptStale,
        format!(
            "it names {}, but was made under a policy other than the base's",
            shown(path)
        ),
    ))
}
