//! The verification: from a base's name to findings about every changed path.

use std::path::Path;

use scout_policy::{LoadedPolicy, PathClass};
use scout_proto::layout::APPROVALS_DIR;

use scout_redact::shown;
use scout_repo::git::Git;

use crate::approval::{self, Accepted, Approvals};
use crate::branch::{self, Branch, Change};
use crate::codeowners::CodeOwners;
use crate::finding::{Code, Finding};
use crate::receipts::{self, CheckClaim, Claims, Search};
use crate::{policy, scope, symlinks};

pub(crate) struct Request<'a> {
    pub(crate) repo: &'a Path,
    pub(crate) base: Option<&'a str>,
    pub(crate) receipts: Option<&'a str>,
    pub(crate) approvals: Option<&'a str>,
    pub(crate) worktree: bool,
}

/// All that was established, however far the verification got.
#[derive(Default)]
pub(crate) struct Verification {
    /// Worst first.
    pub(crate) findings: Vec<Finding>,
    pub(crate) commits: Option<Commits>,
    pub(crate) read_working_tree_policy: bool,
    pub(crate) policy_hash: Option<String>,
    pub(crate) changed_files: usize,
    /// None unless every changed path was judged.
    pub(crate) paths: Option<PathTally>,
    pub(crate) receipts: usize,
    pub(crate) receipts_in_pr: usize,
    pub(crate) approvals: Vec<Accepted>,
    pub(crate) checks: Vec<CheckClaim>,
}

pub(crate) struct Commits {
    pub(crate) base: String,
    pub(crate) head: String,
    pub(crate) merge_base: String,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct PathTally {
    /// Out of scope, and not approved.
    pub(crate) outside: usize,
    /// Protected or left to an owner's review, and not approved.
    pub(crate) unauthenticated: usize,
    pub(crate) approved: usize,
    /// Out of scope, but approved.
    pub(crate) exceptions: usize,
}

pub(crate) fn verify(request: &Request) -> Verification {
    let mut verification = Verification::default();
    if let Err(finding) = verification.run(request) {
        verification.findings.push(finding);
    }
    verification.findings.sort_by_key(|finding| finding.code);
    verification
}

impl Verification {
    fn run(&mut self, request: &Request) -> Result<(), Finding> {
        let checkout = branch::checkout_of(request.repo)?;
        let Some(base) = request.base else {
            self.read_working_tree_policy = true;
            self.findings = policy::faults_in_working_tree(&checkout.root);
            let likely = branch::base::likely(&Git::new(&checkout.root))
                .unwrap_or_else(|| "BRANCH".to_owned());
            let message =
                format!("no base was given, so nothing was checked; try `--base {likely}`");
            return Err(Finding::new(Code::BaseMissing, message));
        };
        let search = Search::start(&checkout.root, request.receipts);
        let branch = Branch::open(checkout, base, request.worktree)?;
        let Branch {
            base,
            head,
            merge_base,
            ..
        } = &branch;
        self.commits = Some(Commits {
            base: base.clone(),
            head: head.clone(),
            merge_base: merge_base.clone(),
        });
        self.changed_files = branch.changes.len();
        match policy::of_base(&branch) {
            Ok(policy) => return self.judge(&branch, &policy, search, request.approvals),
            Err(faults) => self.findings = faults,
        }
        Ok(())
    }

    fn judge(
        &mut self,
        branch: &Branch,
        policy: &LoadedPolicy,
        search: Search,
        statements: Option<&str>,
    ) -> Result<(), Finding> {
        self.policy_hash = Some(policy.hash().to_owned());
        let owners = policy
            .policy()
            .codeowners_review
            .then(|| CodeOwners::on_base(branch))
            .transpose();
        let owners = owners.map_err(|error| policy::unreadable_base(&error))?;
        let mut approvals = Approvals::check(branch, &policy.policy().approvers, statements)?;
        self.findings.append(&mut approvals.findings);

        let mut claims = Claims::new(branch, policy);
        let mut tally = receipts::check(&mut claims, search, &approvals)?;
        self.findings.append(&mut tally.findings);
        (self.receipts, self.receipts_in_pr, self.checks) =
            (tally.receipts, tally.in_pr, claims.checks());

        let judge = PathJudge {
            policy,
            owners: owners.as_ref(),
            approvals: &approvals,
            claims: &claims,
        };
        let paths = self.paths.insert(PathTally::default());
        for change in branch
            .changes
            .iter()
            .filter(|change| !approvals.is_statement(&change.path))
        {
            judge.judge(change, paths, &mut self.findings);
        }
        self.approvals = approvals.accepted;
        self.findings.extend(policy::check_changes(branch)?);
        self.findings.extend(symlinks::check(branch, policy)?);
        Ok(())
    }
}

struct PathJudge<'a> {
    policy: &'a LoadedPolicy,
    /// None unless the policy asks for `codeowners_review`.
    owners: Option<&'a CodeOwners>,
    approvals: &'a Approvals,
    claims: &'a Claims<'a>,
}

impl PathJudge<'_> {
    fn judge(&self, change: &Change, tally: &mut PathTally, findings: &mut Vec<Finding>) {
        let (path, verb) = (change.path.as_slice(), change.verb());
        let mut report =
            |code, message: std::fmt::Arguments| findings.push(Finding::at(code, path, message));
        let class = scope::classify(self.policy, change);
        if let Some(approver) = self.approvals.approver_of(path) {
            tally.approved += 1;
            if class == PathClass::OutOfScope {
                tally.exceptions += 1;
                report(
                    Code::ScopeException,
                    format_args!("{verb} out of scope, as an exception that {approver} signed"),
                );
            }
            return;
        }
        let claims = self.claims.about(path);
        if claims.is_bypass() {
            report(
                Code::DenyBypass,
                format_args!("{verb}, though a write to it was denied and none was permitted"),
            );
        }
        let (standing, failure) = match class {
            PathClass::Allowed(_) if claims.named => return,
            PathClass::Allowed(_) => {
                return report(Code::ReceiptAbsent, format_args!("{verb} with no receipt"));
            }
            PathClass::Protected(rule) => (
                format!("protected by `{}`", shown(rule)),
                Code::ProtectedNoReceipt,
            ),
            PathClass::OutOfScope if approval::is_reserved(path) => (
                format!("{APPROVALS_DIR}/ is only for approvers' statements, until they expire"),
                Code::OutsideAllowed,
            ),
            PathClass::OutOfScope => (
                "outside `allowed_file_globs`".to_owned(),
                Code::OutsideAllowed,
            ),
        };
        let is_protected = failure == Code::ProtectedNoReceipt;
        let owners = self.owners.and_then(|owners| owners.of(path));
        tally.outside += usize::from(!is_protected);
        tally.unauthenticated += usize::from(is_protected || owners.is_some());

        let unauthenticated =
            format!("{verb}, but {standing}; approval provenance not authenticated");
        match owners {
            Some(owners) => report(
                Code::Unauthenticated,
                format_args!("{unauthenticated}: {} must review it", shown(owners)),
            ),
            None if is_protected && claims.named => {
                report(
                    Code::Unauthenticated,
                    format_args!("{unauthenticated}: a receipt names it, but is unsigned"),
                );
                if self.owners.is_some() {
                    report(
                        Code::OwnerMissing,
                        format_args!("it has no owner on the base, so no review is required"),
                    );
                }
            }
            None if is_protected => report(
                failure,
                format_args!("{verb}, but {standing}, with no receipt or approval"),
            ),
            None => report(failure, format_args!("{verb}, but {standing}")),
        }
    }
}
