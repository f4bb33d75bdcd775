//! A working tree in the middle of a task, and the commands that are judged in it.

use std::thread;
use std::time::Duration;

use anyhow::Result;
use scout_engine::{Context, Engine};
use scout_policy::{Effective, Layers};
use scout_proto::Decision;
use scout_repo::Checkout;

use crate::Subject;

const TRACKED_FILES: usize = 200;
const CHANGED_FILES: usize = 10;
const UNTRACKED_FILES: usize = 5;

/// Gives the repository sources, of which some are changed or untracked, and an ignored `.env`.
pub(crate) fn start_work(subject: &Subject) {
    let sandbox = &subject.sandbox;
    let name = |file: usize| format!("src/{}/{file}.txt", file % 20);
    for file in 0..TRACKED_FILES {
        sandbox.write(name(file), "text\n");
    }
    sandbox.write(".gitignore", ".env\n");
    sandbox.write(
        ".env",
        format!("API_TOKEN=v{:x}/Zq\n", 0x9e37_79b9_7f4a_u64),
    );
    // Git must read again any file that is as new as its index.
    thread::sleep(Duration::from_secs(2));
    sandbox.commit("Add sources");
    for file in (0..CHANGED_FILES).chain(TRACKED_FILES..TRACKED_FILES + UNTRACKED_FILES) {
        sandbox.write(name(file), format!("edit {file}\n"));
    }
}

/// A corpus, split by whether the hook must save copies before it answers.
pub(crate) struct Commands {
    pub(crate) plain: Vec<String>,
    pub(crate) saving: Vec<String>,
}

impl Commands {
    pub(crate) fn sorted_in(subject: &Subject, commands: &[String]) -> Result<Self> {
        let checkout = Checkout::discover(&subject.sandbox.repo)?;
        let engine = Engine::new(&Effective::in_checkout(&checkout, Layers::default())?)?;
        let context = Context {
            home: Some(subject.sandbox.home.clone()),
            ..Context::bare(checkout)
        };
        let (saving, plain) = commands.iter().cloned().partition(|command| {
            let verdict = engine.judge_command(&subject.at_home(command), &context);
            verdict.decision != Decision::Deny && !verdict.losses.only_creates()
        });
        Ok(Self { plain, saving })
    }
}
