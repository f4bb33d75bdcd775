//! Sums up a listing: what was denied, what prompts most, and which protected files were touched.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;

use scout_policy::Mode;
use scout_proto::Decision;
use serde::Serialize;

use crate::bounded::{Recent, Tally};
use crate::{Kind, Listed, Listing, Receipt, redact};

/// The figures of a listing.
#[derive(Debug, Default, Serialize)]
pub struct Stats {
    /// The counts of all the receipts.
    #[serde(flatten)]
    pub total: Counts,
    /// Lines and files that held no receipt.
    pub unreadable: usize,
    /// The most frequent causes of denials.
    pub denied: Vec<RuleTally>,
    /// The most frequent causes of prompts.
    pub prompts: Vec<RuleTally>,
    /// The protected files that were written most.
    pub protected_files: Vec<ProtectedFile>,
    /// The same counts for each repository, user, agent or rule, where they were asked for. Most
    /// calls first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<Vec<Group>>,
}

/// How many receipts there are of each sort.
#[derive(Debug, Default, Serialize)]
pub struct Counts {
    /// The sum of `allow`, `ask`, `deny` and `deferred`.
    pub calls: usize,
    /// Calls that were allowed.
    pub allow: usize,
    /// Calls that asked.
    pub ask: usize,
    /// Calls that were denied.
    pub deny: usize,
    /// Calls that were left to the agent's own rules.
    pub deferred: usize,
    /// Calls that asked, and then ran.
    pub asked_and_ran: usize,
    /// Calls whose decision was only recorded.
    pub observed: usize,
    /// Calls that were left to the agent, deferred or observed, and that have no end on record.
    pub left_and_not_run: usize,
    /// Calls that wrote a protected file or set out to, and turns that changed one unasked.
    pub protected_writes: usize,
    /// Sessions that started.
    pub sessions: usize,
    /// Turns whose check found something.
    pub end_of_turn_findings: usize,
    /// Changes of settings that were kept out of a session.
    pub refused_config_changes: usize,
}

/// What receipts can be grouped by.
#[derive(Debug, Clone, Copy, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Grouping {
    /// The project, by its remote or else its path.
    Repo,
    /// The person, by their git address or else their account.
    User,
    /// The coding agent.
    Agent,
    /// The agent's session.
    Session,
    /// The rule that decided.
    Rule,
}

/// The counts of one repository, user, agent or rule.
#[derive(Debug, Serialize)]
pub struct Group {
    /// Its name.
    pub key: String,
    /// Its counts.
    #[serde(flatten)]
    pub counts: Counts,
}

/// The calls that were stopped for one reason.
#[derive(Debug, Serialize)]
pub struct RuleTally {
    /// How many there were.
    pub count: usize,
    /// How many then ran.
    pub ran: usize,
    /// The rule that stopped them.
    pub rule_id: String,
    /// Its reason.
    pub message: String,
    /// The latest of them.
    pub example: String,
}

/// A protected file that agents wrote or set out to write.
#[derive(Debug, Serialize)]
pub struct ProtectedFile {
    /// How often.
    pub count: usize,
    /// The calls that then ran, and the turns after which it had changed.
    pub written: usize,
    /// The project that has the file.
    pub repo: String,
    /// The file, from the root of the checkout.
    pub path: String,
}

impl Stats {
    /// Keeps the `top` most frequent causes of each decision, and as many protected files.
    pub fn of(mut listing: Listing, top: usize, grouping: Option<Grouping>) -> io::Result<Self> {
        let mut total = Counts::default();
        let mut groups = BTreeMap::<String, Counts>::new();
        let mut sessions = Recent::default();
        let (mut denied, mut prompts) = (Causes::default(), Causes::default());
        let mut protected = ProtectedFiles::default();
        for listed in listing.by_ref() {
            let listed = listed?;
            let receipt = &listed.receipt;
            // A call counts once, by its decision; a session once, though it starts again when it
            // is resumed.
            let is_resumed = receipt.kind == Kind::SessionStart
                && receipt.session_id.is_some()
                && sessions
                    .insert((&receipt.session_id, &receipt.host, &receipt.repo), ())
                    .is_some();
            if receipt.realized.is_some() || receipt.agent_name().is_none() || is_resumed {
                continue;
            }
            total.add(&listed);
            if let Some(key) = grouping.and_then(|grouping| grouping.key_of(receipt)) {
                groups.entry(key).or_default().add(&listed);
            }
            protected.add(&listed);
            match receipt
                .ruling()
                .filter(|_| receipt.is_gate() && !receipt.deferred)
            {
                Some(Decision::Ask) => prompts.add(listed),
                Some(Decision::Deny) => denied.add(listed),
                Some(Decision::Allow) | None => {}
            }
        }
        let mut groups: Vec<_> = groups
            .into_iter()
            .map(|(key, counts)| Group {
                key: redact(&key).into_owned(),
                counts,
            })
            .collect();
        groups.sort_by_key(|group| Reverse(group.counts.calls));
        Ok(Self {
            total,
            unreadable: listing.unreadable(),
            denied: denied.top(top),
            prompts: prompts.top(top),
            protected_files: protected.top(top),
            groups: grouping.map(|_| groups),
        })
    }
}

