//! Removes the files of sessions that are long over, and the saved copies past their limits.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use scout_proto::state::{self, SESSIONS_DIR};

use crate::turn::TURNS_DIR;

/// As long as an agent keeps a session to resume.
const KEEP: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Prunes on a thread of its own, for which no event waits. What a process leaves undone, the next
/// one does.
pub(crate) fn start() {
    static RUNNING: Mutex<()> = Mutex::new(());
    let work = || {
        if let (Ok(_running), Some(ours)) = (RUNNING.try_lock(), state::directory()) {
            children(&ours.join(SESSIONS_DIR)).for_each(|checkout| prune_checkout(&checkout));
            let turns = children(&ours.join(TURNS_DIR));
            turns
                .filter(|file| is_old(file))
                .for_each(|file| _ = fs::remove_file(file));
            if let Err(error) = scout_undo::prune_all() {
                crate::log::note(format_args!("cannot prune the saved copies: {error}"));
            }
        }
    };
    thread::Builder::new().spawn(work).ok();
}

/// A checkout's own files, such as a held policy, go with its last session.
fn prune_checkout(checkout: &Path) {
    let mut is_in_use = !is_old(checkout);
    for session in children(checkout).filter(|entry| entry.is_dir()) {
        if is_old(&session) && children(&session).all(|file| is_old(&file)) {
            fs::remove_dir_all(session).ok();
        } else {
            is_in_use = true;
        }
    }
    if !is_in_use {
        fs::remove_dir_all(checkout).ok();
    }
}

fn children(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

fn is_old(path: &Path) -> bool {
    let modified = path.metadata().and_then(|metadata| metadata.modified());
    modified.is_ok_and(|time| time < SystemTime::now() - KEEP)
}
