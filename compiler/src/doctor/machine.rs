//! What the guard needs of the machine: a git that opens the repository, and somewhere to keep its
//! state.

use std::path::Path;
use std::{fs, io};

use scout_agents::setup::health::{Diagnosis, RUN_AGAIN, fail, pass, warn};
use scout_proto::state;
use scout_repo::Checkout;
use scout_repo::git::Git;

pub(super) fn git(checkout: &Checkout) -> Diagnosis {
    if !checkout.git_dir.exists() {
        return warn(
            "this is no git repository, so only the hook applies",
            "run `git init`",
        );
    }
    let Err(error) = Git::new(&checkout.root).run(["rev-parse", "--git-dir"]) else {
        return pass("git opens the repository");
    };
    let fault = format!("{error}, so no turn and no branch can be checked");
    if fault.contains("dubious ownership") {
        return fail(
            fault,
            "make the checkout yours, or add it to git's `safe.directory`",
        );
    }
    fail(fault, &format!("get `git status` to work {RUN_AGAIN}"))
}

pub(super) fn state_directory() -> Diagnosis {
    let Some(directory) = state::directory() else {
        return fail("there is no home directory to keep state in", "set `HOME`");
    };
    match try_writing(&directory) {
        Ok(()) => pass("the daemon can keep its state"),
        Err(error) => fail(
            format!(
                "the daemon cannot keep its state in `{}`, so turns go unchecked: {error}",
                directory.display()
            ),
            &format!("make it a writable directory of yours {RUN_AGAIN}"),
        ),
    }
}

/// Each part of the daemon has a directory of its own in this one.
fn try_writing(directory: &Path) -> io::Result<()> {
    state::create_private(directory)?;
    tempfile::tempfile_in(directory)?;
    for entry in fs::read_dir(directory)? {
        let part = entry?.path();
        if part.is_dir() {
            tempfile::tempfile_in(part)?;
        }
    }
    Ok(())
}

/// Stands in for the checks that would describe the sandbox rather than the hook, which runs
/// outside it.
pub(super) fn sandbox(agent: &str) -> Diagnosis {
    warn(
        format!(
            "inside {agent}'s sandbox, the hook and the places that it writes to cannot be tried"
        ),
        "run `frontier-scout doctor` in your own terminal",
    )
}
