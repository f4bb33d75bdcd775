//! Walks lines that the team committed, to learn what they start. Nothing in them is judged.

use super::{Caller, follow};
use crate::judge::paths::{Directory, Disk};
use crate::judge::{Judge, Progress};
use crate::programs::run::{RunContext, Site};
use crate::programs::{CommandLine, Handler};
use crate::values::{Argument, State, Value};
use crate::{Effect, Span};
use std::mem;

/// What some lines would do.
#[derive(Default)]
pub(super) struct Rehearsal {
    pub commands: Vec<Started>,
    /// The effects in them that the policy blocks.
    pub blocked: Vec<Effect>,
}

/// A command that the lines start.
pub(super) struct Started {
    pub words: Vec<Argument>,
    pub directory: Option<Directory>,
    /// It stands in no branch, loop or pipeline, and is given no text to read.
    pub is_plain: bool,
}

impl Judge<'_> {
    /// Takes note of a command, and returns true, if lines are being rehearsed.
    pub(super) fn note_in_rehearsal(&mut self, line: &CommandLine, site: &Site) -> bool {
        let is_plain = !self.progress.success.may_be_skipped && self.stands_alone(site);
        let Some(rehearsal) = &mut self.tasks.rehearsal else {
            return false;
        };
        rehearsal.commands.push(Started {
            words: line.words.to_vec(),
            directory: site.directory.cloned(),
            is_plain,
        });
        true
    }

    /// Whether a command's words say all that it is given, and nothing takes its output.
    pub(super) fn stands_alone(&self, site: &Site) -> bool {
        !self.progress.pipes.inside && !self.progress.wants_names && !site.input.has_known_text()
    }
}

impl Rehearsal {
    /// Walks a text as a shell in this state would, and leaves the judge as it was.
    pub(super) fn of(context: &mut RunContext, text: &str, state: State, span: Span) -> Self {
        let judge = &mut *context.judge;
        let mut progress = Progress::start(text);
        progress.depth = judge.progress.depth;
        let progress = mem::replace(&mut judge.progress, progress);
        let disk = mem::replace(&mut judge.disk, Disk::new(&judge.context.checkout.root));
        let only_denials = mem::replace(&mut judge.only_denials, true);
        judge.tasks.rehearsal = Some(Self::default());
        context.nested_script(&Value::of(text), state, false, span);
        let judge = &mut *context.judge;
        (judge.progress, judge.disk, judge.only_denials) = (progress, disk, only_denials);
        judge.tasks.rehearsal.take().unwrap_or_default()
    }

    /// Judges what differs in the tasks and scripts that the lines start. They begin at `site`.
    pub(super) fn follow(&self, context: &mut RunContext, site: Site) {
        let root = Directory::at(&context.judge.disk, &context.judge.context.checkout.root);
        let mut is_shells_operand = false;
        for Started {
            words, directory, ..
        } in &self.commands
        {
            let line = CommandLine::of(words);
            // A shell's script is also tried as a command, and has been followed already.
            let runs_file = line.program.handler == Some(Handler::Shell)
                && !line.operands.is_empty()
                && !line.has_flag("-c -n -s");
            if mem::replace(&mut is_shells_operand, runs_file) && !runs_file {
                continue;
            }
            // A script that moves to a place which cannot be worked out mostly means one of these.
            let places = match directory {
                Some(known) => vec![Some(known)],
                None => vec![site.directory, root.as_ref()],
            };
            for directory in places {
                let site = Site { directory, ..site };
                follow(context, &line, site, Caller::Team);
            }
        }
    }
}
