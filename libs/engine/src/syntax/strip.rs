//! Takes out of a command the text that should not be stored or sent: comments, and the contents of
//! files.

use crate::judge::limits;
use crate::list::has;
use crate::programs::passes_command_on;
use crate::syntax::ast::{Chain, Command, Descriptor, Expansion, Form, Part, Target, Word};
use crate::{Span, syntax};
use std::borrow::Cow;

/// What stands for text that is left out.
pub(crate) const OMITTED: &str = "…";

/// Programs that write their arguments to their output.
const PRINTERS: &str = "echo print printf yes";
/// Programs that write their input to a file that they are given.
const FILE_WRITERS: &str = "dd sponge tee";
const SHELLS: &str = "bash dash eval ksh sh zsh";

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
    if !may_hold_contents(command) {
        return command.into();
    }
    let script = (command.len() <= limits::COMMAND_BYTES).then(|| syntax::parse(command));
    let Some(script) = script.filter(|script| script.refusal.is_none()) else {
        // Without a tree, all that follows the first possible start of such text has to go.
        let ends = ["<<", "echo", "printf", "print "]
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

/// The command with `replacement` in each of these places.
pub(crate) fn cut<'c>(command: &'c str, mut spans: Vec<Span>, replacement: &str) -> Cow<'c, str> {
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
            Form::Simple(simple) => self.simple(&simple.words, is_stored),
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

    fn simple(&mut self, words: &[Word], is_stored: bool) {
        let (name, arguments) = program_of(words).unwrap_or_default();
        if is_stored
            && has(PRINTERS, &name)
            && let (Some(first), Some(last)) = (arguments.first(), arguments.last())
        {
            return self.0.push(Span {
                end: last.span.end,
                ..first.span
            });
        }
        let is_copy = has("cp install", &name);
        for word in words {
            // A script for another shell is one word, and is not taken apart here.
            let is_script = |text: &String| has(SHELLS, &name) && text.contains(' ');
            let script = word.literal().filter(is_script);
            if script.is_some_and(|text| may_hold_contents(&text) || (is_stored && prints(&text))) {
                self.0.push(word.span);
            } else {
                self.word(word, is_stored || is_copy);
            }
        }
    }

    fn word(&mut self, word: &Word, is_stored: bool) {
        for part in &word.parts {
            let Part::Expansion { expansion, .. } = part else {
                continue;
            };
            match &**expansion {
                Expansion::Command(body) => self.list(body, false),
                Expansion::Process(body) => self.list(body, is_stored),
                _ => {}
            }
        }
    }
}

fn prints(script: &str) -> bool {
    ["echo", "print", "yes "]
        .iter()
        .any(|name| script.contains(name))
}

/// A quick look, which spares most commands from being parsed.
fn may_hold_contents(script: &str) -> bool {
    let is_to_file = |after: &str| {
        let after = after.trim_start();
        !after.starts_with("/dev/null") && !after.starts_with("&1") && !after.starts_with("&2")
    };
    let writes = || {
        script.split('>').skip(1).any(is_to_file)
            || ["tee", "sponge", "of=", "<(", "/dev/stdin"]
                .iter()
                .any(|sign| script.contains(sign))
    };
    script.contains("<<") || (prints(script) && writes())
}

/// The program that these words run, behind any wrappers, and its arguments.
fn program_of(words: &[Word]) -> Option<(String, &[Word])> {
    let name_of = |word: &Word| Some(word.literal()?.rsplit('/').next()?.to_owned());
    let (first, arguments) = words.split_first()?;
    let name = name_of(first)?;
    if !passes_command_on(&name) {
        return Some((name, arguments));
    }
    let matters = |name: &String| {
        [PRINTERS, FILE_WRITERS, SHELLS]
            .iter()
            .any(|list| has(list, name))
    };
    arguments.iter().enumerate().find_map(|(index, word)| {
        Some((name_of(word).filter(matters)?, arguments.get(index + 1..)?))
    })
}

fn writes_its_input(command: &Command) -> bool {
    let Form::Simple(simple) = &command.form else {
        return false;
    };
    program_of(&simple.words).is_some_and(|(name, arguments)| {
        let reads_input = || {
            arguments
                .iter()
                .any(|word| word.bare() == Some("/dev/stdin"))
        };
        has(FILE_WRITERS, &name) || (has("cp install", &name) && reads_input())
    })
}

fn stores_output(command: &Command) -> bool {
    let is_device = |file: &Word| {
        file.bare()
            .is_some_and(|file| file.starts_with("/dev/") && !file.starts_with("/dev/shm/"))
    };
    let to_file = command.redirects.iter().any(|redirect| {
        matches!(
            redirect.descriptor,
            Descriptor::Number(1) | Descriptor::Outputs
        ) && matches!(&redirect.target, Target::Write(file) if !is_device(file))
    });
    to_file || writes_its_input(command)
}
