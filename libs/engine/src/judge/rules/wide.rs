//! Wide matching: a pattern that blocks or always asks matches what a command means, however it is
//! spelt.

use crate::judge::Ruling;
use crate::judge::paths::normalise;
use crate::judge::rules::Pattern;
use crate::programs::{CanonicalCommand, CommandLine, Term};
use crate::values::Argument;
use crate::{Cause, Effect};
use scout_policy::{Key, Policy};
use scout_redact::{composed, decomposed};
use scout_sys::PathExt;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;

/// One item of `blocked_shell_commands` or `ask_shell_commands`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct WideRule {
    pub text: String,
    /// It denies, where the other kind asks.
    pub blocks: bool,
    /// It is a block of `rm` that names no path, and so spares what is disposable.
    pub spares_disposables: bool,
}

impl WideRule {
    /// The rule's ruling on an effect that it matches.
    pub(crate) fn ruling(&self, effect: Effect) -> Ruling {
        if self.blocks {
            Ruling::new(effect, Cause::BlockedCommand).by(Key::BlockedShellCommands, &self.text)
        } else {
            Ruling::new(effect, Cause::AlwaysAskCommand).by(Key::AskShellCommands, &self.text)
        }
    }
}

/// Whether a blocked pattern makes an exception for `disposable_globs`: it is `rm` with flags
/// alone.
pub fn spares_disposables(pattern: &str) -> bool {
    Pattern::words(pattern).is_some_and(|words| {
        let words = Argument::all(&words);
        let line = CommandLine::of(&words);
        line.name == "rm" && line.operands.is_empty()
    })
}

/// The patterns that block or always ask, indexed by program.
#[derive(Debug, Default)]
pub(crate) struct WidePatterns {
    rules: Vec<Rule>,
    by_program: HashMap<String, Index>,
    /// By the file's name: the path as the rule has it, and the rule.
    writes: HashMap<String, Vec<(String, WideRule)>>,
    /// Rules such as `> /dev/sd*`.
    write_prefixes: Vec<(String, WideRule)>,
    pub fork_bomb: Option<WideRule>,
}

#[derive(Debug)]
struct Rule {
    source: WideRule,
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
    Sure(&'a WideRule),
    /// It depends on a value that is not known.
    Possible,
    /// The command matches a stage of a pipeline's rule, whose next stage may follow downstream.
    Upstream(PipeProgress),
}

impl WidePatterns {
    pub(crate) fn new(policy: &Policy) -> Self {
        let mut patterns = Self::default();
        let has_disposables = !policy.disposable_globs.is_empty();
        for (texts, blocks) in [
            (&policy.blocked_shell_commands, true),
            (&policy.ask_shell_commands, false),
        ] {
            for text in texts {
                let spares_disposables = blocks && has_disposables && spares_disposables(text);
                let rule = WideRule {
                    text: text.clone(),
                    blocks,
                    spares_disposables,
                };
                // An accent looks the same however it is encoded.
                for spelling in BTreeSet::from([text.clone(), composed(text), decomposed(text)]) {
                    patterns.add(&spelling, rule.clone());
                }
            }
        }
        patterns
    }

    fn add(&mut self, spelling: &str, rule: WideRule) {
        match Pattern::parse(spelling) {
            Some(Pattern::Stages(stages)) => self.add_stages(rule, &stages),
            Some(Pattern::Write(path)) => match path.strip_suffix('*') {
                Some(prefix) => self.write_prefixes.push((prefix.to_owned(), rule)),
                None => {
                    let name = path.rsplit('/').next().unwrap_or_default().to_owned();
                    self.writes.entry(name).or_default().push((path, rule));
                }
            },
            Some(Pattern::ForkBomb) => _ = self.fork_bomb.get_or_insert(rule),
            None => {}
        }
    }

    fn add_stages(&mut self, source: WideRule, stages: &[Vec<String>]) {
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
        self.rules.push(Rule { source, stages });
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
            Match::Sure(&rule.source)
        } else {
            Match::Upstream(next)
        })
    }

    pub(crate) fn write_to(
        &self,
        path: &Path,
        root: &Path,
        home: Option<&Path>,
    ) -> Option<&WideRule> {
        let absolute = |spelt: &str| match (spelt.strip_prefix("~/"), home) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => root.join(spelt),
        };
        let named = self
            .writes
            .get(path.file_name()?.to_str()?)
            .into_iter()
            .flatten();
        let starts = |prefix: &str| path.slashed().starts_with(&*absolute(prefix).slashed());
        let rules = named
            .filter(|(spelt, _)| normalise(&absolute(spelt)) == path)
            .chain(
                self.write_prefixes
                    .iter()
                    .filter(|(prefix, _)| starts(prefix)),
            );
        rules.map(|(_, rule)| rule).min_by_key(|rule| !rule.blocks)
    }
}

/// The wanted operands must come in order. Only those that cannot be a subcommand may lie between
/// them.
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
