//! Commands that could change or stop Frontier Scout itself. No policy can allow them.

use super::Run;
use crate::programs::Trust;
use crate::shell::Shell;
use crate::{Cause, EffectKind};
use scout_proto::layout::DAEMON_BINARY;

impl Shell<'_, '_> {
    pub(super) fn guard(&mut self, run: &Run) {
        let (reading, span) = (run.reading, run.site.span);

        if reading.name.ends_with(" approve") {
            self.judge
                .note(EffectKind::Run, &reading.name, Cause::SelfApproval, span);
        } else if reading.program.trust == Trust::Listed {
            self.judge
                .note(EffectKind::Run, &reading.name, Cause::SelfProtection, span);
        }
        self.operands(run);
    }

    /// `pkill` and `killall` take patterns, so anything that could match the daemon's name counts.
    pub(super) fn kill(&mut self, run: &Run) {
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
        let patterns = run.reading.arguments();
        let is_broad = patterns.is_empty() || run.reading.has_flag("-v --inverse");
        if is_broad
            || patterns
                .iter()
                .any(|pattern| pattern.exact().is_none_or(could_match))
        {
            self.judge.note(
                EffectKind::Run,
                &run.reading.name,
                Cause::SelfProtection,
                run.site.span,
            );
        }
    }
}
