//! Matches a command against a pattern of its program's file, such as `get secret -o|--output`.
//!
//! A word after a flag that no row names may be that flag's value. So a command *may* match by one
//! reading of its words, and *surely* matches only by words that have no other.

use super::Use;
use crate::programs::catalog::{Command, FlagTest, UsePattern};
use crate::programs::{CommandLine, Flag};

/// How many words are compared, besides the last. Subcommands come first, and a match can take a
/// power of this number in steps.
const MOST_WORDS: usize = 16;

/// The subcommands and operands of a command.
pub(crate) struct Words<'l> {
    pub line: &'l CommandLine<'l>,
    words: Vec<Word<'l>>,
}

struct Word<'l> {
    /// By its usual name, if it is a subcommand.
    text: &'l str,
    /// Its place in the command line.
    at: usize,
    may_be_value: bool,
    is_exact: bool,
}

impl<'l> Words<'l> {
    pub(crate) fn of(line: &'l CommandLine<'l>) -> Self {
        let word = |text, at: usize| Word {
            text,
            at,
            may_be_value: line.follows_unknown_flag(at),
            is_exact: line.words.get(at).is_some_and(|it| it.exact().is_some()),
        };
        let mut path = line.command().path.to_owned();
        // A plugin's first subcommand is in the program's name.
        let places = line.subcommand_places.iter().rev().chain(&[0]);
        let subcommands = line.command().path.rsplit(' ').zip(places);
        let mut words: Vec<_> = subcommands.map(|(name, at)| word(name, *at)).collect();
        words.retain(|word| !word.text.is_empty());
        words.reverse();
        let last = line.operands.iter().skip(MOST_WORDS).next_back();
        for operand in line.operands.iter().take(MOST_WORDS).chain(last) {
            let (file, above) = (line.file, path.trim_start());
            let name = Command { file, path: above }.usual_subcommand(&operand.argument.text);
            words.push(word(name, operand.at));
            path.extend([" ", name]);
        }
        Self { line, words }
    }

