//! Commands that could change or stop Frontier Scout itself. No policy can allow them.

use crate::programs::Trust;
use crate::programs::run::{Run, RunContext};
use crate::{Cause, Effect};
use scout_proto::layout::DAEMON_BINARY;

pub(super) fn guard(context: &mut RunContext, run: &Run) {
    let (line, span) = (run.line, run.site.span);

    if line.name.ends_with(" approve") {
        context
            .judge
            .note(Effect::run(&line.name), Cause::SelfApproval, span);
    } else if line.program.trust == Trust::Listed {
        context
            .judge
            .note(Effect::run(&line.name), Cause::SelfProtection, span);
    }
    context.operands(run);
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
