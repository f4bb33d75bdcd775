//! Notes what a run is known to change without naming it, for the check at the end of a turn.

use crate::list::has;
use crate::programs::run::{Run, RunContext};
use crate::programs::stakes::Words;
use crate::programs::{CommandLine, Handler, Trust};

/// A subcommand, task or script with one of these names is taken for a formatter.
const FORMATTING: &str = "fmt format";
/// The subcommands of git that can make a commit.
const COMMITTING: &str = "am cherry-pick commit merge rebase revert";

impl RunContext<'_, '_> {
    /// Notes this run, and returns whether it only tidies. `is_followed` says that its effects are
    /// all recorded.
    pub(crate) fn note_upkeep(&mut self, line: &CommandLine, is_followed: bool) -> bool {
        if self.judge.only_denials {
            return false;
        }
        let (words, upkeep) = (Words::of(line), &mut self.judge.upkeep);
        for (part, patterns) in line.file.git_parts {
            let is_written = patterns.iter().any(|it| words.may_match(it).is_some());
            upkeep.git_parts.extend(is_written.then_some(part));
        }
        let by_other_name = line.other_name.and_then(|at| line.words.get(at..));
        let tidies = tidies(&words)
            || by_other_name.is_some_and(|inner| tidies(&Words::of(&CommandLine::of(inner))));
        let runs_script = line.program.handler == Some(Handler::Shell) && !line.has_flag("-c");
        upkeep.has_run = true;
        upkeep.does_more |= runs_script || !(tidies || is_followed || line.nested.is_some());
        tidies
    }

    /// Notes where this run does its work, and whether it commits.
    pub(crate) fn note_work(&mut self, run: &Run) {
        let subcommand = run.line.name.strip_prefix("git ");
        let commits = subcommand.is_some_and(|name| has(COMMITTING, name));
        let work = &mut self.judge.upkeep.work;
        let works = run.line.program.trust == Trust::Listed && !work.commits;
        if (commits || works) && !self.judge.only_denials {
            work.commits |= commits;
            work.directory = run.site.directory.map(|it| it.real.to_path_buf());
        }
    }
}

/// Whether all that the command does to a file is to format it, or to put it away and back.
fn tidies(words: &Words) -> bool {
    let line = words.line;
    let mut names = words.texts().skip_while(|word| has("run task", word));
    let is_named_so = names.next().is_some_and(|name| has(FORMATTING, name))
        && (line.program.handler != Some(Handler::Make) || names.all(|word| word.contains('=')));
    let mut patterns = line.file.tidies.iter();
    let is_said = patterns.any(|pattern| words.surely_match(pattern).is_some());
    is_said || (line.program.trust == Trust::Listed && (is_named_so || has(FORMATTING, &line.base)))
}
