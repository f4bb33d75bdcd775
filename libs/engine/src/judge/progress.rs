//! What is known of the command so far, which the shell and the programs both need.

use crate::Span;
use crate::judge::limits::Limit;
use crate::judge::paths::Directory;
use crate::judge::rules::PipeProgress;
use crate::judge::{Judge, limits};
use crate::values::State;
use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::path::PathBuf;

/// What one look at the file system costs, in bytes of work.
const LOOK_UP_COST: usize = 64;

/// How far the judging of one command has come.
#[derive(Default)]
pub(crate) struct Progress {
    pub pipes: Pipes,
    pub success: Success,
    /// Whether other commands of this call may be running, so that order proves nothing.
    pub concurrent: bool,
    /// Whether the names that a command prints will become arguments.
    pub wants_names: bool,
    pub branches: Branches,
    /// Whether a program has run whose effects are not followed, so that files may have appeared.
    pub has_run_unproved: bool,
    pub input: Input,
    /// The search that the program being judged makes, for the trees that its symlinks lead to.
    pub search: Option<(scout_secrets::Search, super::Searcher)>,
    /// The variables that name a directory, with each directory as it was spelt.
    pub locations: BTreeSet<(String, String)>,
    /// The directories from which Python imports, with the first command that does.
    pub module_directories: BTreeMap<PathBuf, Span>,
    /// How many groups, substitutions and wrappers lie around the command being judged.
    pub depth: usize,
    work: usize,
    budget: usize,
}

/// How far the rules of the form `a | b` have matched.
#[derive(Default)]
pub(crate) struct Pipes {
    pub upstream: Vec<PipeProgress>,
    pub this_stage: Vec<PipeProgress>,
    pub inside: bool,
    /// The command being judged comes after a pipe.
    pub is_downstream: bool,
}

/// What the command has done to the branches that are checked out.
#[derive(Default)]
pub(crate) struct Branches {
    /// Each switch so far, whether or not it is sure to have happened.
    pub switches: Vec<BranchSwitch>,
    /// No order can be relied on any more, as after a switch in a loop.
    pub are_unknown: bool,
    /// An earlier stage of this pipeline pushes the current branch.
    pub is_pushed_upstream: bool,
    /// The command may have made a tag, which the files do not show yet.
    pub may_have_tagged: bool,
}

/// A command that may change which branch is checked out.
pub(crate) enum BranchSwitch {
    /// If the command succeeds, the working tree with this git directory is on this branch.
    To {
        git_dir: PathBuf,
        branch: String,
    },
    Unknown,
}

/// What becomes of the standard input of the call, or of the loop being judged.
#[derive(Default)]
pub(crate) struct Input {
    /// Whether the command being judged reads from a pipe inside the loop instead.
    pub is_replaced: bool,
    pub may_be_read: bool,
    /// The call has put no file on any command's input so far.
    pub is_left_alone: bool,
}

impl Input {
    /// Notes that the command being judged may read its standard input.
    pub(crate) fn note_reader(&mut self) {
        self.may_be_read |= !self.is_replaced;
    }
}

/// What an exit status of 0 would prove.
#[derive(Default)]
pub(crate) struct Success {
    /// It would prove that the command being judged succeeded.
    pub covers_this: bool,
    /// The call may already have ended with 0, or may have its status replaced.
    pub may_hide_failure: bool,
    /// The command being judged may not run, or not to its end.
    pub may_be_skipped: bool,
    /// The parts of required checks that it would prove to have passed.
    pub passed: Vec<String>,
    /// The parts of required checks that run, whatever becomes of their status.
    pub ran: Vec<String>,
}

impl Progress {
    pub(crate) fn start(command: &str) -> Self {
        Self {
            success: Success {
                covers_this: true,
                ..Success::default()
            },
            budget: limits::work_for(command),
            ..Self::default()
        }
    }
}

impl Judge<'_> {
    /// Judges a command in any language. `follow` works through it, from the state of a shell that
    /// starts in `directory`, or else in the working directory.
    pub(crate) fn whole_command(
        &mut self,
        text: &str,
        directory: Option<&str>,
        follow: impl FnOnce(&mut Self, State),
    ) {
        if text.len() > limits::COMMAND_BYTES {
            return self.past_limit(Limit::CommandBytes, None);
        }
        let start = self.context.cwd.join(directory.unwrap_or_default());
        let state = State::new(Directory::at(&self.disk, &start));
        self.progress = Progress::start(text);
        self.progress.input.is_left_alone = true;
        follow(self, state);
        self.finish_command(text);
    }

    /// Judges what can only be known once the whole of a command has been followed.
    fn finish_command(&mut self, text: &str) {
        self.check_imports();
        self.check_proved_scripts();
        // Commands are skipped once the work has run out, so that must never go unreported.
        self.spend(
            0,
            Span {
                start: 0,
                end: text.len(),
            },
        );
        self.gather_checks();
    }

    /// Counts work, and says whether there is room for it.
    pub(crate) fn spend(&mut self, work: usize, span: Span) -> bool {
        self.progress.work = self.progress.work.saturating_add(work);
        let has_room = self.has_room();
        if !has_room {
            self.past_limit(Limit::Work, span);
        }
        has_room
    }

    /// Whether the work so far is within the limit.
    pub(crate) fn has_room(&self) -> bool {
        let look_ups = self.disk.look_ups() * LOOK_UP_COST;
        self.progress.work.saturating_add(look_ups) <= self.progress.budget
    }
}

/// Something that works for a judge, and can take a step under other conditions.
pub(crate) trait Judging<'a>: Sized {
    fn judge(&mut self) -> &mut Judge<'a>;

    /// Runs `step` one level down, unless that is past the limit.
    fn deeper<T>(&mut self, span: Span, step: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.judge().progress.depth >= limits::NESTING {
            self.judge().past_limit(Limit::Nesting, span);
            return None;
        }
        self.judge().progress.depth += 1;
        let result = step(self);
        self.judge().progress.depth -= 1;
        Some(result)
    }

    /// Runs `step` for a command whose exit status may go unseen.
    fn unproven<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        self.proven_if(false, step)
    }

    /// Runs `step` for a command whose exit status is seen only under this condition.
    fn proven_if<T>(&mut self, condition: bool, step: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.judge().progress.success.covers_this;
        self.judge().progress.success.covers_this = outer && condition;
        let result = step(self);
        self.judge().progress.success.covers_this = outer;
        result
    }

    /// Runs `step` for a command that, under this condition, may not run or not to its end.
    fn skippable_if<T>(&mut self, condition: bool, step: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.judge().progress.success.may_be_skipped;
        self.judge().progress.success.may_be_skipped = outer || condition;
        let result = self.proven_if(!condition, step);
        self.judge().progress.success.may_be_skipped = outer;
        result
    }

    /// Runs `step` for a command that may not run, or not to its end.
    fn skippable<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        self.skippable_if(true, step)
    }

    /// Looks for blocked commands in something that may not be a command, or that runs elsewhere.
    fn for_denials(&mut self, step: impl FnOnce(&mut Self)) {
        let outer = mem::replace(&mut self.judge().only_denials, true);
        self.skippable(step);
        self.judge().only_denials = outer;
    }
}
