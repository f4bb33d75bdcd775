//! Copies a branch's records out of the journal into files that can be committed.

use std::collections::HashSet;
use std::path::Path;

use scout_policy::{Effective, PathClass};
use scout_proto::layout::{EXPORTED_RECEIPTS_DIR, JOURNAL_DIR};
use scout_receipts::Receipt;

use super::claims::{checks_passed, is_denial};
use super::strict::MAX_RECEIPT_BYTES;
use super::{BranchReceipts, journal};
use crate::branch::{self, Branch};
use crate::{Error, disk, policy};

const MAX_NAME_CHARS: usize = 120;

/// What an export did.
#[derive(Debug, Default)]
pub struct Exported {
    /// How many files it wrote.
    pub written: usize,
    /// Left out, because they were made under a policy other than the base's and would fail the
    /// branch.
    pub stale: usize,
    /// Left out, because they held nothing back: a write to the same files was permitted, or the
    /// mode was `observe`.
    pub moot_denials: usize,
    /// The base's policy would fail the branch for adding these files.
    pub out_of_scope: bool,
}

/// Exports the calls that name a changed file, and the latest pass of each required check.
pub fn export(repo: &Path, base: &str) -> Result<Exported, Error> {
    let branch = Branch::open(branch::checkout_of(repo)?, base, false)?;
    let policy = Effective::of(policy::required_of_base(&branch)?);
    let mut claims = BranchReceipts::new(&branch, &policy);
    let (mut exported, mut chosen, mut checks_seen) =
        (Exported::default(), Vec::new(), HashSet::new());
    let visited = journal::visit(&mut claims, |claims, receipt| {
        let paths = claims.changed_paths(&receipt);
        claims.note_paths(&receipt, &paths);
        if claims.is_stale(&receipt) {
            exported.stale += usize::from(!paths.is_empty());
            return;
        }
        let new_checks = checks_passed(&receipt)
            .iter()
            .filter(|check| checks_seen.insert((*check).clone()))
            .count();
        if new_checks > 0 || !paths.is_empty() {
            chosen.push((receipt, paths));
        }
    });
    visited.map_err(|error| Error::cannot("read", Path::new(JOURNAL_DIR), &error))?;

    let root = &branch.checkout.root;
    for (receipt, paths) in chosen {
        // frontier-scout 2.2.0 takes every deny of a changed path for a bypass.
        if is_denial(&receipt)
            && !(receipt.is_enforced() && paths.iter().any(|path| claims.about(path).is_bypass()))
        {
            exported.moot_denials += 1;
            continue;
        }
        let receipt = receipt.scrubbed();
        let name = format!("{EXPORTED_RECEIPTS_DIR}/{}.json", file_stem(&receipt));
        let written = to_json(&receipt)
            .map_err(Into::into)
            .and_then(|json| disk::write(root, &root.join(&name), &json));
        written.map_err(|error| Error::cannot("write", Path::new(&name), &error))?;
        exported.written += 1;
        exported.out_of_scope |= !matches!(policy.scope().classify(&name), PathClass::Allowed(_));
    }
    Ok(exported)
}

fn file_stem(receipt: &Receipt) -> String {
    let safe = |character: char| {
        if character.is_ascii_alphanumeric() {
            character
        } else {
            '-'
        }
    };
    receipt
        .receipt_id
        .chars()
        .map(safe)
        .take(MAX_NAME_CHARS)
        .collect()
}

/// Indented for the reviewer, unless that would take it past the verifiers' limit.
fn to_json(receipt: &Receipt) -> serde_json::Result<String> {
    let indented = serde_json::to_string_pretty(receipt)?;
    Ok(if (indented.len() as u64) < MAX_RECEIPT_BYTES {
        indented
    } else {
        serde_json::to_string(receipt)?
    } + "\n")
}
