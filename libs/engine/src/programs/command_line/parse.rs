//! Works through the words of a command line, one by one.

use crate::list::has;
use crate::programs::catalog::Program;
use crate::programs::vocabulary::FlagSyntax;
use crate::programs::{CommandLine, Flag, Handler, Operand, Role, Trust};
use crate::values::Argument;

impl<'a> CommandLine<'a> {
    pub(super) fn read_arguments(&mut self) {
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
                    Role::Command => {
                        self.nested = Some(at);
                        return;
                    }
                    Role::Subcommand => self.descend(argument, at),
                    _ => {
                        self.operands.push(Operand {
                            argument,
                            at,
                            after_separator,
                        });
                        after_separator |=
                            self.program.handler.is_some_and(Handler::stops_at_operand);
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
        let usual = self.command().usual_subcommand(&subcommand.text);
        self.name.extend([" ", usual]);
        let row = match self.last_row {
            Some((subcommands, row)) if subcommands == self.subcommands + 1 => row,
            _ => self.command().row(),
        };
        if self.program.runs_other_names && row.is_missing() && usual == subcommand.text {
            self.other_name = Some(at);
        }
        self.program = row;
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
                let drops_equals = matches!(
                    self.file.flag_syntax,
                    FlagSyntax::Argparse | FlagSyntax::Exact
                );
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
        if name.len() <= 3 || name.starts_with("--") || self.file.flag_syntax != FlagSyntax::Loose {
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
            .filter(|_| name.starts_with("--") && self.file.flag_syntax != FlagSyntax::Exact);
        match completions.min_by_key(|(role, _)| role.is_harmless()) {
            // It may as well be a switch that the row leaves out, so the next word could be either.
            Some((role, _))
                if role.takes_value() && !has_value && self.program.trust == Trust::Known =>
            {
                (name, Some(Role::Risky))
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
        // A flag may take a value for one subcommand and not for another, and must not hide a flag
        // that acts.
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
        // make takes the word after `-j` only if it is a number.
        let counts_jobs = self.name == "make"
            && has("-j --jobs", &name)
            && self
                .words
                .get(at + 1)
                .is_some_and(|next| next.is_numeric() && !next.text.starts_with('-'));
        let takes_next = attached.is_none() && (counts_jobs || role.is_some_and(Role::takes_value));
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
        let is_risky = matches!(role, Some(Role::Risky | Role::RiskyWithValue));
        let risk = self
            .rows()
            .filter(|_| is_risky)
            .find_map(|row| row.risk_of(&name));
        self.flags.push(Flag {
            risk,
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
}
