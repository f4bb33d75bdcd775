//! Sorts a command line into subcommands, flags and operands, as its program would.

use super::row::{Program, Role, Trust};
use super::tables;
use crate::list::has;
use crate::shell::Argument;

/// How many operands are tried as the start of a command.
const POSSIBLE_STARTS: usize = 8;
/// These take no long flag by its start, and read `-o=x` as `-o x`.
const EXACT_PARSERS: &str = "cargo docker gh helm kubectl oc podman ruff uv";
/// These take a long flag with one dash too.
const LOOSE_PARSERS: &str = "npm pnpm";

pub(crate) struct Reading<'a> {
    pub words: &'a [Argument],
    /// The program's base name, in lower case because macOS ignores case.
    pub base: String,
    /// The program and its subcommands, each by its usual name.
    pub name: String,
    /// The row of the last subcommand.
    pub program: &'static Program,
    pub subcommands: usize,
    /// Where each subcommand stands in `words`.
    pub subcommand_places: Vec<usize>,
    pub flags: Vec<Flag>,
    pub operands: Vec<Operand<'a>>,
    /// Where a nested command starts in `words`.
    pub nested: Option<usize>,
    /// A word of unknown value that could be a flag, or could be several words.
    pub unsure: Option<&'a Argument>,
    /// Where a subcommand stands that may be a program.
    other_name: Option<usize>,
    inherited: Vec<&'static Program>,
    roles: &'static [Role],
    /// The place of `roles` among the row's modes.
    mode: usize,
}

pub(crate) struct Flag {
    pub name: String,
    /// `None` when the row does not name it.
    pub role: Option<Role>,
    pub value: Option<Argument>,
    /// Its place in `words`, and how many words it takes up.
    pub at: usize,
    pub length: usize,
    /// Whether the row that was in force accepts flags it does not name.
    pub tolerated: bool,
    /// How many subcommands came before it.
    pub level: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Operand<'a> {
    pub argument: &'a Argument,
    pub at: usize,
    pub after_separator: bool,
}

impl<'a> Reading<'a> {
    pub(crate) fn of(words: &'a [Argument]) -> Self {
        let spelt = words.first().map_or("", |word| word.text.as_str());
        // Package runners take `name@version`.
        let base = spelt
            .rsplit('/')
            .next()
            .and_then(|name| name.split('@').next())
            .unwrap_or_default()
            .to_lowercase();
        let name = tables::usual_name("", &base).to_owned();
        let program = tables::find("", &name);
        let mut reading = Self {
            words,
            base,
            name,
            program,
            subcommands: 0,
            subcommand_places: Vec::new(),
            flags: Vec::new(),
            operands: Vec::new(),
            nested: None,
            unsure: None,
            other_name: None,
            inherited: Vec::new(),
            roles: program.operands,
            mode: usize::MAX,
        };
        reading.read_arguments();
        reading
    }

    fn read_arguments(&mut self) {
        let (mut at, mut after_separator) = (1, false);
        while let Some(argument) = self.words.get(at) {
            if argument.may_split() || (!after_separator && argument.may_hide_flag()) {
                self.unsure = self.unsure.or(Some(argument));
            }
            let text = argument.text.as_str();
            if !after_separator && text == "--" {
                after_separator = true;
                self.enter_mode("--");
            } else if !after_separator && text.len() > 1 && text.starts_with('-') {
                at += self.read_flags(argument, at);
                continue;
            } else if self.name == "cargo"
                && at == 1
                && text.starts_with('+')
                && !text.contains('/')
            {
                self.push_flag("+toolchain".to_owned(), Some(Role::Switch), None, at, 1);
            } else {
                match self.role_at(self.operands.len()) {
                    Role::Command => return self.nested = Some(at),
                    Role::Subcommand => self.descend(argument, at),
                    _ => {
                        self.operands.push(Operand {
                            argument,
                            at,
                            after_separator,
                        });
                        after_separator |=
                            self.program.handler.is_some_and(tables::stops_at_operand);
                    }
                }
            }
            at += 1;
        }
    }

    fn descend(&mut self, subcommand: &'a Argument, at: usize) {
        if subcommand.exact().is_none() {
            self.unsure = self.unsure.or(Some(subcommand));
        }
        if self.program.flags_inherited {
            self.inherited.push(self.program);
        }
        let usual = tables::usual_name(&self.name, &subcommand.text);
        let row = tables::find(&self.name, usual);
        if self.program.runs_other_names && row.names.is_empty() && usual == subcommand.text {
            self.other_name = Some(at);
        }
        self.program = row;
        self.name.extend([" ", usual]);
        (self.roles, self.mode) = (self.program.operands, usize::MAX);
        self.subcommands += 1;
        self.subcommand_places.push(at);
    }

