//! Puts copies back. What is there is copied first, and nothing is ever deleted.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use scout_repo::losses::{Authorship, Fate};
use scout_sys::files;

use crate::limits::{FILE_BYTES, PAST_FILE_LIMIT};
use crate::log::{Line, Sighting, Version, stamp_of_file};
use crate::losses::Replaced;
use crate::save::Caller;
use crate::store::{Draft, Store, path_of};

/// What a person asks to get back.
#[derive(Debug, Clone, Copy)]
pub enum Wanted<'a> {
    /// A file's newest copy that differs from what is there. For a directory, all that the last
    /// call to destroy anything in it destroyed there.
    Path(&'a Path),
    /// All that the call with this id destroyed.
    Call(&'a str),
}

/// One file to put back.
#[derive(Debug, Clone)]
pub struct Restoration {
    /// Its absolute path.
    pub path: PathBuf,
    /// When the call was made that replaced it.
    pub lost_at: Timestamp,
    version: Version,
}

impl Store {
    /// The copies that would bring back what is wanted. None of them equals what is there.
    pub fn restorations(&self, wanted: Wanted) -> io::Result<Vec<Restoration>> {
        let history = self.history()?;
        let find = || {
            history.replaced(|path, _, call| match wanted {
                Wanted::Path(top) => path.starts_with(top),
                Wanted::Call(id) => call.id == id,
            })
        };
        let mut replaced = find();
        if matches!(wanted, Wanted::Path(_)) {
            // A copy of what git holds is taken only if there is no other.
            let newest = self.weigh(&history, find()).into_iter().next();
            let last = replaced.last().map(|it| it.by.1.id.clone());
            let id = newest.map(|loss| loss.call).or(last);
            replaced.retain(|it| Some(&it.by.1.id) == id.as_ref());
        }
        let restoration = |it: &Replaced| Restoration {
            path: it.path.to_owned(),
            lost_at: it.by.1.at,
            version: it.version.clone(),
        };
        let by_path: BTreeMap<_, _> = replaced
            .iter()
            .map(|it| (it.path, restoration(it)))
            .collect();
        Ok(by_path.into_values().collect())
    }

    /// Whether the log has a call with this id.
    pub fn has_call(&self, id: &str) -> io::Result<bool> {
        Ok(self.history()?.calls.iter().any(|call| call.id == id))
    }

    /// Puts files back, and gives the result for each. This is a call like any other, so it can be
    /// undone in turn. If it fails as a whole, no file has changed.
    pub fn restore(
        &self,
        caller: &Caller,
        restorations: &[Restoration],
    ) -> io::Result<Vec<io::Result<()>>> {
        let _lock = self.hold()?;
        let mut call = caller.line(Authorship::Nothing);
        let mut paths = HashSet::new();
        let mut ready = Vec::new();
        for Restoration { path, .. } in restorations {
            let kept = self.keep(path).map(|version| {
                call.sightings.extend(paths.insert(path).then(|| Sighting {
                    path: path.clone(),
                    fate: Some(Fate::Edited),
                    version,
                }));
            });
            ready.push(kept);
        }
        self.append(&Line::Call(call))?;
        let results = restorations.iter().zip(ready);
        Ok(results
            .map(|(it, kept)| kept.and_then(|()| self.put_back(it)))
            .collect())
    }

    /// Copies a file that one of our own commands is about to replace.
    pub fn save_file(&self, caller: &Caller, path: &Path) -> io::Result<()> {
        let _lock = self.hold()?;
        let mut call = caller.line(Authorship::Nothing);
        call.sightings.push(Sighting {
            path: path.to_owned(),
            fate: Some(Fate::Replaced),
            version: self.keep(path)?,
        });
        self.append(&Line::Call(call))
    }

    /// Copies what is at a path, all the way to the disk, so that it may be replaced.
    fn keep(&self, path: &Path) -> io::Result<Option<Version>> {
        let Some(stamp) = stamp_of_file(path) else {
            return match path.symlink_metadata() {
                Ok(_) => Err(io::Error::other(
                    "something that is no file is there; move it away",
                )),
                Err(_) => Ok(None),
            };
        };
        if stamp.size > FILE_BYTES {
            let why = format!(
                "the file that is there cannot be kept, as {PAST_FILE_LIMIT}; move it away"
            );
            return Err(io::Error::other(why));
        }
        let version = self.copy_in(path, stamp)?;
        self.contents(&version)?;
        let copy = self
            .copies()
            .join(version.copy.as_deref().unwrap_or_default());
        fs::File::options().write(true).open(copy)?.sync_all()?;
        Ok(Some(version))
    }

    fn put_back(&self, Restoration { path, version, .. }: &Restoration) -> io::Result<()> {
        let contents = self.contents(version)?;
        let directory = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
        let nearest = directory
            .ancestors()
            .find(|it| it.symlink_metadata().is_ok());
        if let Some(nearest) = nearest
            && files::canonical(nearest)? != nearest
        {
            return Err(io::Error::other(
                "a directory above it is now a symlink; move that away",
            ));
        }
        fs::create_dir_all(directory)?;
        let draft = Draft::within(directory);
        if version.is_symlink() {
            files::symlink(path_of(&contents), &draft.0)?;
        } else {
            files::create_private_file(&draft.0)?.write_all(&contents)?;
            files::set_mode(&draft.0, version.stamp.mode & 0o7777)?;
        }
        fs::rename(&draft.0, path)
    }
}
