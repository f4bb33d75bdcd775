//! The verification: from a base's name to findings about every changed path.

use std::collections::HashSet;
use std::path::Path;

use scout_policy::{Approver, Effective};
use scout_repo::git::Git;

use crate::approval::{Accepted, Approvals};
use crate::baseline::{self, AppliedBaseline};
use crate::branch::{self, Branch, Change};
use crate::codeowners::CodeOwners;
use crate::finding::{Code, Finding};
use crate::judge::{PathJudge, PathTally, reason_for_approval};
use crate::receipts::{self, BranchReceipts, CheckClaim, Search};
use crate::review::{AcceptedReview, ReviewSource, Reviews};
use crate::task::TaskScope;
use crate::{policy, symlinks};

pub(crate) struct Request<'a> {
    pub(crate) repo: &'a Path,
    pub(crate) base: Option<&'a str>,
    /// Where the policy comes from, if the base is only the layer below in a stack.
    pub(crate) trunk: Option<&'a str>,
    pub(crate) receipts: Option<&'a str>,
    pub(crate) approvals: Option<&'a str>,
    pub(crate) reviews: Option<ReviewSource<'a>>,
    pub(crate) baseline: Option<&'a Path>,
    pub(crate) task_scopes: &'a [TaskScope],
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
    pub(crate) baseline: Option<AppliedBaseline>,
    pub(crate) task_scopes: Vec<TaskScope>,
    pub(crate) changed_files: usize,
    /// None unless every changed path was judged.
    pub(crate) paths: Option<PathTally>,
    pub(crate) receipts: usize,
    pub(crate) receipts_in_pr: usize,
    pub(crate) approvals: Vec<Accepted>,
    pub(crate) reviews: Vec<AcceptedReview>,
    /// Those of the base's policy.
    pub(crate) approvers: Vec<Approver>,
    pub(crate) checks: Vec<CheckClaim>,
}

pub(crate) struct Commits {
    pub(crate) base: String,
    pub(crate) trunk: String,
    pub(crate) head: String,
    pub(crate) merge_base: String,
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
    /// The result for a pull request that has been merged, whose changes are no longer a branch's.
    pub(crate) fn of_merged_pull_request() -> Self {
        let message = "the pull request is already merged, so nothing was checked";
        Self {
            findings: vec![Finding::new(Code::BaseMissing, message)],
            ..Self::default()
        }
    }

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
        let mut branch = Branch::open(checkout, base, request.worktree)?;
        if let Some(trunk) = request.trunk {
            branch = branch.stacked_on(trunk)?;
        }
        let Branch {
            base,
            trunk,
            head,
            merge_base,
            ..
        } = &branch;
        self.commits = Some(Commits {
            base: base.clone(),
            trunk: trunk.clone(),
            head: head.clone(),
            merge_base: merge_base.clone(),
        });
        self.changed_files = branch.changes.len();
        let policy = match policy::of_base(&branch) {
            Ok(policy) => policy,
            Err(faults) => {
                self.findings = faults;
                return Ok(());
            }
        };
        self.policy_hash = Some(policy.hash().to_owned());
        let policy = match request.baseline {
            Some(file) => {
                let (policy, applied) = baseline::apply(&branch, policy, file)?;
                self.baseline = Some(applied);
                policy
            }
            None => Effective::of(policy),
        };
        self.judge(&branch, &policy, search, request)
    }

    /// Reports the changes that lie outside a task's scope, and gives their number.
    fn judge_task(&mut self, scopes: &[TaskScope], changes: &[&Change]) -> Result<usize, Finding> {
        let mut outside = Vec::new();
        for scope in scopes {
            outside.extend(scope.check(changes)?);
        }
        let paths: HashSet<_> = outside.iter().map(|finding| &finding.path).collect();
        let number = paths.len();
        self.findings.append(&mut outside);
        self.task_scopes = scopes.to_vec();
        Ok(number)
    }

    fn judge(
        &mut self,
        branch: &Branch,
        policy: &Effective,
        search: Search,
        request: &Request,
    ) -> Result<(), Finding> {
        self.approvers = policy.policy().approvers.clone();
        let owners = policy
            .policy()
            .codeowners_review
            .then(|| CodeOwners::on_base(branch))
            .transpose();
        let owners = owners.map_err(|error| policy::unreadable_base(&error))?;
        let mut approvals = Approvals::check(branch, &self.approvers, request.approvals)?;
        self.findings.append(&mut approvals.findings);

        let mut claims = BranchReceipts::new(branch, policy);
        let mut tally = receipts::check(&mut claims, search, &approvals)?;
        self.findings.append(&mut tally.findings);
        (self.receipts, self.receipts_in_pr, self.checks) =
            (tally.receipts, tally.in_pr, claims.checks());

        let mut changes: Vec<_> = branch.changes.iter().collect();
        changes.retain(|change| !approvals.is_statement(&change.path));
        let outside_task = self.judge_task(request.task_scopes, &changes)?;
        let mut reviews = Reviews::default();
        if let Some(source) = request.reviews {
            let mut waiting = changes.clone();
            waiting.retain(|change| {
                approvals.approver_of(&change.path).is_none()
                    && reason_for_approval(policy, &claims, change).is_some()
            });
            reviews = Reviews::check(branch, &self.approvers, source, &waiting)?;
            self.findings.append(&mut reviews.findings);
        }

        let mut judge = PathJudge {
            policy,
            owners: owners.as_ref(),
            approvals: &approvals,
            reviews: &reviews,
            claims: &claims,
            tally: self.paths.insert(PathTally {
                outside_task,
                ..PathTally::default()
            }),
            findings: &mut self.findings,
        };
        for change in changes {
            judge.judge(change);
        }
        self.reviews = reviews.accepted;
        self.approvals = approvals.accepted;
        self.findings.extend(policy::check_changes(branch)?);
        self.findings.extend(symlinks::check(branch, policy)?);
        Ok(())
    }
}
