//! Fills in a report from receipts that come newest first.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;
use std::path::Path;

use scout_policy::Mode;
use scout_proto::{Approval, Decision};

use super::{Answer, ChangedFile, Check, CheckResult, Commit, Loss, Push, Report, Secret, Stopped};
use crate::bounded::Recent;
use crate::{ActionKind, Kind, Listed, Listing, Receipt, SecretOutcome, Status};

/// Where `HEAD` was when a call ended.
struct HeadAtEnd {
    branch: Option<String>,
    commit: Option<String>,
}

/// A report in the making.
#[derive(Default)]
struct Gatherer {
    report: Report,
    heads: Recent<HeadAtEnd>,
    changed: BTreeMap<(String, String), ChangedFile>,
    /// Where in the report's lists each group of equal calls is.
    stopped: HashMap<(String, String, Answer), usize>,
    secrets: BTreeSet<Secret>,
    /// Whether a file in the checkout changed after the receipts that are still to come.
    has_later_change: bool,
}

impl Report {
    /// The account of a listing. With a branch, it covers the calls that began or ended there.
    pub fn of(mut listing: Listing, branch: Option<&str>) -> io::Result<Self> {
        let mut gatherer = Gatherer::default();
        for listed in listing.by_ref() {
            gatherer.add(listed?, branch);
        }
        let mut secrets = Vec::from_iter(gatherer.secrets);
        secrets.sort_by_key(|secret| secret.outcome != SecretOutcome::Exposed);
        Ok(Self {
            changed: gatherer.changed.into_values().collect(),
            secrets,
            unreadable: listing.unreadable(),
            ..gatherer.report
        })
    }

    /// Adds what people did in the same projects while the report's sessions ran, or since.
    pub fn add_people(&mut self, listing: Listing) -> io::Result<()> {
        for listed in listing {
            let receipt = listed?.receipt;
            if receipt.kind == Kind::UserCommand && self.repos.contains(&receipt.project()) {
                self.by_people.push(receipt.scrubbed().task_summary);
            }
        }
        Ok(())
    }
}

impl Gatherer {
    fn add(&mut self, listed: Listed, branch: Option<&str>) {
        let head = self.head_at_end(&listed.receipt);
        let is_on = |it: &Option<String>| branch.is_none() || it.as_deref() == branch;
        let ended_there = head.as_ref().is_some_and(|head| is_on(&head.branch));
        if !(is_on(&listed.receipt.git_branch) || ended_there)
            || listed.receipt.kind == Kind::StaticPolicyAssessment
        {
            return;
        }
        // Another release, or another hand, may have written it.
        let receipt = listed.receipt.scrubbed();
        self.note_origin(&receipt);
        match receipt.kind {
            Kind::UserCommand => self.report.by_people.push(receipt.task_summary),
            Kind::EndOfTurn => self.note_changes(&receipt, &receipt.files_flagged),
            Kind::ConfigChange => self.note_stopped(&receipt, Answer::NotRun),
            Kind::AgentAction if receipt.is_gate() => self.note_call(&receipt, listed.ending, head),
            Kind::AgentAction => self.note_end(&receipt),
            Kind::SessionStart | Kind::StaticPolicyAssessment => {}
        }
    }

    /// Remembers where a call's end found `HEAD`, and gives it back when its decision comes.
    fn head_at_end(&mut self, receipt: &Receipt) -> Option<HeadAtEnd> {
        let call = (&receipt.session_id, receipt.tool_use_id.as_ref()?);
        if receipt.is_gate() {
            return self.heads.remove(call);
        }
        let head = HeadAtEnd {
            branch: receipt.git_branch.clone(),
            commit: receipt.git_commit.clone(),
        };
        self.heads.insert(call, head);
        None
    }

    fn note_origin(&mut self, receipt: &Receipt) {
        let report = &mut self.report;
        report.first = receipt.time().or(report.first);
        report.last = report.last.or(receipt.time());
        report.repos.insert(receipt.project());
        report.branches.extend(receipt.git_branch.clone());
        report
            .agents
            .extend(receipt.agent_name().map(str::to_owned));
        report.sessions.extend(receipt.session_id.clone());
    }

    fn note_call(&mut self, receipt: &Receipt, ending: Option<Status>, head: Option<HeadAtEnd>) {
        self.report.calls += 1;
        self.report.left_to_agent += usize::from(receipt.deferred);
        self.report.observed += usize::from(receipt.mode == Mode::Observe);
        for check in &receipt.required_checks {
            self.note_check(check, CheckResult::NotPassed);
        }
        let answer = answer(receipt, ending.is_some());
        if let Some(answer) = answer {
            self.note_stopped(receipt, answer);
        }
        let Some(ending) = ending else {
            return;
        };
        self.note_changes(receipt, receipt.files_written());
        self.note_git(receipt, ending, head);
        self.note_loss(receipt);
        if receipt.reveals_a_secret() {
            self.secrets.insert(Secret {
                outcome: match answer {
                    Some(Answer::Approved) => SecretOutcome::Approved,
                    _ => SecretOutcome::Exposed,
                },
                file: receipt
                    .files_read
                    .first()
                    .cloned()
                    .filter(|_| receipt.files_read.len() == 1),
                name: None,
                call: receipt.task_summary.clone(),
            });
        }
    }

