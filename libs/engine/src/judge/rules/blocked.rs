//! Wide matching: a blocked pattern matches what a command means, however it is spelt.

use crate::judge::paths::normalise;
use crate::judge::rules::Pattern;
use crate::programs::{CanonicalCommand, CommandLine, Term};
use crate::values::Argument;
use std::collections::HashMap;
use std::path::Path;

#[derive(Debug, Default)]
pub(crate) struct Blocked {
    rules: Vec<Rule>,
    by_program: HashMap<String, Index>,
    /// By the file's name: the path as the rule has it, and the rule.
    writes: HashMap<String, Vec<(String, String)>>,
    /// Rules such as `> /dev/sd*`.
    write_prefixes: Vec<(String, String)>,
    pub fork_bomb: Option<String>,
}

#[derive(Debug)]
struct Rule {
    text: String,
    stages: Vec<CanonicalCommand>,
}

/// One program's rules, under a word that a command must have to match them.
#[derive(Debug, Default)]
struct Index {
    by_word: HashMap<String, Vec<PipeProgress>>,
    others: Vec<PipeProgress>,
}

/// A stage of a rule. A rule with one stage is a plain command.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PipeProgress {
    rule: usize,
    stage: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Match<'a> {
    Sure(&'a str),
    /// It depends on a value that is not known.
    Possible,
    /// The command matches a stage of a pipeline's rule, whose next stage may follow downstream.
    Upstream(PipeProgress),
}

impl Blocked {
    pub(crate) fn new(texts: &[String]) -> Self {
        let mut blocked = Self::default();
        for text in texts {
            match Pattern::parse(text) {
                Some(Pattern::Stages(stages)) => blocked.add(text, &stages),
                Some(Pattern::Write(path)) => match path.strip_suffix('*') {
                    Some(prefix) => blocked
                        .write_prefixes
                        .push((prefix.to_owned(), text.clone())),
                    None => {
                        let name = path.rsplit('/').next().unwrap_or_default().to_owned();
                        blocked
                            .writes
                            .entry(name)
                            .or_default()
                            .push((path, text.clone()));
                    }
                },
                Some(Pattern::ForkBomb) => blocked.fork_bomb = Some(text.clone()),
                None => {}
            }
        }
        blocked
    }

    fn add(&mut self, text: &str, stages: &[Vec<String>]) {
        let meaning = |words: &Vec<String>| {
            let written = CanonicalCommand::of(&CommandLine::of(&Argument::all(words)), None);
            written.synonym().unwrap_or(written)
        };
        let stages: Vec<_> = stages.iter().map(meaning).collect();
        for (stage, meaning) in stages.iter().enumerate() {
            let index = self.by_program.entry(meaning.program.clone()).or_default();
            let word = meaning
                .operands
                .last()
                .map(|term| &term.text)
                .filter(|word| !word.ends_with('='));
            let word = word.or(meaning
                .flags
                .iter()
                .find(|flag| flag.starts_with("--") && !flag.contains('=')));
            let bucket = word.map_or(&mut index.others, |word| {
                index.by_word.entry(word.clone()).or_default()
            });
            bucket.push(PipeProgress {
                rule: self.rules.len(),
                stage,
            });
        }
        self.rules.push(Rule {
            text: text.to_owned(),
            stages,
        });
    }

    pub(crate) fn matches(
        &self,
        line: &CommandLine,
        home: Option<&Path>,
        upstream: &[PipeProgress],
    ) -> Vec<Match<'_>> {
        if !CanonicalCommand::programs(line).any(|program| self.by_program.contains_key(program)) {
            return Vec::new();
        }
        let written = CanonicalCommand::of(line, home);
        let mut found = self.matches_canonical(&written, upstream);
        if let Some(synonym) = written.synonym() {
            found.extend(self.matches_canonical(&synonym, upstream));
        }
        found
    }

    fn matches_canonical(
        &self,
        command: &CanonicalCommand,
        upstream: &[PipeProgress],
    ) -> Vec<Match<'_>> {
        let Some(index) = self.by_program.get(&command.program) else {
            return Vec::new();
        };
        let mut candidates: Vec<_> = index.others.iter().collect();
        if command.operands.iter().all(|term| term.is_exact) && !command.may_abbreviate {
            let words = command
                .operands
                .iter()
                .map(|term| &term.text)
                .chain(&command.flags);
            candidates.extend(words.filter_map(|word| index.by_word.get(word)).flatten());
        } else {
            candidates.extend(index.by_word.values().flatten());
        }
        candidates.sort();
        candidates.dedup();
        let reached = |at: &&PipeProgress| at.stage == 0 || upstream.contains(at);
        candidates
            .into_iter()
            .filter(reached)
            .filter_map(|at| self.try_stage(*at, command))
            .collect()
    }

    fn try_stage(&self, at: PipeProgress, command: &CanonicalCommand) -> Option<Match<'_>> {
        let rule = self.rules.get(at.rule)?;
        let wanted = rule.stages.get(at.stage)?;
        if !wanted.flags.iter().all(|flag| command.has_flag(flag)) {
            return None;
        }
        let same = |wanted: &Term, term: &Term| {
            let is_setting = wanted.text.ends_with('=') && term.text.starts_with(&wanted.text);
            wanted.only_in_index == term.only_in_index && (term.text == wanted.text || is_setting)
        };
        if !has_operands(wanted, command, same) {
            return has_operands(wanted, command, |wanted, term| {
                !term.is_exact || same(wanted, term)
            })
            .then_some(Match::Possible);
        }
        let next = PipeProgress {
            stage: at.stage + 1,
            ..at
        };
        Some(if next.stage == rule.stages.len() {
            Match::Sure(&rule.text)
        } else {
            Match::Upstream(next)
        })
    }

    pub(crate) fn write_to(&self, path: &Path, root: &Path, home: Option<&Path>) -> Option<&str> {
        let absolute = |spelt: &str| match (spelt.strip_prefix("~/"), home) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => root.join(spelt),
        };
        let named = self
            .writes
            .get(path.file_name()?.to_str()?)
            .into_iter()
            .flatten();
        let starts = |prefix: &str| {
            path.to_string_lossy()
                .starts_with(&*absolute(prefix).to_string_lossy())
        };
        let mut rules = named
            .filter(|(spelt, _)| normalise(&absolute(spelt)) == path)
            .chain(
                self.write_prefixes
                    .iter()
                    .filter(|(prefix, _)| starts(prefix)),
            );
        rules.next().map(|(_, rule)| rule.as_str())
    }
}

/// The wanted operands must come in order. Only those that cannot be a subcommand may lie between them.
fn has_operands(
    wanted: &CanonicalCommand,
    command: &CanonicalCommand,
    same: impl Fn(&Term, &Term) -> bool,
) -> bool {
    let mut terms = command.operands.iter();
    wanted.operands.iter().all(|wanted| {
        let anywhere = wanted.text.ends_with('=');
        let decides = |term: &&Term| same(wanted, term) || !(anywhere || term.may_be_passed_over);
        terms.find(decides).is_some_and(|term| same(wanted, term))
    })
}
