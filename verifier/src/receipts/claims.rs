//! What receipts say about a branch's changed paths and required checks. None of it is signed.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use scout_policy::Effective;
use scout_proto::Decision;
use scout_receipts::{Receipt, TaskVerdict};
use scout_redact::{REDACTED, redact, shown};
use serde::Serialize;

use crate::branch::{Branch, Change, History};
use crate::policy;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct PathClaims {
    pub(crate) named: bool,
    denied: bool,
    permitted: bool,
}

impl PathClaims {
    pub(crate) fn is_bypass(self) -> bool {
        self.denied && !self.permitted
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct CheckClaim {
    pub(crate) command: String,
    pub(crate) unsigned_claim: Claimed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Claimed {
    Passed,
    PassedBeforeLastChange,
    None,
}

pub(crate) struct BranchReceipts<'a> {
    pub(super) branch: &'a Branch,
    policy: &'a Effective,
    paths: HashMap<&'a [u8], PathClaims>,
    /// The changed paths that a receipt cannot spell exactly, by the spelling that it would store.
    respelt: OnceCell<HashMap<String, &'a [u8]>>,
    last_write: Option<Timestamp>,
    last_pass: HashMap<String, Option<Timestamp>>,
    history: OnceCell<History>,
    hashes_held: OnceCell<HashSet<String>>,
}

impl<'a> BranchReceipts<'a> {
    pub(crate) fn new(branch: &'a Branch, policy: &'a Effective) -> Self {
        Self {
            branch,
            policy,
            paths: branch
                .changes
                .iter()
                .map(|change| (change.path.as_slice(), PathClaims::default()))
                .collect(),
            respelt: OnceCell::new(),
            last_write: None,
            last_pass: HashMap::new(),
            history: OnceCell::new(),
            hashes_held: OnceCell::new(),
        }
    }

    pub(crate) fn about(&self, path: &[u8]) -> PathClaims {
        self.paths.get(path).copied().unwrap_or_default()
    }

    /// The changed paths that this call wrote or set out to write.
    pub(super) fn changed_paths(&self, receipt: &Receipt) -> Vec<&'a [u8]> {
        let root = self.branch.checkout.root.to_str().unwrap_or_default();
        let mut changed = Vec::new();
        for path in receipt.files_written() {
            let within_root = path
                .strip_prefix(root)
                .and_then(|rest| rest.strip_prefix('/'));
            let path = within_root.unwrap_or(path).trim_start_matches("./");
            changed.extend(
                self.paths
                    .get_key_value(path.as_bytes())
                    .map(|(path, _)| *path),
            );
            if path.contains(REDACTED) || path.contains(char::REPLACEMENT_CHARACTER) {
                changed.extend(self.respelt().get(path).copied());
            }
        }
        changed
    }

    fn respelt(&self) -> &HashMap<String, &'a [u8]> {
        let with_spelling = |change: &'a Change| {
            let stored = redact(&String::from_utf8_lossy(&change.path)).into_owned();
            (stored.as_bytes() != change.path).then_some((stored, change.path.as_slice()))
        };
        self.respelt.get_or_init(|| {
            self.branch
                .changes
                .iter()
                .filter_map(with_spelling)
                .collect()
        })
    }

    pub(super) fn note_paths(&mut self, receipt: &Receipt, changed_paths: &[&[u8]]) {
        // In observe mode a deny held nothing back.
        let denied = is_denial(receipt) && receipt.is_enforced();
        let permitted = !is_denial(receipt) && receipt.decision == Some(Decision::Allow);
        for path in changed_paths {
            if let Some(claims) = self.paths.get_mut(*path) {
                *claims = PathClaims {
                    named: true,
                    denied: claims.denied | denied,
                    permitted: claims.permitted | permitted,
                };
            }
        }
        if permitted
            && !changed_paths.is_empty()
            && !self.policy.policy().required_checks.is_empty()
        {
            self.last_write = self.last_write.max(receipt.time());
        }
    }

    pub(super) fn note_checks(&mut self, receipt: &Receipt) {
        for check in checks_passed(receipt) {
            let last = self.last_pass.entry(check.clone()).or_default();
            *last = receipt.time().max(*last);
        }
    }

    pub(crate) fn checks(&self) -> Vec<CheckClaim> {
        let claim = |command: &String| CheckClaim {
            command: shown(command),
            unsigned_claim: match self.last_pass.get(redact(command).as_ref()) {
                Some(time) if *time >= self.last_write => Claimed::Passed,
                Some(_) => Claimed::PassedBeforeLastChange,
                None => Claimed::None,
            },
        };
        self.policy
            .policy()
            .required_checks
            .iter()
            .map(claim)
            .collect()
    }

    /// Whether the receipt was made under a policy that the base has not held since the branch left
    /// it.
    pub(super) fn is_stale(&self, receipt: &Receipt) -> bool {
        let held = || {
            self.hashes_held.get_or_init(|| {
                policy::hashes_held(self.branch, self.history()).unwrap_or_default()
            })
        };
        !receipt
            .policy_hash
            .as_ref()
            .is_some_and(|hash| self.policy.repository().answers_to(hash) || held().contains(hash))
    }

    /// Empty if git cannot tell, which makes fewer receipts count and never more.
    pub(super) fn history(&self) -> &History {
        self.history
            .get_or_init(|| self.branch.history().unwrap_or_default())
    }
}

pub(super) fn is_denial(receipt: &Receipt) -> bool {
    receipt.decision == Some(Decision::Deny) || receipt.verdict == Some(TaskVerdict::Block)
}

pub(super) fn checks_passed(receipt: &Receipt) -> &[String] {
    receipt
        .realized
        .as_ref()
        .filter(|end| end.completed)
        .map_or(&[], |end| &end.checks_passed)
}