impl Counts {
    fn add(&mut self, Listed { receipt, ran, .. }: &Listed) {
        self.protected_writes += usize::from(!receipt.protected_files().is_empty());
        match receipt.kind {
            Kind::SessionStart => self.sessions += 1,
            Kind::EndOfTurn => self.end_of_turn_findings += 1,
            Kind::ConfigChange => self.refused_config_changes += 1,
            Kind::AgentAction => self.add_call(receipt, *ran),
            Kind::StaticPolicyAssessment | Kind::UserCommand => {}
        }
    }

    fn add_call(&mut self, receipt: &Receipt, ran: Option<bool>) {
        let Some(ruling) = receipt.ruling() else {
            return;
        };
        self.calls += 1;
        self.observed += usize::from(receipt.mode == Mode::Observe);
        self.left_and_not_run += usize::from(!receipt.is_enforced() && ran == Some(false));
        match ruling {
            _ if receipt.deferred => self.deferred += 1,
            Decision::Allow => self.allow += 1,
            Decision::Ask => {
                self.ask += 1;
                self.asked_and_ran += usize::from(ran == Some(true));
            }
            Decision::Deny => self.deny += 1,
        }
    }
}

impl Grouping {
    /// None for a receipt that belongs in no group, as a session's start has no rule.
    fn key_of(self, receipt: &Receipt) -> Option<String> {
        match self {
            Self::Repo => Some(receipt.project()),
            Self::User => Some(receipt.person()),
            Self::Agent => receipt.agent_name().map(str::to_owned),
            Self::Session => receipt.session_id.clone(),
            Self::Rule => receipt.rule().map(str::to_owned),
        }
    }
}

/// By rule and message: how many ran, and the latest example.
#[derive(Default)]
struct Causes(Tally<(String, String), (usize, String)>);

impl Causes {
    fn add(&mut self, Listed { receipt, ran, .. }: Listed) {
        let receipt = receipt.scrubbed();
        let reason = receipt.reasons.into_iter().next().unwrap_or_default();
        let key = (reason.rule_id, reason.message);
        let (times_run, _) = self.0.add(key, 1, || (0, receipt.task_summary));
        *times_run += usize::from(ran == Some(true));
    }

    fn top(self, top: usize) -> Vec<RuleTally> {
        let cause = |((rule_id, message), count, (ran, example))| RuleTally {
            count,
            ran,
            rule_id,
            message,
            example,
        };
        self.0.ranked().take(top).map(cause).collect()
    }
}

/// By repository and path: how often it was written.
#[derive(Default)]
struct ProtectedFiles(Tally<(String, String), usize>);

impl ProtectedFiles {
    fn add(&mut self, Listed { receipt, ran, .. }: &Listed) {
        let was_written = *ran == Some(true) || receipt.kind == Kind::EndOfTurn;
        for path in receipt.protected_files() {
            let key = (
                redact(&receipt.project()).into_owned(),
                redact(path).into_owned(),
            );
            *self.0.add(key, 1, || 0) += usize::from(was_written);
        }
    }

    fn top(self, top: usize) -> Vec<ProtectedFile> {
        let file = |((repo, path), count, written)| ProtectedFile {
            count,
            written,
            repo,
            path,
        };
        self.0.ranked().take(top).map(file).collect()
    }
}
