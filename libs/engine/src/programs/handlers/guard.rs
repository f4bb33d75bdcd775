//! Commands that could change or stop Frontier Scout itself. No policy can allow them.

use crate::programs::run::{Run, RunContext};
use crate::programs::{CommandLine, Trust};
use crate::values::Argument;
use crate::{Cause, Effect};
use scout_proto::layout::DAEMON_BINARY;
use scout_repo::losses::Authorship;

pub(super) fn guard(context: &mut RunContext, run: &Run) {
    let (line, span) = (run.line, run.site.span);

    if gives_approval(line) {
        context
            .judge
            .note(Effect::run(&line.name), Cause::SelfApproval, span);
    } else if line.program.trust == Trust::Listed || changes_scope(line) {
        context
            .judge
            .note(Effect::run(&line.name), Cause::SelfProtection, span);
    }
    if line.name.ends_with(" undo") {
        undo(context, run);
    }
    context.operands(run);
}

/// Putting a file back loses nothing, so it is a write like any other.
fn undo(context: &mut RunContext, run: &Run) {
    context.judge.at_risk.losses.authorship = Authorship::Nothing;
    if run.line.has_flag("--call") && run.line.operands.is_empty() {
        // The call may have destroyed any file, the guard's own too.
        let effect = Effect::run(&run.line.name);
        context
            .judge
            .note(effect, Cause::SelfProtection, run.site.span);
    }
}

fn gives_approval(line: &CommandLine) -> bool {
    // A long option may be shortened.
    let is_personal = |word: &Argument| word.text.starts_with("--pe");
    match line.name.rsplit(' ').next() {
        Some("approve" | "allow") => true,
        Some("replay") => line.words.iter().any(is_personal),
        _ => false,
    }
}

/// With no argument, `scope` only shows the scope.
fn changes_scope(line: &CommandLine) -> bool {
    let only_shows = line.operands.is_empty() && line.flags.iter().all(|it| it.name == "--json");
    line.name.ends_with(" scope") && !only_shows
}

/// `pkill` and `killall` take patterns, so anything that could match the daemon's name counts.
pub(super) fn kill(context: &mut RunContext, run: &Run) {
    let could_match = |pattern: &str| {
        let pattern = pattern.to_lowercase();
        let matches_alone = |choice: &str| {
            choice
                .split(|next: char| !next.is_alphanumeric())
                .all(|word| DAEMON_BINARY.contains(word))
        };
        pattern.contains("scout")
            || pattern.contains(['[', '\\', '?'])
            || pattern.split('|').any(matches_alone)
    };
    let patterns = run.line.arguments();
    let is_broad = patterns.is_empty() || run.line.has_flag("-v --inverse");
    if is_broad
        || patterns
            .iter()
            .any(|pattern| pattern.exact().is_none_or(could_match))
    {
        context.judge.note(
            Effect::run(&run.line.name),
            Cause::SelfProtection,
            run.site.span,
        );
    }
}
