//! Makes the copies before a call, and notes how the call ended.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

use jiff::Timestamp;
use scout_policy::Effective;
use scout_repo::Checkout;
use scout_repo::losses::{Authorship, Fate, Findings, Losses, Uncopied, Unseen};
use scout_sys::stamp::Stamp;

use crate::history::Seen;
use crate::limits::{Budget, CALL_FILES, RENEWAL, SLOW_LISTING};
use crate::log::{Call, Ending, Line, Sighting, Version, stamp_of_file};
use crate::plan::Plan;
use crate::store::Store;
use crate::{findings, plan};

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
    /// `secret_files` are copied too before code that we cannot see into.
    pub fn save(
        &self,
        caller: &Caller,
        losses: &Losses,
        policy: &Effective,
        secret_files: &[PathBuf],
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
                let fits = budget.spend(stamp.size).ok();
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

    /// Copies the files at risk that have changed since their last copy, and notes which of the
    /// files that were sighted earlier have since gone or become clean.
    fn copy_unnamed(
        &self,
        plan: &mut Plan,
        unseen: Unseen,
        secret_files: &[PathBuf],
        call: &mut Call,
    ) -> io::Result<()> {
        // A formatter's changes are the agent's only where all that was there before is on record.
        let authorship = call.authorship;
        if authorship == Authorship::AllChanges {
            call.authorship = Authorship::NamedFiles;
        }
        let (at_risk, is_fresh) = self.files_at_risk(plan.worthless, unseen, call)?;
        let history = self.history()?;
        let (mut looked_at, mut failure) = (HashSet::new(), Ok(()));
        let mut sightings = Vec::new();
        let mut note = |path: &Path, version| {
            sightings.push(Sighting {
                path: path.to_owned(),
                fate: None,
                version,
            });
        };
        for path in secret_files.iter().chain(&at_risk).take(CALL_FILES) {
            let Some(stamp) = stamp_of_file(path) else {
                continue;
            };
            let is_new = looked_at.insert(path.as_os_str()) && !plan.files.contains_key(path);
            let last = history.of(path).next_back();
            if !is_new || last.is_some_and(|last| still_holds(last, &stamp, call.at)) {
                continue;
            }
            let uncopied = Version { stamp, copy: None };
            let version = match plan.budget.spend(stamp.size) {
                Ok(()) => self.copy_in(path, stamp).unwrap_or_else(|error| {
                    if !is_about_one_file(&error) {
                        failure = Err(error);
                    }
                    uncopied
                }),
                Err(_) => uncopied,
            };
            if version.copy.is_some() || last.and_then(|it| it.version) != Some(&version) {
                note(path, Some(version));
            }
        }
        for (path, last) in history.latest() {
            if let Some(version) = last.version
                && !looked_at.contains(path.as_os_str())
                && last.call.root == call.root
                && !plan.files.contains_key(path)
                && stamp_of_file(path) != Some(version.stamp)
            {
                note(path, None);
            }
        }
        call.sightings.extend(sightings);
        call.reaches_all = true;
        if is_fresh && secret_files.len() + at_risk.len() <= CALL_FILES {
            call.authorship = authorship;
        }
        failure
    }

    /// The files at risk, and whether git has listed them just now.
    fn files_at_risk(
        &self,
        worthless: plan::Worthless,
        unseen: Unseen,
        call: &Call,
    ) -> io::Result<(Vec<PathBuf>, bool)> {
        let history = self.history()?;
        if let Some(listed) = history.slow_listings.get(&call.root) {
            let own = history.calls.iter().filter(|it| it.session == call.session);
            let named = own
                .flat_map(|it| &it.sightings)
                .filter(|it| it.fate.is_some());
            let named: HashSet<_> = named.map(|it| &it.path).collect();
            let named = named.into_iter().filter(|it| it.starts_with(&call.root));
            return Ok((named.chain(listed).cloned().collect(), false));
        }
        drop(history);
        let started = Instant::now();
        let listed = worthless.files_at_risk(unseen);
        if started.elapsed() > SLOW_LISTING {
            let kept = listed.as_ref().cloned().unwrap_or_default();
            self.history()?
                .slow_listings
                .insert(call.root.clone(), kept);
        }
        Ok((listed?, true))
    }
}

/// Whether an earlier sighting has a copy of the file as it is now, and is not about to expire.
fn still_holds(last: Seen, stamp: &Stamp, now: Timestamp) -> bool {
    last.version
        .is_some_and(|it| it.stamp == *stamp && it.copy.is_some())
        && stamp.was_settled_at(last.call.at)
        && now.duration_since(last.call.at) < RENEWAL
}

/// A file that has just gone, or that the user may not read, is no fault of the store's.
fn is_about_one_file(error: &io::Error) -> bool {
    use io::ErrorKind::{NotFound, PermissionDenied};
    matches!(error.kind(), NotFound | PermissionDenied)
}
