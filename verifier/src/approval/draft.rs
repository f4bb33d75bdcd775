//! The statement for a branch, before and as it is signed.

use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use scout_policy::Effective;
use scout_proto::layout::APPROVALS_DIR;
use scout_redact::shown;

use super::signature;
use super::statement::{FORMAT_VERSION, MAX_STATEMENT_BYTES, SignedChange, Statement};
use crate::branch::{self, Branch, Change};
use crate::judge::reason_for_approval;
use crate::receipts::{self, BranchReceipts, Search};
use crate::{Error, baseline, disk, policy};

/// The committed changes of a branch that need an approver's signature.
pub struct Draft {
    branch: Branch,
    policy: Effective,
    changes: Vec<(Change, &'static str)>,
}

/// One change, as the approver is shown it.
pub struct DraftLine {
    /// The path, safe to show.
    pub path: String,
    /// `added`, `changed` or `deleted`.
    pub verb: &'static str,
    /// Why it needs approval.
    pub reason: &'static str,
}

/// A statement that was signed and saved.
pub struct Written {
    /// Relative to the root of the checkout.
    pub file: String,
    /// When it stops counting.
    pub expires: Timestamp,
    /// None when the key is not among the base policy's `approvers`, so that the statement approves
    /// nothing.
    pub approver: Option<String>,
}

impl Draft {
    /// With a `baseline`, the paths that it protects are included.
    pub fn of(repo: &Path, base: &str, baseline: Option<&Path>) -> Result<Self, Error> {
        let branch = Branch::open(branch::checkout_of(repo)?, base, false)?;
        let policy = policy::required_of_base(&branch)?;
        let policy = match baseline {
            Some(file) => baseline::apply(&branch, policy, file)?.0,
            None => Effective::of(policy),
        };
        if branch.is_shallow() {
            return Err(Error(
                "a statement names the root commit, so run `git fetch --unshallow` first"
                    .to_owned(),
            ));
        }
        let mut claims = BranchReceipts::new(&branch, &policy);
        receipts::check(
            &mut claims,
            Search::start(&branch.checkout.root, None),
            &super::Approvals::default(),
        )?;
        let with_reason = |change: &Change| {
            let reason = reason_for_approval(&policy, &claims, change)?;
            Some((change.clone(), reason))
        };
        let changes: Vec<_> = branch.changes.iter().filter_map(with_reason).collect();
        let moved = branch.moved_on_base()?;
        if let Some((change, _)) = changes
            .iter()
            .find(|(change, _)| moved.contains(&change.path))
        {
            let path = shown(&change.path);
            return Err(Error(format!(
                "the base has changed `{path}` as well; rebase first, to sign what will be merged"
            )));
        }
        Ok(Self {
            branch,
            policy,
            changes,
        })
    }

    /// The changes that a signature would approve.
    pub fn lines(&self) -> Vec<DraftLine> {
        let line = |(change, reason): &(Change, &'static str)| DraftLine {
            path: shown(&change.path),
            verb: change.verb(),
            reason,
        };
        self.changes.iter().map(line).collect()
    }

    /// The commits between which `git diff` shows what is being signed.
    pub fn range(&self) -> (&str, &str) {
        (&self.branch.merge_base, &self.branch.head)
    }

    /// Signs with the SSH key at this path, and saves the statement.
    pub fn sign(&self, key: &Path, lifetime: SignedDuration) -> Result<Written, Error> {
        let Branch {
            git,
            base,
            checkout,
            ..
        } = &self.branch;
        let signed_at = Timestamp::now();
        let expires = signed_at
            .as_second()
            .checked_add(lifetime.as_secs())
            .and_then(|it| Timestamp::from_second(it).ok());
        let expires = expires.ok_or_else(|| Error("the expiry is too far off".to_owned()))?;
        let statement = Statement {
            version: FORMAT_VERSION,
            root_commit: git.text(["rev-list", "--max-parents=0", "--first-parent", base, "--"])?,
            signed_at,
            expires,
            changes: self
                .changes
                .iter()
                .map(|(change, _)| SignedChange::from(change))
                .collect(),
        };
        let unsigned = |error| Error::cannot("sign with", key, &error);
        let signed = signature::sign(statement, key).map_err(unsigned)?;
        let approver =
            signature::signer(&signed, &self.policy.policy().approvers).map_err(unsigned)?;

        let json =
            serde_json::to_string_pretty(&signed).map_err(|error| unsigned(error.into()))? + "\n";
        if json.len() as u64 > MAX_STATEMENT_BYTES {
            return Err(Error(format!(
                "the statement is over the limit of {MAX_STATEMENT_BYTES} bytes; split the branch"
            )));
        }
        let file = format!(
            "{APPROVALS_DIR}/{}.json",
            format!("{signed_at:.6}").replace([':', '.'], "-")
        );
        let written = disk::write(&checkout.root, &checkout.root.join(&file), &json);
        written.map_err(|error| Error::cannot("write", Path::new(&file), &error))?;
        Ok(Written {
            file,
            expires,
            approver: approver.map(|approver| shown(&approver.name)),
        })
    }
}
