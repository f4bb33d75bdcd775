//! Chooses the rules that save the most prompts, and tries each on the calls that it is meant for.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use scout_decide::{Rules, Ruling};
use scout_policy::layers::edit;
use scout_policy::{Effective, LoadedPolicy};
use scout_receipts::bounded::Tally;
use serde::Serialize;

use super::candidates::{COMMANDS, Candidate, Prompt};
use super::cover::Cover;
use super::past_call::PastCall;

const MAX_SUGGESTIONS: usize = 20;
/// More are tried than are suggested, since some prove useless.
const MAX_TRIED: usize = 3 * MAX_SUGGESTIONS;
/// A longer call is not kept to be tried again.
const MAX_SAMPLE_BYTES: usize = 8 << 10;

/// A rule that would have saved prompts.
#[derive(Debug, Clone, Serialize)]
pub struct Suggestion {
    /// The list in the policy, and the item to add to it.
    pub key: &'static str,
    /// The item to add.
    pub value: String,
    /// The prompts that come back if this rule alone is left out.
    pub saves: usize,
    /// One of the calls that it lets through.
    pub example: String,
}

/// One call stands for all that need the same rules.
struct Sample {
    past: PastCall,
    covers: BTreeMap<Candidate, Cover>,
}

#[derive(Default)]
pub(super) struct Suggester {
    /// Keyed by the rules needed, and by the commands that a wrapper would pass through.
    samples: Tally<(BTreeSet<Candidate>, Vec<String>), Sample>,
    risky: Tally<String, ()>,
}

struct Group {
    needs: BTreeSet<Candidate>,
    count: usize,
    past: PastCall,
}

impl Suggester {
    pub(super) fn add(&mut self, prompt: Prompt, past: PastCall, times: usize) {
        if !prompt.needs.is_empty() && past.subject().len() <= MAX_SAMPLE_BYTES {
            let needs = prompt
                .needs
                .iter()
                .map(|(candidate, _)| candidate.clone())
                .collect();
            // What a wrapper passes through is judged only once the wrapper is listed, so each such
            // call is its own case.
            let wrapped = if prompt.risky.is_empty() {
                Vec::new()
            } else {
                vec![past.subject().to_owned()]
            };
            let sample = self.samples.add((needs, wrapped), times, || Sample {
                past,
                covers: BTreeMap::new(),
            });
            widen(
                &mut sample.covers,
                prompt
                    .needs
                    .into_iter()
                    .filter_map(|(candidate, cover)| Some((candidate, cover?))),
            );
        }
        for command in prompt.risky {
            self.risky.add(command, times, || ());
        }
    }

    /// The suggestions, and the number of prompts that they save together.
    pub(super) fn suggest(self, policy: &Effective) -> (Vec<Suggestion>, usize) {
        let risky: Vec<_> = self
            .risky
            .ranked()
            .map(|(command, ..)| command + " ")
            .collect();
        let covers_risky = |it: &Candidate| {
            let prefix = format!("{} ", it.name);
            it.key == COMMANDS && risky.iter().any(|command| command.starts_with(&prefix))
        };
        let (mut groups, mut covers, mut demand) = (Vec::new(), BTreeMap::new(), Tally::default());
        for ((needs, _), count, sample) in self
            .samples
            .ranked()
            .filter(|((needs, _), ..)| !needs.iter().any(covers_risky))
        {
            needs
                .iter()
                .for_each(|candidate| *demand.add(candidate.clone(), count, || ()) = ());
            widen(&mut covers, sample.covers);
            groups.push(Group {
                needs,
                count,
                past: sample.past,
            });
        }
        let trial = Trial { policy, covers };
        let mut chosen: Vec<_> = demand
            .ranked()
            .map(|(candidate, ..)| candidate)
            // Each glob is now as wide as it will get.
            .filter(|candidate| candidate.is_safe_as(&trial.value(candidate)))
            .take(MAX_TRIED)
            .collect();
        let mut saved = trial.split(&chosen, groups.iter().collect()).0;

        // From the least wanted up, so that a rule which a better one makes needless is dropped.
        for candidate in chosen.clone().iter().rev() {
            let relying = trial.relying_on(candidate, &chosen, &saved);
            if relying.is_empty() {
                chosen.retain(|other| other != candidate);
            }
        }
        chosen.truncate(MAX_SUGGESTIONS);
        saved = trial.split(&chosen, saved).0;

        let suggestion = |candidate: &Candidate| {
            let relying = trial.relying_on(candidate, &chosen, &saved);
            let (value, example) = (
                trial.value(candidate),
                relying.first()?.past.example(&candidate.name),
            );
            Some(Suggestion {
                key: candidate.key,
                value,
                saves: total(&relying),
                example,
            })
        };
        let mut suggestions: Vec<_> = chosen.iter().filter_map(suggestion).collect();
        suggestions.sort_by_key(|suggestion| Reverse(suggestion.saves));
        (suggestions, total(&saved))
    }
}

fn widen(
    covers: &mut BTreeMap<Candidate, Cover>,
    more: impl IntoIterator<Item = (Candidate, Cover)>,
) {
    for (candidate, cover) in more {
        covers
            .entry(candidate)
            .and_modify(|known| known.widen(&cover))
            .or_insert(cover);
    }
}

fn total(groups: &[&Group]) -> usize {
    groups.iter().map(|group| group.count).sum()
}

struct Trial<'a> {
    policy: &'a Effective,
    covers: BTreeMap<Candidate, Cover>,
}

impl Trial<'_> {
    fn value(&self, candidate: &Candidate) -> String {
        self.covers
            .get(candidate)
            .map_or_else(|| candidate.name.clone(), Cover::glob)
    }

    /// The groups that are allowed once these rules are added, and the rest.
    fn split<'g>(
        &self,
        rules: &[Candidate],
        groups: Vec<&'g Group>,
    ) -> (Vec<&'g Group>, Vec<&'g Group>) {
        let text = edit::with_items(
            self.policy.repository().source(),
            rules.iter().map(|rule| (rule.key, self.value(rule))),
        );
        let rules = LoadedPolicy::parse(text.as_bytes())
            .ok()
            .and_then(|policy| Effective::new(policy, self.policy.layers().clone()).ok())
            .and_then(|effective| Rules::new(&effective).ok());
        let is_allowed = |group: &&Group| {
            rules
                .as_ref()
                .and_then(|rules| group.past.decide(rules))
                .is_some_and(|(ruling, _)| ruling == Ruling::Allow)
        };
        groups.into_iter().partition(is_allowed)
    }

    /// The saved groups that would ask again without this one of the rules.
    fn relying_on<'g>(
        &self,
        rule: &Candidate,
        rules: &[Candidate],
        saved: &[&'g Group],
    ) -> Vec<&'g Group> {
        let others: Vec<_> = rules
            .iter()
            .filter(|other| *other != rule)
            .cloned()
            .collect();
        // A rule can also serve a call that asked for another, as `rtk` serves `rtk ls`.
        let may_rely = |group: &&Group| {
            group.needs.contains(rule)
                || group.past.subject().contains(&rule.name)
                || group
                    .needs
                    .iter()
                    .any(|need| need.name.starts_with(&rule.name))
        };
        self.split(&others, saved.iter().copied().filter(may_rely).collect())
            .1
    }
}
