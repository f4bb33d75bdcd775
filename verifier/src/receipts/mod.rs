//! Checks a branch's receipts and gathers their claims. A receipt can count against a change, but never approves one.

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

pub(crate) use self::claims::{CheckClaim, Claimed, Claims};
pub use self::export::{Exported, export};
use crate::approval::Approvals;
use crate::disk;
use crate::finding::{Code, Finding};
use crate::git::GitError;
use crate::text::shown;

const MAX_LINES_FILE_BYTES: u64 = 64 << 20;
/// A parser's message can quote a whole value.
const MAX_CAUSE_CHARS: usize = 200;

#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) receipts: usize,
    pub(crate) in_pr: usize,
    pub(crate) findings: Vec<Finding>,
}

/// Reads the files that `glob` names; without one, the two default directories and the journal.
pub(crate) fn check(claims: &mut Claims, glob: Option<&str>, approvals: &Approvals) -> Result<Tally, GitError> {
    let mut tally = Tally::default();
    let branch = claims.branch;
    let unreadable = |place: &str, error: io::Error| {
        let message = format!("the receipts in `{}` cannot be read: {}", shown(place), shown(error.to_string()));
        Finding::new(Code::ReceiptMalformed, message)
    };
    match files::find(&branch.checkout.root, glob) {
        Ok(found) => {
            for file in files::without_inherited(branch, found)? {
                tally.check_file(claims, approvals, &file);
            }
        }
        Err(error) => tally.findings.push(unreadable(glob.unwrap_or("."), error)),
    }
    if glob.is_none()
        && let Err(error) = tally.check_journal(claims)
    {
        tally.findings.push(unreadable(JOURNAL_DIR, error));
    }
    Ok(tally)
}

impl Tally {
    fn check_file(&mut self, claims: &mut Claims, approvals: &Approvals, file: &Path) {
        let relative = disk::repo_relative(&claims.branch.checkout.root, file);
        let name = relative.unwrap_or(file.as_os_str().as_encoded_bytes());
        let is_in_pr = relative.and_then(|path| claims.branch.change_at(path)).is_some();
        let has_lines = file.extension().is_some_and(|extension| extension == "jsonl");
        // One finding of a kind is enough for a file, however many lines it has.
        let mut reported = BTreeSet::new();
        let mut report = |code, message: &dyn Display| {
            if reported.insert(code) {
                let finding = Finding::at(code, name, message);
                self.findings.push(Finding { path: relative.and(finding.path), ..finding });
            }
        };
        if is_in_pr {
            self.in_pr += 1;
            report(Code::ReceiptInPr, &"a receipt that the branch itself supplies");
        }
        let malformed = |cause: String| {
            format!("not a receipt: {}", shown(cause).chars().take(MAX_CAUSE_CHARS).collect::<String>())
        };
        let bytes = match disk::read(file, if has_lines { MAX_LINES_FILE_BYTES } else { strict::MAX_RECEIPT_BYTES }) {
            Ok(bytes) => bytes,
            Err(error) => {
                self.receipts += 1;
                return report(Code::ReceiptMalformed, &malformed(error.to_string()));
            }
        };
        let mut check_record = |record: &[u8], line: Option<usize>| {
            self.receipts += 1;
            let fault = match strict::parse(record) {
                Ok(receipt) => weigh(claims, approvals, &receipt),
                Err(cause) => Some((Code::ReceiptMalformed, malformed(cause))),
            };
            match (fault, line) {
                (Some((code, message)), Some(line)) => report(code, &format_args!("line {line}: {message}")),
                (Some((code, message)), None) => report(code, &message),
                (None, _) => {}
            }
        };
        if !has_lines {
            return check_record(&bytes, None);
        }
        let lines = bytes.split(|byte| *byte == b'\n').zip(1..);
        lines.filter(|(line, _)| !line.trim_ascii().is_empty()).for_each(|(line, at)| check_record(line, Some(at)));
    }

    /// The journal is only ever appended to, so what is wrong in it cannot be mended and does not fail a branch.
    fn check_journal(&mut self, claims: &mut Claims) -> io::Result<()> {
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
        self.findings.extend(stale.into_iter().map(|path| Finding::at(Code::JournalStale, path, message)));
        Ok(())
    }
}

/// Notes a well-formed receipt's claims, and says what else is wrong with it.
fn weigh(claims: &mut Claims, approvals: &Approvals, receipt: &Receipt) -> Option<(Code, String)> {
    match receipt.kind {
        Kind::AgentAction => {}
        Kind::StaticPolicyAssessment => {
            return Some((Code::ReceiptNotAction, "an assessment of a task, which accounts for no change".to_owned()));
        }
        Kind::ConfigChange | Kind::EndOfTurn => return None,
    }
    let paths = claims.changed_paths(receipt);
    claims.note_paths(receipt, &paths);
    if receipt.policy_hash.is_none() {
        return Some((Code::ReceiptHashMissing, "it does not say which policy was applied".to_owned()));
    }
    if !claims.is_stale(receipt) {
        claims.note_checks(receipt);
        return None;
    }
    let path = paths.iter().find(|path| approvals.approver_of(path.as_bytes()).is_none())?;
    Some((Code::ReceiptStale, format!("it names {path}, but was made under a policy other than the base's")))
}
