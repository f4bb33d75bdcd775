//! Takes out of a command the text that should not be stored or sent: comments, and the contents of files.

use crate::syntax::ast::{Chain, Command, Descriptor, Expansion, Form, Part, Target, Word};
use crate::{Span, limits, syntax};
use std::borrow::Cow;

const OMITTED: &str = "…";

/// Text that cannot be parsed keeps what could be a comment, because it could as well be a command.
pub fn without_comments(command: &str) -> Cow<'_, str> {
    if !command.contains('#') || command.len() > limits::COMMAND_BYTES {
        return command.into();
    }
    let script = syntax::parse(command);
    cut(
        command,
        if script.refusal.is_none() {
            script.notes.comments
        } else {
            Vec::new()
        },
        "",
    )
}

/// Omits heredoc bodies, here-strings, and the text that `echo` and `printf` send to a file.
pub fn without_heredoc_bodies(command: &str) -> Cow<'_, str> {
    let prints = command.contains("echo") || command.contains("printf");
    if !(command.contains("<<") || prints && (command.contains('>') || command.contains("tee"))) {
        return command.into();
    }
    let script = (command.len() <= limits::COMMAND_BYTES).then(|| syntax::parse(command));
    let Some(script) = script.filter(|script| script.refusal.is_none()) else {
        // Without a tree, all that follows the first possible start of such text has to go.
        let ends = ["<<", "echo", "printf"]
            .into_iter()
            .filter_map(|start| Some(command.find(start)? + start.len()));
        return cut(
            command,
            ends.min()
                .map(|start| Span {
                    start,
                    end: command.len(),
                })
                .into_iter()
                .collect(),
            OMITTED,
        );
    };
    let mut contents = Contents(Vec::new());
    contents.list(&script.body, false);
    let ends_line = |body: &Span| {
        command
            .get(body.start..body.end)
            .is_some_and(|body| body.ends_with('\n'))
    };
    let bodies = script.notes.heredoc_bodies.iter().map(|body| Span {
        end: body.end - usize::from(ends_line(body)),
        ..*body
    });
    cut(command, bodies.chain(contents.0).collect(), OMITTED)
}

fn cut<'c>(command: &'c str, mut spans: Vec<Span>, replacement: &str) -> Cow<'c, str> {
    if spans.is_empty() {
        return command.into();
    }
    spans.sort_by_key(|span| span.start);
    let (mut kept, mut at) = (String::new(), 0);
    for span in spans.iter().filter(|span| span.start < span.end) {
        if let Some(before) = command.get(at..span.start) {
            kept.extend([before, replacement]);
        }
        at = at.max(span.end);
    }
    (kept + command.get(at..).unwrap_or_default()).into()
}

/// The places of text that ends up in a file.
struct Contents(Vec<Span>);

impl Contents {
    fn list(&mut self, list: &[Chain], is_stored: bool) {
        let pipelines = list.iter().flat_map(|chain| {
            [&chain.first]
                .into_iter()
                .chain(chain.rest.iter().map(|(_, next)| next))
        });
        for pipeline in pipelines {
            let mut is_stored = is_stored;
            for stage in pipeline.stages.iter().rev() {
                is_stored |= stores_output(stage);
                self.command(stage, is_stored);
            }
        }
    }

    fn command(&mut self, command: &Command, is_stored: bool) {
        for redirect in &command.redirects {
            if let Target::HereString(word) = &redirect.target {
                self.0.push(word.span);
            }
        }
        match &command.form {
            Form::Simple(simple) => {
                match (name_of(command), simple.words.get(1), simple.words.last()) {
                    (Some("echo" | "printf"), Some(first), Some(last)) if is_stored => {
                        self.0.push(Span {
                            end: last.span.end,
                            ..first.span
                        })
                    }
                    // A script for another shell is one word, and is not taken apart here.
                    (Some("bash" | "sh" | "zsh"), _, Some(last))
                        if last.literal().is_some_and(|text| holds_contents(&text)) =>
                    {
                        self.0.push(last.span)
                    }
                    _ => simple.words.iter().for_each(|word| self.word(word)),
                }
            }
            Form::Group(body)
            | Form::Subshell(body)
            | Form::For { body, .. }
            | Form::ArithmeticFor { body, .. } => self.list(body, is_stored),
            Form::While { condition, body } => [condition, body]
                .into_iter()
                .for_each(|list| self.list(list, is_stored)),
            Form::If {
                branches,
                otherwise,
            } => {
                let lists = branches
                    .iter()
                    .flat_map(|(condition, body)| [condition, body]);
                lists
                    .chain([otherwise])
                    .for_each(|list| self.list(list, is_stored));
            }
            Form::Case { arms, .. } => arms.iter().for_each(|arm| self.list(&arm.body, is_stored)),
            Form::Function { body, .. } => self.command(body, is_stored || stores_output(body)),
            Form::Coprocess(_) | Form::Conditional(_) | Form::Arithmetic(_) => {}
        }
    }

    fn word(&mut self, word: &Word) {
        for part in &word.parts {
            if let Part::Expansion { expansion, .. } = part
                && let Expansion::Command(body) | Expansion::Process(body) = &**expansion
            {
                self.list(body, false);
            }
        }
    }
}

fn holds_contents(script: &str) -> bool {
    script.contains("<<")
        || (script.contains("echo") || script.contains("printf"))
            && (script.contains("> ") || script.contains("tee "))
}

fn name_of(command: &Command) -> Option<&str> {
    let Form::Simple(simple) = &command.form else {
        return None;
    };
    simple
        .words
        .iter()
        .filter_map(Word::bare)
        .find(|name| !matches!(*name, "sudo" | "command" | "builtin"))?
        .rsplit('/')
        .next()
}

fn stores_output(command: &Command) -> bool {
    let is_device = |file: &Word| file.bare().is_some_and(|file| file.starts_with("/dev/"));
    let to_file = command.redirects.iter().any(|redirect| {
        matches!(
            redirect.descriptor,
            Descriptor::Number(1) | Descriptor::Outputs
        ) && matches!(&redirect.target, Target::Write(file) if !is_device(file))
    });
    to_file || name_of(command) == Some("tee")
}
