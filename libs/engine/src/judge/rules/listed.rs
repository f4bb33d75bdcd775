//! Narrow matching: the same words in the same order, with only harmless options between them.

use crate::judge::limits;
use crate::judge::rules::Pattern;
use crate::programs::CommandLine;
use crate::values::Argument;
use std::collections::HashMap;

/// Patterns as a tree of their words, stored flat so that a long pattern needs no deep recursion.
#[derive(Debug)]
pub(crate) struct Prefixes(Vec<Node>);

#[derive(Debug, Default)]
struct Node {
    rule: Option<String>,
    next: HashMap<String, usize>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Listed<'a> {
    pub rule: &'a str,
    /// How many of the command's words the rule reaches over.
    pub reach: usize,
    /// Only a personal file has the rule.
    pub is_personal: bool,
}

impl Listed<'_> {
    /// The same rule, for the command that starts at this word.
    pub(crate) fn after(self, start: usize) -> Self {
        let reach = self.reach.saturating_sub(start);
        Self { reach, ..self }
    }
}

impl Prefixes {
    pub(crate) fn new<'a>(rules: impl Iterator<Item = &'a str>) -> Self {
        let mut nodes = vec![Node::default()];
        for (rule, words) in rules.filter_map(|rule| Some((rule, Pattern::words(rule)?))) {
            let mut at = 0;
            for word in words {
                let fresh = nodes.len();
                at = nodes
                    .get_mut(at)
                    .map_or(fresh, |node| *node.next.entry(word).or_insert(fresh));
                nodes.resize_with(fresh.max(at + 1), Node::default);
            }
            if let Some(node) = nodes.get_mut(at) {
                node.rule.get_or_insert_with(|| rule.to_owned());
            }
        }
        Self(nodes)
    }

    /// The rule that reaches furthest into the command.
    pub(crate) fn find(
        &self,
        words: &[Argument],
        line: Option<&CommandLine>,
    ) -> Option<Listed<'_>> {
        self.matches(words, line)
            .into_iter()
            .max_by_key(|listed| listed.reach)
    }

    pub(crate) fn matches(
        &self,
        words: &[Argument],
        line: Option<&CommandLine>,
    ) -> Vec<Listed<'_>> {
        let (mut found, mut pending) = (Vec::new(), vec![(0, 0)]);
        // Ways through grow with the options that both sides have, so only so many are tried.
        for _ in 0..limits::EXPANSION {
            let Some((node, at)) = pending.pop() else {
                break;
            };
            let (Some(Node { next, .. }), Some(word)) = (self.0.get(node), words.get(at)) else {
                continue;
            };
            if next.is_empty() {
                continue;
            }
            if let Some(length) = line.and_then(|line| line.harmless_option_at(at)) {
                pending.push((node, at + length));
            }
            let spelt = word.exact().map(|word| (word, at + 1));
            let implied = line
                .filter(|line| line.omits_run_at(at))
                .map(|_| ("run", at));
            for (word, reach) in spelt.into_iter().chain(implied) {
                let Some(&child) = next.get(word) else {
                    continue;
                };
                let rule = self.0.get(child).and_then(|child| child.rule.as_deref());
                found.extend(rule.map(|rule| Listed {
                    rule,
                    reach,
                    is_personal: false,
                }));
                pending.push((child, reach));
            }
        }
        found
    }
}
