//! Judges a word of a command as a path, however much of it is known.

use crate::judge::Judge;
use crate::judge::paths::{Access, Directory};
use crate::values::{Argument, Known, Value};
use crate::{Cause, Span, Target};
use std::path::Path;

impl Judge<'_> {
    pub(crate) fn path(&mut self, access: Access, path: &Argument, directory: Option<&Directory>) {
        let depth = directory.map_or(0, |directory| directory.real.as_os_str().len() / 8);
        if !self.spend(path.text.len() + depth, path.span) {
            return;
        }
        // A glob that was judged earlier may be expanded later, and would take this name for a
        // flag.
        let is_like_flag = || {
            path.text
                .rsplit(std::path::is_separator)
                .next()
                .is_some_and(|name| name.starts_with('-'))
        };
        let is_racy = (self.progress.concurrent || self.progress.pipes.inside) && is_like_flag();
        if access.writes() && is_racy {
            return self.unknown_path(Access::Write, path, path.span);
        }
        if let Some(root) = path.root_of_future_file().filter(|_| !access.writes()) {
            // Reading a file that may appear there is no more than searching all of them.
            let of_all = match access {
                Access::Read => Access::Search,
                other => other,
            };
            return self.access(of_all, directory, Path::new(root), Some(path.span));
        }
        if !access.writes() && access != Access::SearchThroughLinks && path.is_in_go_modules() {
            return self.note(
                access.on(Target::unresolved(path)),
                Cause::Readable,
                path.span,
            );
        }
        if path.known == Known::Exact || self.is_numbered_temp_file(path, directory) {
            self.access(access, directory, Path::new(&path.text), Some(path.span));
        } else {
            self.unknown_path(access, path, path.span);
        }
    }

    /// As in `/tmp/run-$$.log`, where no number could make it another kind of path.
    fn is_numbered_temp_file(&self, path: &Argument, directory: Option<&Directory>) -> bool {
        let Some((parent, name)) = path
            .text
            .rsplit_once('/')
            .filter(|_| path.known == Known::Number)
        else {
            return false;
        };
        let is_temp =
            |(real, _): (std::path::PathBuf, _)| self.write_ruling(&real).cause == Cause::TempSpace;
        !path.is_unsure_in(parent)
            && name.starts_with(|first: char| first.is_ascii_alphabetic())
            && self
                .disk
                .resolve(directory, Path::new(&path.text))
                .is_some_and(is_temp)
    }

    /// Objects to a use of a path that cannot be worked out.
    pub(crate) fn unknown_path(&mut self, access: Access, path: &Value, span: Span) {
        self.note(
            access.on(Target::unresolved(path)),
            Cause::UnknownValue,
            span,
        );
    }
}
