//! Makes the copies before a call, and notes how the call ended.

use std::io;
use std::path::PathBuf;

use jiff::Timestamp;
use scout_policy::Effective;
use scout_repo::Checkout;
use scout_repo::losses::{Authorship, Fate, Findings, Losses, Uncopied, Unseen};

use crate::findings;
use crate::limits::{Budget, SMALL_FILE_BYTES};
use crate::log::{Call, Ending, Line, Sighting, Version, stamp_of_file};
use crate::plan::Plan;
use crate::store::Store;

/// The call for which copies are made.
#[derive(Debug, Clone)]
pub struct Caller {
    /// What `undo --call` takes.
    pub id: String,
    /// The agent's session. None for a person's own command.
    pub session: Option<String>,
    /// A redacted line that tells a person which call it was.
    pub summary: String,
    /// The working tree that it runs in.
    pub checkout: Checkout,
    at: Timestamp,
}

impl Caller {
    /// A call with a new id.
    pub fn new(checkout: Checkout, session: Option<String>, summary: String) -> Self {
        Self {
            id: format!("{:010x}", fastrand::u64(..1 << 40)),
            session,
            summary,
            checkout,
            at: Timestamp::now(),
        }
    }

    pub(crate) fn line(&self, authorship: Authorship) -> Call {
        Call {
            id: self.id.clone(),
            at: self.at,
            session: self.session.clone(),
            summary: self.summary.clone(),
            root: self.checkout.root.clone(),
            head: self.checkout.head().commit,
            reaches_all: false,
            authorship,
            sightings: Vec::new(),
        }
    }
}

/// The result of [`Store::save`].
#[derive(Debug, Default)]
pub struct Saved {
    /// The files that were copied for this call.
    pub files: Vec<PathBuf>,
    /// What the engine must know to decide the call.
    pub findings: Findings,
    /// A failure that the findings do not tell of, since it is about no loss that was seen.
    pub trouble: Option<io::Error>,
}

impl Store {
    /// Copies what a call could destroy. When this returns, each copy is complete and in the log.
    /// What `secret_files` gives is copied too before code that we cannot see into.
    pub fn save(
        &self,
        caller: &Caller,
        losses: &Losses,
        policy: &Effective,
        secret_files: impl FnOnce() -> Vec<PathBuf>,
    ) -> Saved {
        let mut call = caller.line(losses.authorship);
        let mut plan = Plan::of(losses, &caller.checkout.root, policy);
        let mut saved = Saved::default();
        let logged = self.hold().and_then(|_lock| {
            self.copy_named(&mut plan, &mut call);
            if losses.unseen != Unseen::Nothing && caller.checkout.git_dir.exists() {
                let swept = self.copy_unnamed(&mut plan, losses.unseen, secret_files, &mut call);
                saved.trouble = swept.err();
            }
            let has_copy = |it: &&Sighting| it.version.as_ref().is_some_and(|it| it.copy.is_some());
            let copied = call.sightings.iter().filter(has_copy);
            let copied = copied.map(|it| it.path.clone()).collect();
            self.append(&Line::Call(call)).map(|()| copied)
        });
        match logged {
            Ok(copied) => saved.files = copied,
            Err(error) => {
                plan.refuse_all(&Uncopied::Failed(error.to_string()));
                saved.trouble = Some(error);
            }
        }
        let own = (caller.session.as_deref()).filter(|_| saved.trouble.is_none());
        saved.findings = findings::of(&plan, own.map(|session| (self, session)));
        saved
    }

    /// Notes a call that only creates files. It copies nothing, so the call may have begun.
    pub fn note_creations(&self, caller: &Caller, losses: &Losses) -> io::Result<()> {
        let absent = |(path, fate): (&PathBuf, &Fate)| Sighting {
            path: path.clone(),
            fate: Some(*fate),
            version: None,
        };
        let _lock = self.hold()?;
        self.append(&Line::Call(Call {
            sightings: losses.files.iter().map(absent).collect(),
            ..caller.line(losses.authorship)
        }))
    }

    /// Notes that a call has run, and how it left the files that it wrote.
    pub fn note_end(&self, id: &str, written: impl Iterator<Item = PathBuf>) -> io::Result<()> {
        let ending = Ending {
            left: written.filter_map(|path| stamp_of_file(&path)).collect(),
            at: Timestamp::now(),
        };
        let _lock = self.hold()?;
        self.append(&Line::Ended(id.to_owned(), ending))
    }

    /// Notes how a turn has left the files that it changed, so that what a person then does to
    /// any file is not put down to the turn's last call.
    pub(crate) fn note_pause(
        &self,
        checkout: &Checkout,
        session: &str,
        changed: impl IntoIterator<Item = PathBuf>,
    ) -> io::Result<()> {
        let _lock = self.hold()?;
        let mut budget = Budget::FULL;
        let sight = |path: PathBuf| Sighting {
            version: stamp_of_file(&path).map(|stamp| {
                let is_small = stamp.size <= SMALL_FILE_BYTES;
                let fits = budget.spend(stamp.size).ok().filter(|()| is_small);
                let copied = fits.and_then(|()| self.copy_in(&path, stamp).ok());
                copied.unwrap_or(Version { stamp, copy: None })
            }),
            path,
            fate: None,
        };
        let pause = Caller::new(checkout.clone(), None, String::new()).line(Authorship::Nothing);
        self.append(&Line::Call(Call {
            reaches_all: true,
            sightings: changed.into_iter().map(sight).collect(),
            ..pause
        }))?;
        self.append(&Line::TurnEnded(session.to_owned()))
    }

    fn copy_named(&self, plan: &mut Plan, call: &mut Call) {
        for (path, (fate, stamp)) in &plan.files {
            let version = stamp.map(|stamp| {
                let uncopied = Version { stamp, copy: None };
                if plan.refused.contains_key(path) {
                    return uncopied;
                }
                self.copy_in(path, stamp).unwrap_or_else(|error| {
                    (plan.refused).insert(path.clone(), Uncopied::Failed(error.to_string()));
                    uncopied
                })
            });
            call.sightings.push(Sighting {
                path: path.clone(),
                fate: Some(*fate),
                version,
            });
        }
    }
}
