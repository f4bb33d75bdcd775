//! What git's table cannot say: revisions, pathspecs, and which repository it will use.

use super::Run;
use crate::list::has;
use crate::paths::{Access, Directory, Entry, could_name_secret};
use crate::programs::Role;
use crate::shell::{Argument, Known, Shell};
use crate::{Cause, EffectKind, Span};
use std::path::Path;

const HARMLESS_KEYS: &str = "advice.detachedhead core.abbrev core.quotepath diff.algorithm diff.noprefix \
    diff.renames log.date log.decorate user.email user.name";

impl Shell<'_, '_> {
    /// git takes any directory that holds a `HEAD` for a bare repository, and runs what its `config` names.
    pub(super) fn check_git_directory(&mut self, directory: &Directory, span: Span) {
        let (disk, root) = (&self.judge.disk, &self.judge.context.checkout.root);
        let holds_head = |directory: &Path| {
            let head = directory.join("HEAD");
            disk.changed_to(&head).is_some() || disk.entry(&head) != Entry::Missing
        };
        if directory
            .real
            .ancestors()
            .take_while(|above| above != root)
            .any(holds_head)
        {
            self.judge.note(
                EffectKind::Enter,
                &self.judge.shown(&directory.real),
                Cause::Environment,
                span,
            );
        }
    }

    /// A lone operand is a key to print, unless it is one of the subcommands that newer versions have.
    pub(super) fn git_config(&mut self, run: &Run) {
        let operands = run.reading.arguments();
        match operands.first().map(|first| first.text.as_str()) {
            Some("get" | "list")
                if operands
                    .iter()
                    .all(|word| !word.text.starts_with('-') && !word.may_hide_flag()) => {}
            Some("edit") => self.judge.note(
                EffectKind::Run,
                "git config edit",
                Cause::ActingFlag,
                run.site.span,
            ),
            _ => self.operands(run),
        }
    }

    pub(super) fn git_setting(&mut self, setting: &Argument, run: &Run) {
        let (key, value) = setting.text.split_once('=').unwrap_or((&setting.text, ""));
        let key = key.to_lowercase();
        let is_harmless = has(HARMLESS_KEYS, &key)
            || key.starts_with("color.")
            || (key == "core.pager" && matches!(value, "" | "cat"));
        if !is_harmless || setting.exact().is_none() {
            self.judge
                .note(EffectKind::Run, "git -c", Cause::ActingFlag, setting.span);
        }
        let command = match value.strip_prefix('!') {
            None if key.starts_with("alias.") => format!("git {value}"),
            script => script.unwrap_or(value).to_owned(),
        };
        if !is_harmless {
            self.for_denials(|shell| {
                shell.argument(Role::Script, &setting.with_text(command), run)
            });
        }
    }

    /// `is_path` when it follows `--`.
    pub(super) fn git_operand(&mut self, role: Role, operand: &Argument, is_path: bool, run: &Run) {
        let (directory, text) = (run.site.directory, operand.text.as_str());
        let resolved = self.judge.disk.resolve(directory, Path::new(text));
        let exists = resolved.as_ref().is_none_or(|(real, entry)| {
            *entry != Entry::Missing || self.judge.disk.changed_to(real).is_some()
        });
        let is_pattern = text.starts_with(':') || text.contains(['*', '?', '[', '\\']);
        match role {
            _ if operand.known > Known::Name => self.unknown_argument(operand, run),
            Role::Checkout | Role::Pathspec if is_pattern && !exists => {
                self.unknown_value(EffectKind::Write, operand, operand.span)
            }
            Role::Checkout if !exists && !is_path => {}
            Role::Checkout | Role::Pathspec => self.path(Access::Write, operand, directory),
            // With a path outside the repository, `git diff` compares plain files.
            _ if operand.known == Known::Exact
                && (exists || text.starts_with(['/', '.']) || text.contains("/../")) =>
            {
                self.path(Access::Search, operand, directory);
            }
            _ => {
                let is_exclusion = [":!", ":^", ":(exclude"]
                    .iter()
                    .any(|magic| text.starts_with(magic));
                let path = text.rsplit([':', ')']).next().unwrap_or_default();
                // A bare word that is no file here is a branch, such as `feature/credentials`.
                let names_file = text.contains([':', '*', '?', '['])
                    || (text.contains('.') && !text.contains(".."))
                    || is_path;
                let is_unsure = text.contains(':') && operand.is_unsure_in(path);
                if is_unsure || (names_file && !is_exclusion && could_name_secret(path)) {
                    self.judge
                        .reveal(EffectKind::Read, &operand.shown(), operand.span);
                }
            }
        }
    }
}
