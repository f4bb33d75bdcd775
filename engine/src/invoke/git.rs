//! What git's table cannot say: revisions, pathspecs, and which repository it will use.

use super::Run;
use crate::paths::{Access, Directory, Entry, could_name_secret};
use crate::programs::Role;
use crate::shell::{Argument, Known, Shell};
use crate::{Cause, EffectKind, Span};
use std::path::Path;

impl Shell<'_, '_> {
    /// git takes any directory that holds a `HEAD` for a bare repository, and runs what its `config` names.
    pub(super) fn check_git_directory(&mut self, directory: &Directory, span: Span) {
        let (disk, root) = (&self.judge.disk, &self.judge.context.checkout.root);
        let holds_head = |directory: &Path| {
            let head = directory.join("HEAD");
            disk.changed_to(&head).is_some() || disk.entry(&head) != Entry::Missing
        };
        if directory.real.ancestors().take_while(|above| above != root).any(holds_head) {
            self.judge.note(EffectKind::Run, "git` in a bare repository's `HEAD", Cause::Environment, span);
        }
    }

    /// A lone operand is a key to print, unless it is one of the subcommands that newer versions have.
    pub(super) fn git_config(&mut self, run: &Run) {
        match run.reading.arguments().first().map(|first| first.text.as_str()) {
            Some("get" | "list") => {}
            Some("edit") => self.judge.note(EffectKind::Run, "git config edit", Cause::ActingFlag, run.site.span),
            _ => self.operands(run),
        }
    }

    pub(super) fn git_operand(&mut self, role: Role, operand: &Argument, run: &Run) {
        let (directory, text) = (run.site.directory, operand.text.as_str());
        let resolved = self.judge.disk.resolve(directory, Path::new(text));
        let exists = resolved
            .as_ref()
            .is_none_or(|(real, entry)| *entry != Entry::Missing || self.judge.disk.changed_to(real).is_some());
        let is_pattern = text.starts_with(':') || text.contains(['*', '?', '[', '\\']);
        match role {
            _ if operand.known > Known::Name => self.unknown_value(EffectKind::Pass, operand, operand.span),
            Role::Checkout | Role::Pathspec if is_pattern && !exists => {
                self.unknown_value(EffectKind::Write, operand, operand.span)
            }
            Role::Checkout if !exists => {}
            Role::Checkout | Role::Pathspec => self.path(Access::Write, operand, directory),
            // With a path outside the repository, `git diff` compares plain files.
            _ if operand.known == Known::Exact && (exists || text.starts_with(['/', '.']) || text.contains("/../")) => {
                self.path(Access::Search, operand, directory);
            }
            _ => {
                let is_exclusion = [":!", ":^", ":(exclude"].iter().any(|magic| text.starts_with(magic));
                let path = text.rsplit([':', ')']).next().unwrap_or_default();
                // A bare word that is no file here is a branch, such as `feature/credentials`.
                let names_file = text.contains([':', '.', '*', '?', '['])
                    || run.reading.operands.iter().any(|it| it.after_separator);
                let is_unsure = text.contains(':') && operand.is_unsure_in(path);
                if is_unsure || (names_file && !is_exclusion && could_name_secret(path)) {
                    self.judge.reveal(EffectKind::Read, &operand.shown(), operand.span);
                }
            }
        }
    }
}
