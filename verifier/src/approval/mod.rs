//! Signed approval: which statements hold for a branch, and so which of its paths pass.
//!
//! A `draft` becomes a `statement` with a `signature`. This file checks the statements that a
//! branch brings, and `presence` whether a security key was touched.

mod draft;
mod presence;
mod signature;
mod statement;

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use scout_policy::{Approver, Scope};
use scout_proto::layout::APPROVALS_DIR;
use scout_redact::shown;
use scout_repo::git::GitError;
use serde::Serialize;

pub use self::draft::{Draft, DraftLine, Written};
use self::statement::{MAX_STATEMENT_BYTES, Signed, SignedChange, Statement};
use crate::branch::{Branch, Change};
use crate::disk;
use crate::finding::{Code, Finding};

/// Each costs two runs of `ssh-keygen`, and a branch must not be able to stall the job.
const MAX_STATEMENTS: usize = 100;

/// Nothing but statements is in scope in their directory, whatever the policy allows.
pub(crate) fn is_reserved(path: &[u8]) -> bool {
    Scope::is_reserved(path)
}

#[derive(Debug, Serialize)]
pub(crate) struct Accepted {
    pub(crate) approver: String,
    pub(crate) statement: String,
    pub(crate) expires: Timestamp,
    pub(crate) paths: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Approvals {
    pub(crate) accepted: Vec<Accepted>,
    pub(crate) findings: Vec<Finding>,
    /// For each approved path, its place in `accepted`.
    approved: HashMap<Vec<u8>, usize>,
    /// The changes that add an approver's statement or remove an expired one.
    in_scope: HashSet<Vec<u8>>,
}

impl Approvals {
    /// Weighs the statements that the branch commits, and those that `glob` names.
    pub(crate) fn check(
        branch: &Branch,
        approvers: &[Approver],
        glob: Option<&str>,
    ) -> Result<Self, GitError> {
        let mut approvals = Self::default();
        let (added, removed): (Vec<_>, Vec<_>) = branch
            .changes
            .iter()
            .filter(|change| is_statement_path(&change.path))
            .partition(|it| it.new.is_some());
        approvals.note_removals(branch, &removed)?;
        let found = glob.map_or(Ok(Vec::new()), |glob| {
            disk::find(&branch.checkout.root, glob)
        });
        let elsewhere = found.unwrap_or_else(|error| {
            approvals.reject(
                glob.unwrap_or_default().as_bytes(),
                shown(error.to_string()),
            );
            Vec::new()
        });
        if added.is_empty() && elsewhere.is_empty() {
            return Ok(approvals);
        }
        let context = Context::of(branch)?;
        for (position, change) in added.into_iter().enumerate() {
            let bytes = match change.new.as_ref().filter(|entry| entry.is_file()) {
                _ if position >= MAX_STATEMENTS => Err(format!(
                    "a branch may add at most {MAX_STATEMENTS} statements"
                )),
                Some(entry) => branch
                    .git
                    .blob(&entry.id, MAX_STATEMENT_BYTES)?
                    .bytes()
                    .ok_or("it is too large".into()),
                None => Err("it is not a regular file".to_owned()),
            };
            if approvals.weigh(&context, approvers, &change.path, bytes) {
                approvals.in_scope.insert(change.path.clone());
            }
        }
        for file in elsewhere {
            let relative = disk::relative_to(&branch.checkout.root, &file);
            // What the branch commits has been weighed already.
            if !relative
                .is_some_and(|path| is_statement_path(path) && branch.change_at(path).is_some())
            {
                let bytes =
                    disk::read(&file, MAX_STATEMENT_BYTES).map_err(|error| error.to_string());
                approvals.weigh(
                    &context,
                    approvers,
                    relative.unwrap_or(file.as_os_str().as_encoded_bytes()),
                    bytes,
                );
            }
        }
        Ok(approvals)
    }

    pub(crate) fn approver_of(&self, path: &[u8]) -> Option<&str> {
        Some(&self.accepted.get(*self.approved.get(path)?)?.approver)
    }

    pub(crate) fn is_statement(&self, path: &[u8]) -> bool {
        self.in_scope.contains(path)
    }

    fn note_removals(&mut self, branch: &Branch, removed: &[&Change]) -> Result<(), GitError> {
        let old = removed
            .iter()
            .filter_map(|change| Some((&change.path, change.old.as_ref()?.id.as_str())));
        let (paths, ids): (Vec<_>, Vec<_>) = old.unzip();
        for (path, blob) in paths
            .into_iter()
            .zip(branch.git.blobs(&ids, MAX_STATEMENT_BYTES)?)
        {
            if blob
                .bytes()
                .and_then(|bytes| Signed::parse(&bytes))
                .is_some_and(|it| it.statement.has_expired())
            {
                self.in_scope.insert(path.clone());
            }
        }
        Ok(())
    }