    /// Reads the flags in one word, and returns how many words they took.
    fn read_flags(&mut self, argument: &Argument, at: usize) -> usize {
        let long = self.with_second_dash(&argument.text);
        let text = long.as_deref().unwrap_or(&argument.text);
        let single_dash = self.rows().any(|row| row.long_single_dash);
        // A row may name a whole word with one dash, such as `-pl`, beside its letters.
        if single_dash || text.starts_with("--") || (text.len() > 2 && self.role_of(text).is_some())
        {
            let text = if single_dash && text.starts_with("--") {
                text.get(1..).unwrap_or(text)
            } else {
                text
            };
            let (name, value) = text
                .split_once('=')
                .map_or((text, None), |(name, value)| (name, Some(value)));
            let (name, role) = self.long_flag(name, value.is_some());
            return self.finish_flag(
                name.to_owned(),
                role,
                value.map(|value| argument.with_text(value)),
                at,
            );
        }
        let mut letters = text.get(1..).unwrap_or_default().chars();
        while let Some(letter) = letters.next() {
            let name = format!("-{letter}");
            let role = self
                .role_of(&name)
                .or(letter.is_ascii_digit().then_some(Role::Switch));
            if role.is_some_and(|role| role.takes_value() || role == Role::Attached) {
                let rest = letters.as_str();
                let drops_equals = has(EXACT_PARSERS, self.family()) || self.family() == "pytest";
                let value = match rest.strip_prefix('=') {
                    Some(value) if drops_equals => Some(value),
                    _ => Some(rest).filter(|rest| !rest.is_empty()),
                };
                return self.finish_flag(
                    name,
                    role,
                    value.map(|value| argument.with_text(value)),
                    at,
                );
            }
            self.push_flag(name, role, None, at, 1);
        }
        1
    }

    /// The usual spelling of a long flag that was given with one dash, as in `npm -script-shell=x`.
    fn with_second_dash(&self, word: &str) -> Option<String> {
        let name = word.split('=').next()?;
        if name.len() <= 3 || name.starts_with("--") || !has(LOOSE_PARSERS, self.family()) {
            return None;
        }
        let (_, role) = self.long_flag(&format!("-{name}"), true);
        role.map(|_| format!("-{word}"))
    }

