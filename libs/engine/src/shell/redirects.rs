//! The files that redirects open.

use super::Shell;
use super::flow::{Flow, either};
use crate::judge::Writing;
use crate::judge::paths::Access;
use crate::syntax::ast::{Descriptor, Redirect, Target, Word};
use crate::values::{State, Value};
use crate::{Cause, Client, Effect, Request};
use std::mem;

#[derive(Default)]
pub(super) struct Streams {
    pub input: Option<Value>,
    /// Standard output is sent elsewhere, or other text is mixed into it.
    alters_output: bool,
    /// A file may fail to open, and then the command does not run.
    may_fail: bool,
}

impl Streams {
    pub(super) fn apply(&self, mut flow: Flow, before: &State) -> Flow {
        if self.may_fail {
            flow.failed = either(flow.failed, Some(before.clone()));
        }
        if self.alters_output {
            flow.printing(Value::unknown())
        } else {
            flow
        }
    }
}

impl Shell<'_, '_> {
    pub(super) fn redirects(&mut self, redirects: &[Redirect], state: &mut State) -> Streams {
        let mut streams = Streams::default();
        if redirects.is_empty() {
            return streams;
        }
        // For a program, these expansions happen in the child, where their assignments are lost.
        let mut inner = state.clone();
        for redirect in redirects {
            let writing = if redirect.appends {
                Writing::Edits
            } else {
                Writing::Replaces
            };
            let outer = mem::replace(&mut self.judge.at_risk.writing, writing);
            self.redirect(redirect, &mut inner, &mut streams);
            self.judge.at_risk.writing = outer;
        }
        *state = inner.join(state);
        streams
    }

    fn redirect(&mut self, redirect: &Redirect, state: &mut State, streams: &mut Streams) {
        if let Descriptor::Named(name) = &redirect.descriptor {
            self.assign(name, Value::unknown(), state, redirect.span);
        }
        let is_output = matches!(
            redirect.descriptor,
            Descriptor::Number(1 | 2) | Descriptor::Outputs
        );
        // Another descriptor may now lead to the input of a loop around this command.
        self.judge.progress.input.may_be_read |= match &redirect.target {
            Target::Read(_) | Target::ReadWrite(_) => true,
            Target::Duplicate(source) => !matches!(source.bare(), Some("1" | "2" | "-")),
            _ => false,
        };
        self.judge.progress.input.is_left_alone &=
            !matches!(redirect.descriptor, Descriptor::Number(0))
                || matches!(redirect.target, Target::Heredoc(_) | Target::HereString(_));
        let mut text = Value::unknown();
        match &redirect.target {
            Target::Heredoc(body) => {
                text = body.get().map_or(text, |body| self.scalar(body, state))
            }
            Target::HereString(word) => {
                text = self.assignment_value(word, state);
                text.append(&Value::of("\n"));
            }
            // `/dev/stdout` reopens whatever descriptor 1 holds for writing, even a file that was
            // opened for reading.
            Target::Read(word) if is_output => self.open(Access::Write, word, state, streams),
            Target::Read(word) => self.open(Access::Read, word, state, streams),
            Target::Write(word) => self.open(Access::Write, word, state, streams),
            Target::ReadWrite(word) => [Access::Read, Access::Write]
                .into_iter()
                .for_each(|access| self.open(access, word, state, streams)),
            Target::Duplicate(word) => match word.literal() {
                Some(source) if matches!(source.as_str(), "1" | "2" | "-") => {
                    streams.alters_output |= source == "1";
                    streams.may_fail |= source == "-";
                }
                Some(source) if source.trim_end_matches('-').parse::<u32>().is_ok() => {
                    streams.may_fail = true;
                    if is_output {
                        self.judge.note(
                            Effect::Write(crate::Target::Unresolved(format!("&{source}"))),
                            Cause::UnknownValue,
                            redirect.span,
                        );
                    }
                }
                _ => self.open(Access::Write, word, state, streams),
            },
        }
        match redirect.descriptor {
            // zsh joins several inputs.
            Descriptor::Number(0) => {
                streams.input = Some(if streams.input.is_none() {
                    text
                } else {
                    Value::unknown()
                })
            }
            Descriptor::Number(1) | Descriptor::Outputs => streams.alters_output = true,
            _ => {}
        }
    }

    fn open(&mut self, access: Access, word: &Word, state: &mut State, streams: &mut Streams) {
        if word.bare() == Some("/dev/null") {
            return;
        }
        streams.may_fail = true;
        let words = [self.expand(word, state)];
        for directory in state.directories.iter().map(Option::as_ref) {
            for file in self.argument_lists(&words, directory).iter().flatten() {
                if file.text.starts_with("/dev/tcp/") || file.text.starts_with("/dev/udp/") {
                    self.judge.note(
                        Effect::Request(Request {
                            client: Client::Shell(file.shown()),
                            fetch: None,
                        }),
                        Cause::OutsideRepo,
                        file.span,
                    );
                } else {
                    self.judge.path(access, file, directory);
                }
            }
        }
    }
}