    /// Whether an approver signed it, even if it no longer holds.
    fn weigh(
        &mut self,
        context: &Context,
        approvers: &[Approver],
        name: &[u8],
        file: Result<Vec<u8>, String>,
    ) -> bool {
        let (statement, approver) = match file.and_then(|bytes| authenticate(&bytes, approvers)) {
            Ok(authentic) => authentic,
            Err(cause) => {
                self.reject(name, cause);
                return false;
            }
        };
        match context.changes_approved_by(&statement) {
            Ok(changes) => {
                self.approved.extend(
                    changes
                        .iter()
                        .map(|change| (change.path.clone(), self.accepted.len())),
                );
                self.accepted.push(Accepted {
                    approver: shown(&approver.name),
                    statement: shown(name),
                    expires: statement.expires,
                    paths: changes.iter().map(|change| shown(&change.path)).collect(),
                });
            }
            Err(cause) => self.reject(name, cause),
        }
        true
    }

    fn reject(&mut self, name: &[u8], cause: String) {
        self.findings.push(Finding::at(
            Code::ApprovalRejected,
            name,
            format_args!("it approves nothing: {cause}"),
        ));
    }
}

fn is_statement_path(path: &[u8]) -> bool {
    let name = path
        .strip_prefix(APPROVALS_DIR.as_bytes())
        .and_then(|rest| rest.strip_prefix(b"/"));
    name.is_some_and(|name| name.ends_with(b".json") && !name.contains(&b'/'))
        && Scope::always_protected(path).is_none()
}

fn authenticate<'a>(
    bytes: &[u8],
    approvers: &'a [Approver],
) -> Result<(Statement, &'a Approver), String> {
    let signed = Signed::parse(bytes)
        .ok_or("it is not a statement as `frontier-scout approve` writes them")?;
    if approvers.is_empty() {
        return Err("the base's policy lists no `approvers`".to_owned());
    }
    let signer = signature::signer(&signed, approvers).map_err(|error| error.to_string())?;
    let approver =
        signer.ok_or("none of the `approvers` in the base's policy signed it as it stands")?;
    Ok((signed.statement, approver))
}

/// The facts that a statement is held against.
struct Context<'a> {
    branch: &'a Branch,
    /// By the spelling that statements use. None where a forged tree holds one path twice.
    changes: HashMap<String, Option<&'a Change>>,
    root_commits: String,
    moved_on_base: HashSet<Vec<u8>>,
    /// All that the base has ever held: a revert removes the statement along with the change.
    used: Vec<Statement>,
}

impl<'a> Context<'a> {
    fn of(branch: &'a Branch) -> Result<Self, GitError> {
        let mut changes = HashMap::new();
        for change in &branch.changes {
            changes
                .entry(SignedChange::from(change).path)
                .and_modify(|twice| *twice = None)
                .or_insert(Some(change));
        }
        let objects = branch.git.text([
            "rev-list",
            "--objects",
            "--full-history",
            &branch.base,
            "--",
            APPROVALS_DIR,
        ])?;
        let files = objects.lines().filter_map(|line| line.split_once(' '));
        let ids: Vec<_> = files
            .filter(|(_, path)| is_reserved(path.as_bytes()))
            .map(|(id, _)| id)
            .collect();
        let blobs = branch.git.blobs(&ids, MAX_STATEMENT_BYTES)?;
        Ok(Self {
            branch,
            changes,
            root_commits: branch
                .git
                .text(["rev-list", "--max-parents=0", &branch.base, "--"])?,
            moved_on_base: branch.moved_on_base()?,
            used: blobs
                .into_iter()
                .filter_map(|blob| Some(Signed::parse(&blob.bytes()?)?.statement))
                .collect(),
        })
    }

    fn changes_approved_by(&self, statement: &Statement) -> Result<Vec<&'a Change>, String> {
        if statement.has_expired() {
            return Err(format!("it expired at {}", statement.expires));
        }
        if !self
            .root_commits
            .lines()
            .any(|root| root == statement.root_commit)
        {
            let shallow = "a shallow clone lacks the root commit; run `git fetch --unshallow` (in CI, `fetch-depth: 0`)";
            return Err(if self.branch.is_shallow() {
                shallow
            } else {
                "it is for another repository"
            }
            .to_owned());
        }
        if self.used.contains(statement) {
            return Err("the base has held it already, and it serves only once".to_owned());
        }
        let matching = |signed: &SignedChange| {
            let is_signed =
                |change: &&Change| (&change.old, &change.new) == (&signed.old, &signed.new);
            match self
                .changes
                .get(&signed.path)
                .copied()
                .flatten()
                .filter(is_signed)
            {
                Some(change) if !self.moved_on_base.contains(&change.path) => Ok(change),
                Some(_) => Err(format!(
                    "the base has changed {} as well",
                    shown(&signed.path)
                )),
                None => Err(format!(
                    "the change to {} is not the one that was signed",
                    shown(&signed.path)
                )),
            }
        };
        statement.changes.iter().map(matching).collect()
    }
}