    fn note_end(&mut self, receipt: &Receipt) {
        let passed = if self.has_later_change {
            CheckResult::PassedBeforeChanges
        } else {
            CheckResult::Passed
        };
        if let Some(realized) = &receipt.realized {
            for check in &realized.checks_passed {
                self.note_check(check, passed);
            }
            for check in &realized.checks_with_hidden_status {
                self.note_check(check, CheckResult::StatusHidden);
            }
        }
        self.secrets
            .extend(receipt.secrets.iter().map(|seen| Secret {
                outcome: seen.outcome,
                file: Some(seen.file.clone()),
                name: Some(seen.name.clone()),
                call: receipt.task_summary.clone(),
            }));
    }

    fn note_check(&mut self, command: &str, result: CheckResult) {
        match self
            .report
            .checks
            .iter_mut()
            .find(|it| it.command == command)
        {
            Some(check) if check.result == CheckResult::NotPassed => check.result = result,
            Some(_) => {}
            None => self.report.checks.push(Check {
                command: command.to_owned(),
                result,
            }),
        }
    }

    fn note_changes(&mut self, receipt: &Receipt, paths: &[String]) {
        for path in paths {
            let key = (receipt.project(), path.clone());
            let file = self.changed.entry(key).or_insert_with(|| ChangedFile {
                repo: receipt.project(),
                path: path.clone(),
                ..ChangedFile::default()
            });
            file.protected |= receipt.protected_files().contains(path);
            file.out_of_scope |= receipt.files_out_of_scope.contains(path);
            file.unaccounted |= receipt.kind == Kind::EndOfTurn;
            self.has_later_change |= receipt.is_gate() && !path.starts_with(['/', '~']);
        }
    }

    /// A receipt only shows that a call named a file of which a copy was saved, so an edit by the
    /// agent's own tool is taken for no loss.
    fn note_loss(&mut self, receipt: &Receipt) {
        let named: BTreeSet<_> = receipt.files_considered.iter().map(Path::new).collect();
        let mut files = receipt.files_saved.clone();
        files.retain(|file| Path::new(file).ancestors().any(|it| named.contains(it)));
        if let Some(id) = receipt.undo_call.clone()
            && receipt.action != Some(ActionKind::Write)
            && !files.is_empty()
        {
            let call = receipt.task_summary.clone();
            self.report.lost.push(Loss { id, call, files });
        }
    }

    fn note_git(&mut self, receipt: &Receipt, ending: Status, head: Option<HeadAtEnd>) {
        if let Some(HeadAtEnd {
            branch,
            commit: Some(commit),
        }) = head
            && receipt.commits
            && receipt.git_commit.as_ref() != Some(&commit)
        {
            let call = receipt.task_summary.clone();
            self.report.commits.push(Commit {
                commit,
                branch,
                call,
            });
        }
        let succeeded = ending == Status::Ran;
        for to in &receipt.pushes {
            match self.report.pushes.iter_mut().find(|push| push.to == *to) {
                Some(push) => push.succeeded |= succeeded,
                None => self.report.pushes.push(Push {
                    to: to.clone(),
                    succeeded,
                }),
            }
        }
    }

    fn note_stopped(&mut self, receipt: &Receipt, answer: Answer) {
        let list = match receipt.decision {
            Some(Decision::Deny) => &mut self.report.denied,
            _ => &mut self.report.asked,
        };
        // A pass is the first reason of the call that it lets through, and the objection the last.
        let reason = match receipt.approval {
            Some(Approval::Passed) => receipt.reasons.last(),
            _ => receipt.reasons.first(),
        };
        let reason = reason.cloned().unwrap_or_default();
        let key = (
            receipt.task_summary.clone(),
            format!("{:?} {}", receipt.decision, reason.rule_id),
            answer,
        );
        let at = *self.stopped.entry(key).or_insert(list.len());
        match list.get_mut(at) {
            Some(stopped) => stopped.count += 1,
            None => list.push(Stopped {
                call: receipt.task_summary.clone(),
                rule_id: reason.rule_id,
                reason: reason.message,
                answer,
                count: 1,
            }),
        }
    }
}

/// What came of a call that needed a person or was denied. None for any other.
fn answer(receipt: &Receipt, ran: bool) -> Option<Answer> {
    let was_stopped = receipt.decision != Some(Decision::Allow) && !receipt.deferred;
    if !was_stopped && receipt.approval != Some(Approval::Passed) {
        return None;
    }
    Some(match ran {
        false => Answer::NotRun,
        true if receipt.was_approved_if_it_ran() => Answer::Approved,
        true => Answer::RanAnyway,
    })
}
