//! Sums up the decisions in a listing: what was denied, and what prompts most.

use std::io;

use scout_policy::Mode;
use scout_proto::Decision;
use serde::Serialize;

use crate::bounded::Tally;
use crate::{Kind, Listed, Listing, Receipt};

#[derive(Debug, Default, Serialize)]
pub struct Stats {
    /// The sum of `allow`, `ask`, `deny` and `deferred`.
    pub calls: usize,
    pub allow: usize,
    pub ask: usize,
    pub deny: usize,
    pub deferred: usize,
    pub asked_and_ran: usize,
    /// Calls whose decision was only recorded.
    pub observed: usize,
    pub end_of_turn_findings: usize,
    pub refused_config_changes: usize,
    pub unreadable: usize,
    pub denied: Vec<Cause>,
    pub prompts: Vec<Cause>,
}

/// The calls that were stopped for one reason.
#[derive(Debug, Serialize)]
pub struct Cause {
    pub count: usize,
    pub ran: usize,
    pub rule_id: String,
    pub message: String,
    /// The latest of them.
    pub example: String,
}

#[derive(Default)]
struct Causes(Tally<(String, String), (usize, String)>);

impl Stats {
    /// Keeps the `top` most frequent causes of each decision.
    pub fn of(mut listing: Listing, top: usize) -> io::Result<Self> {
        let (mut stats, mut denied, mut prompts) =
            (Self::default(), Causes::default(), Causes::default());
        for listed in listing.by_ref() {
            let Listed { receipt, ran, .. } = listed?;
            let ran = usize::from(ran == Some(true));
            stats.end_of_turn_findings += usize::from(receipt.kind == Kind::EndOfTurn);
            stats.refused_config_changes += usize::from(receipt.kind == Kind::ConfigChange);
            stats.observed += usize::from(receipt.is_gate() && receipt.mode == Mode::Observe);
            match receipt.ruling().filter(|_| receipt.is_gate()) {
                None => {}
                Some(_) if receipt.deferred => stats.deferred += 1,
                Some(Decision::Allow) => stats.allow += 1,
                Some(Decision::Ask) => {
                    stats.ask += 1;
                    stats.asked_and_ran += ran;
                    prompts.add(receipt, ran);
                }
                Some(Decision::Deny) => {
                    stats.deny += 1;
                    denied.add(receipt, ran);
                }
            }
        }
        Ok(Self {
            calls: stats.allow + stats.ask + stats.deny + stats.deferred,
            unreadable: listing.unreadable(),
            denied: denied.top(top),
            prompts: prompts.top(top),
            ..stats
        })
    }

    pub fn count(&self, decision: Decision) -> usize {
        match decision {
            Decision::Allow => self.allow,
            Decision::Ask => self.ask,
            Decision::Deny => self.deny,
        }
    }
}

impl Causes {
    fn add(&mut self, receipt: Receipt, ran: usize) {
        let receipt = receipt.scrubbed();
        let reason = receipt.reasons.into_iter().next().unwrap_or_default();
        self.0
            .add((reason.rule_id, reason.message), 1, || {
                (0, receipt.task_summary)
            })
            .0 += ran;
    }

    fn top(self, top: usize) -> Vec<Cause> {
        let causes = self.0.ranked().take(top);
        causes
            .map(|((rule_id, message), count, (ran, example))| Cause {
                count,
                ran,
                rule_id,
                message,
                example,
            })
            .collect()
    }
}