    /// The texts of the words.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &'l str> {
        self.words.iter().map(|word| word.text)
    }

    /// The operands that stand at these places, by their usual names.
    pub(crate) fn operands_at(&self, places: &[usize]) -> impl Iterator<Item = &'l str> {
        let first = self.line.operands.first().map_or(usize::MAX, |it| it.at);
        let operands = self.words.iter().filter(move |word| word.at >= first);
        operands.filter_map(|word| places.contains(&word.at).then_some(word.text))
    }

    /// Where the words stand that could be subcommands: those before the first that looks like none.
    pub(super) fn places_of_subcommands(&self) -> Vec<usize> {
        let is_name = |next: char| next.is_ascii_alphanumeric() || "-_:".contains(next);
        let words = self.words.iter().filter(|word| !word.may_be_value);
        let mut places: Vec<_> = words
            .take_while(|word| word.text.chars().all(is_name))
            .map(|word| word.at)
            .collect();
        // The word that decides could be any, so the program's name alone never spells it.
        places.extend(self.words.first().map(|first| first.at));
        places
    }

    /// Whether the command matches however it is read, and by the words at which places.
    pub(crate) fn surely_match(&self, pattern: &UsePattern) -> Option<Vec<usize>> {
        self.matches(pattern, true)
    }

    /// Whether the command matches by some reading, and by the words at which places.
    pub(crate) fn may_match(&self, pattern: &UsePattern) -> Option<Vec<usize>> {
        self.matches(pattern, false)
    }

    /// Whether a longer command that starts with these words could match.
    pub(super) fn could_grow_into(&self, pattern: &UsePattern) -> bool {
        let fixed = pattern.words.iter().take_while(|wanted| **wanted != "**");
        let mut ruled_out = pattern.flags.iter().filter(|test| !test.is_given);
        fixed
            .zip(&self.words)
            .all(|(wanted, word)| fits(wanted, word.text))
            && !ruled_out.any(|test| self.flag_places(test, true).is_some())
    }

    fn matches(&self, pattern: &UsePattern, surely: bool) -> Option<Vec<usize>> {
        let mut places = self.word_places(pattern.words, &self.words, surely)?;
        for test in pattern.flags {
            // To be sure that a flag is absent, even a doubtful one counts.
            match (
                self.flag_places(test, surely == test.is_given),
                test.is_given,
            ) {
                (Some(found), true) => places.extend(found),
                (None, false) => {}
                _ => return None,
            }
        }
        // No pattern spells that a program is bare, since each covers further words too.
        if places.is_empty() && pattern.words == ["$"] {
            places.push(Use::UNSPELLABLE);
        }
        Some(places)
    }

    fn word_places(&self, wanted: &[&str], words: &[Word], surely: bool) -> Option<Vec<usize>> {
        match wanted {
            [] => Some(Vec::new()),
            ["$", ..] => words.iter().all(|word| word.may_be_value).then(Vec::new),
            ["**"] => Some(words.iter().map(|word| word.at).collect()),
            ["**", rest @ ..] => (0..=words.len())
                .find_map(|skipped| self.word_places(rest, words.get(skipped..)?, surely)),
            [first, rest @ ..] => {
                let (word, later) = words.split_first()?;
                let is_it = if surely {
                    word.is_exact && !word.may_be_value && fits(first, word.text)
                } else {
                    fits(first, word.text) || self.names_kind(first, word)
                };
                let taken = is_it.then(|| self.word_places(rest, later, surely));
                match taken.flatten() {
                    Some(places) => Some([vec![word.at], places].concat()),
                    None if word.may_be_value && !surely => self.word_places(wanted, later, surely),
                    None => None,
                }
            }
        }
    }

    fn names_kind(&self, wanted: &str, word: &Word) -> bool {
        let file = self.line.file;
        let kinds = word.text.split('/').next().unwrap_or_default();
        !file.kinds.is_empty() && file.kinds_and_name(kinds).iter().any(|it| fits(wanted, it))
    }

    /// Where the flag stands, with its value if the test is about that.
    fn flag_places(&self, test: &FlagTest, surely: bool) -> Option<Vec<usize>> {
        let line = self.line;
        let is_named = |flag: &&Flag| {
            let usual = line.command().usual_flags(&flag.name);
            test.names.split('|').any(|name| {
                let may_be_short = !surely && flag.role.is_none();
                name == flag.name
                    || (name.contains('*') && fits(name, &flag.name))
                    || usual.split(' ').any(|usual| usual == name)
                    || (may_be_short && line.file.is_abbreviation(&flag.name, name))
            })
        };
        let places = |flag: &Flag| {
            let Some(wanted) = test.values else {
                // `--dry-run=false` is as good as no flag.
                let is_off = surely && flag.value.is_some() && !flag.takes_value();
                return (!is_off).then(|| vec![flag.at]);
            };
            let (value, at) = match &flag.value {
                Some(value) => (value, flag.at + flag.length - 1),
                None if flag.role.is_none() && !surely => {
                    (line.words.get(flag.at + 1)?, flag.at + 1)
                }
                None => return None,
            };
            let is_it = value.exact().map_or(!surely, |text| fits(wanted, text));
            is_it.then(|| vec![flag.at, at])
        };
        let mut given = line.flags.iter().filter(is_named);
        if !surely {
            return given.find_map(places);
        }
        // A later one overrides an earlier one, and any could be the value of the flag before it.
        let sure = |flag: &Flag| places(flag).filter(|_| !line.follows_unknown_flag(flag.at));
        given.map(sure).collect::<Option<Vec<_>>>()?.pop()
    }
}

/// Whether a word is one of `a|b*`, in any letter case.
pub(super) fn fits(choices: &str, word: &str) -> bool {
    let mut choices = choices.as_bytes().split(|byte| *byte == b'|');
    choices.any(|choice| fits_wildcard(choice, word.as_bytes()))
}

fn fits_wildcard(wanted: &[u8], word: &[u8]) -> bool {
    let Some(star) = wanted.iter().position(|byte| *byte == b'*') else {
        return wanted.eq_ignore_ascii_case(word);
    };
    let (Some((before, [_, after @ ..])), Some((start, rest))) =
        (wanted.split_at_checked(star), word.split_at_checked(star))
    else {
        return false;
    };
    let mut tails = (0..=rest.len()).filter_map(|skipped| rest.get(skipped..));
    before.eq_ignore_ascii_case(start)
        && (after.is_empty() || tails.any(|tail| fits_wildcard(after, tail)))
}
