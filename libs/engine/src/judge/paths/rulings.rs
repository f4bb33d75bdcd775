//! What the policy says of one real path. Nothing here is recorded.

use super::places::Place;
use crate::judge::paths::{Access, OnDisk};
use crate::judge::{Judge, Ruling};
use crate::{Cause, Effect, Location, Target};
use scout_policy::{Gate, Key, PathClass, Scope};
use scout_redact::is_secret_name;
use scout_sys::{OsBytes, PathExt};
use std::path::Path;

/// What the path matcher is given to class a directory's files: only a glob for all of them fits
/// it.
const NAME_OF_NO_KIND: &str = "…";

impl Judge<'_> {
    /// A real path, with its place in the session's working tree if it has one.
    pub(crate) fn location(&self, path: &Path) -> Location {
        let relative = self
            .places
            .in_repo(path)
            .filter(|_| !self.places.is_in_other_checkout(path));
        Location {
            absolute: path.to_owned(),
            relative: relative.map(Path::to_owned),
        }
    }

    /// A real path as the target of an effect.
    pub(crate) fn target(&self, path: &Path) -> Target {
        Target::Path(self.location(path))
    }

    /// What writing a file at this real path would come to.
    pub(crate) fn write_ruling(&self, path: &Path) -> Ruling {
        self.class_write(path, self.target(path))
    }

    /// What writing a new file of any name in this directory would come to.
    pub(crate) fn write_inside_ruling(&self, directory: &Path) -> Ruling {
        self.class_write(
            &directory.join(NAME_OF_NO_KIND),
            Target::AnyFileIn(self.location(directory)),
        )
    }

    /// Changing a whole directory is at least as grave as writing its name, or any file inside it.
    pub(super) fn tree_ruling(&self, directory: &Path) -> Ruling {
        let effect = Effect::Tree(self.target(directory));
        let mut gravest = Ruling::new(effect.clone(), Cause::Directory);
        for ruling in [
            self.write_ruling(directory),
            self.write_inside_ruling(directory),
        ] {
            if ruling.cause > gravest.cause {
                gravest = ruling;
            }
        }
        Ruling { effect, ..gravest }
    }

    fn class_write(&self, path: &Path, target: Target) -> Ruling {
        let is_any_file = matches!(target, Target::AnyFileIn(_));
        let ruling = |cause| Ruling::new(Effect::Write(target), cause);
        let Some(relative) = self.places.in_repo(path) else {
            return ruling(match self.places.outside(&self.disk, path) {
                Place::Guard | Place::ToolResults => Cause::SelfProtection,
                Place::AgentNotes => Cause::AgentState,
                Place::Temp if Scope::always_protected(path.as_os_str().as_bytes()).is_some() => {
                    Cause::SelfProtection
                }
                Place::Temp => Cause::TempSpace,
                Place::Shared | Place::Listable | Place::Elsewhere => Cause::OutsideRepo,
            });
        };
        let bytes = relative.as_os_str().as_bytes();
        if Scope::always_protected(bytes).is_some() || self.places.is_guards(path) {
            return ruling(Cause::SelfProtection);
        }
        match self.scope.classify(bytes) {
            PathClass::Protected(glob) => {
                ruling(Cause::Protected).by(Key::ProtectedFileGlobs, glob)
            }
            _ if self.places.is_in_other_checkout(path) => ruling(Cause::OutsideRepo),
            PathClass::Allowed(glob) => ruling(Cause::InScope).by(Key::AllowedFileGlobs, glob),
            PathClass::OutOfScope if self.scope.is_outside_task(bytes) => {
                ruling(Cause::OutsideTask)
            }
            PathClass::OutOfScope if Scope::is_reserved(bytes) => ruling(Cause::OutOfScope),
            PathClass::OutOfScope => ruling(Cause::OutOfScope)
                .fixed_by(Key::AllowedFileGlobs, glob_for(relative, is_any_file)),
        }
    }

    /// What reading or listing this real path would come to.
    pub(crate) fn read_ruling(&self, access: Access, path: &Path) -> Ruling {
        let ruling = |cause| Ruling::new(access.on(self.target(path)), cause);
        let opens = access != Access::List;
        if let Some(relative) = self.places.in_repo(path) {
            return if opens && self.policy.has_gate(Gate::Credential) && is_secret_name(relative) {
                ruling(Cause::Secret).by(Key::ApprovalGates, "credential")
            } else {
                ruling(Cause::Readable)
            };
        }
        let descends = matches!(access, Access::Search | Access::SearchThroughLinks);
        if opens && (is_secret_name(path) || self.places.reaches_copies(&self.disk, path, descends))
        {
            return ruling(Cause::Secret);
        }
        let under_home = self.places.under_home(&self.disk, path);
        if let Some(glob) = self.rules.readable.find(path, under_home)
            && (!self.is_personal(Key::ReadableGlobs, glob)
                || self.may_open_personally(access, path))
        {
            return ruling(Cause::Readable).by(Key::ReadableGlobs, glob);
        }
        match self.places.outside(&self.disk, path) {
            _ if descends && self.places.holds_private_tree(&self.disk, path) => {
                ruling(Cause::OutsideRepo)
            }
            Place::AgentNotes | Place::ToolResults => ruling(Cause::AgentState),
            Place::Temp | Place::Shared => ruling(Cause::Readable),
            Place::Listable if !opens => ruling(Cause::Readable),
            Place::Guard | Place::Listable | Place::Elsewhere => {
                let spelt = under_home
                    .map_or_else(|| path.to_owned(), |relative| Path::new("~").join(relative));
                let beneath = if self.disk.entry(path) == OnDisk::Directory {
                    "/**"
                } else {
                    ""
                };
                let glob = globset::escape(spelt.slashed().trim_end_matches('/')) + beneath;
                ruling(Cause::OutsideRepo).fixed_by(Key::ReadableGlobs, glob)
            }
        }
    }
}

/// The glob for this file alone, or for all that lies beside and beneath it.
fn glob_for(relative: &Path, is_any_file: bool) -> String {
    let escaped = |path: &Path| globset::escape(&path.to_string_lossy());
    match relative.parent() {
        Some(directory) if is_any_file => format!("{}/**", escaped(directory)),
        Some(directory) if !directory.as_os_str().is_empty() => escaped(relative),
        _ => format!("/{}", escaped(relative)),
    }
}