    fn long_flag<'n>(&self, name: &'n str, has_value: bool) -> (&'n str, Option<Role>) {
        if let Some(role) = self.role_of(name) {
            return (name, Some(role));
        }
        let completions = self
            .rows()
            .flat_map(|row| row.completions(name))
            .filter(|_| name.starts_with("--") && !has(EXACT_PARSERS, self.family()));
        match completions.min_by_key(|(role, _)| role.is_harmless()) {
            // It may as well be a switch that the row leaves out, so the next word could be either.
            Some((role, _))
                if role.takes_value() && !has_value && self.program.trust == Trust::Known =>
            {
                (name, Some(Role::Acts))
            }
            Some((role, _)) if role.is_harmless() && self.program.trust == Trust::Listed => {
                (name, None)
            }
            Some((role, full)) => (full, Some(role)),
            None => (name, None),
        }
    }

    fn finish_flag(
        &mut self,
        name: String,
        role: Option<Role>,
        attached: Option<Argument>,
        at: usize,
    ) -> usize {
        // A flag may take a value for one subcommand and not for another, and must not hide a flag that acts.
        let acts = |word: &Argument| {
            let role = word
                .text
                .split('=')
                .next()
                .filter(|name| name.starts_with("--"))
                .and_then(|name| self.long_flag(name, true).1);
            self.program.trust == Trust::Known
                && word.text != "--"
                && role.is_some_and(|role| !role.is_harmless())
        };
        let takes_next = attached.is_none() && role.is_some_and(Role::takes_value);
        let next = self
            .words
            .get(at + 1)
            .filter(|next| takes_next && !acts(next));
        self.unsure = self.unsure.or(next.filter(|next| next.may_split()));
        let length = 1 + usize::from(next.is_some());
        self.push_flag(name, role, attached.or(next.cloned()), at, length);
        length
    }

    fn push_flag(
        &mut self,
        name: String,
        role: Option<Role>,
        value: Option<Argument>,
        at: usize,
        length: usize,
    ) {
        self.enter_mode(&name);
        self.flags.push(Flag {
            name,
            role,
            value,
            at,
            length,
            tolerated: !self.program.strict,
            level: self.subcommands,
        });
    }

    fn enter_mode(&mut self, flag: &str) {
        let undoes = |name| {
            self.program
                .modes
                .get(self.mode)
                .is_some_and(|(flags, _)| flags.contains(name))
        };
        if flag.strip_prefix("--no-").is_some_and(undoes) && self.role_of(flag).is_none() {
            (self.mode, self.roles) = (usize::MAX, self.program.operands);
        }
        let modes = self.program.modes.iter().enumerate().take(self.mode);
        if let Some((mode, (_, roles))) = modes.into_iter().find(|(_, (flags, _))| has(flags, flag))
        {
            (self.mode, self.roles) = (mode, roles);
        }
    }

    fn rows(&self) -> impl Iterator<Item = &'static Program> {
        [self.program]
            .into_iter()
            .chain(self.inherited.iter().rev().copied())
    }

    fn role_of(&self, flag: &str) -> Option<Role> {
        self.rows().find_map(|row| row.role_of(flag))
    }

    pub(crate) fn role_at(&self, position: usize) -> Role {
        self.roles
            .get(position)
            .or(self.roles.last())
            .copied()
            .unwrap_or(Role::Mention)
    }

    /// The operand that the program assumes when it is given none, with its role.
    pub(crate) fn implied_operand(&self) -> Option<(Role, &'static str)> {
        let operand = self
            .program
            .default_operand
            .filter(|_| self.operands.len() < self.roles.len())?;
        let needs = self.program.default_needs;
        (needs.is_empty() || self.has_flag(needs)).then_some((*self.roles.last()?, operand))
    }

    /// The program without its subcommands, under the name that its variants share.
    pub(crate) fn family(&self) -> &str {
        self.name.split(' ').next().unwrap_or_default()
    }

    /// An operand by the name that it has as a subcommand.
    pub(crate) fn usual_name(&self, operand: &Operand<'a>) -> &'a str {
        tables::usual_name(&self.name, &operand.argument.text)
    }

    pub(crate) fn has_flag(&self, names: &str) -> bool {
        self.flags.iter().any(|flag| has(names, &flag.name))
    }

    pub(crate) fn has_only_flags(&self, names: &str) -> bool {
        self.flags.iter().all(|flag| has(names, &flag.name))
    }

    pub(crate) fn values_of(&self, names: &str) -> impl Iterator<Item = &Argument> {
        self.flags
            .iter()
            .filter(move |flag| has(names, &flag.name))
            .filter_map(|flag| flag.value.as_ref())
    }

    pub(crate) fn arguments(&self) -> Vec<&'a Argument> {
        self.operands
            .iter()
            .map(|operand| operand.argument)
            .collect()
    }

    pub(crate) fn nested_words(&self) -> &'a [Argument] {
        self.nested
            .and_then(|start| self.words.get(start..))
            .unwrap_or_default()
    }

    /// Whether the word at this place could be the value of a flag that no row names.
    pub(crate) fn follows_unknown_flag(&self, at: usize) -> bool {
        let before = self
            .flags
            .get(..self.flags.partition_point(|flag| flag.at < at))
            .and_then(<[_]>::last);
        before.is_some_and(|flag| flag.at + 1 == at && flag.role.is_none() && flag.value.is_none())
    }

    /// The places where a command may start, besides `nested`.
    pub(crate) fn possible_commands(&self) -> Vec<usize> {
        let mut starts: Vec<_> = self.other_name.into_iter().collect();
        if let Some(first) = self.roles.iter().position(|role| *role == Role::Remote) {
            // Each operand that was really a flag's value moves the command along by one.
            let mut last = first;
            for (position, operand) in self.operands.iter().enumerate().take(POSSIBLE_STARTS) {
                if position <= last {
                    starts.extend(Some(operand.at).filter(|_| position >= first));
                    last += usize::from(self.follows_unknown_flag(operand.at));
                }
            }
        }
        if let Some(nested) = self
            .nested
            .filter(|nested| self.follows_unknown_flag(*nested))
        {
            let is_flag = |at: usize| {
                self.words
                    .get(at)
                    .is_some_and(|word| word.text.starts_with('-'))
            };
            let plain = || (nested + 1..self.words.len()).filter(|at| !is_flag(*at));
            // The next word that is no flag, and the next that cannot be a flag's value either.
            starts.extend(
                plain()
                    .next()
                    .into_iter()
                    .chain(plain().find(|at| !is_flag(at - 1))),
            );
        }
        starts.dedup();
        starts
    }

    /// How many words the option at this place takes up, if it is harmless and comes before the operands.
    pub(crate) fn harmless_option_at(&self, at: usize) -> Option<usize> {
        if self.operands.first().is_some_and(|first| first.at < at) {
            return None;
        }
        if self.nested == Some(at + 1) && self.words.get(at)?.text == "--" {
            return Some(1);
        }
        let onward = self
            .flags
            .get(self.flags.partition_point(|flag| flag.at < at)..)?;
        let bundle = onward.get(..onward.partition_point(|flag| flag.at == at))?;
        bundle.last().map(|last| last.length).filter(|_| {
            bundle
                .iter()
                .all(|flag| flag.role.is_some_and(Role::is_harmless))
        })
    }
}
