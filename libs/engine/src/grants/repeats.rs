//! What a later run must share with an approved one, and the grant for the very same call.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use scout_repo::Checkout;
use scout_repo::files::read_limited;
use scout_sys::OsBytes;
use sha2::{Digest, Sha256};

use super::Grant;
use crate::{Cause, Effect, JudgedEffect, Target};

/// More would take too long to hash for each call.
const MAX_FILE_BYTES: u64 = 8 << 20;
const MAX_FILES: usize = 16;

/// Which later runs a yes to one run could cover.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Repeat {
    /// The grant for its program's reads, or for its subcommand.
    pub wider: Option<Grant>,
    /// None where not even the same call is safe to cover.
    pub same_call: Option<SameCall>,
    /// It changes nothing in the directory where it runs.
    pub only_looks: bool,
}

/// What makes two runs the same call.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct SameCall {
    pub directory: PathBuf,
    /// Its words, variables and input.
    pub facts: Vec<String>,
    /// The files that it may run, of which most are not there.
    pub files: Vec<PathBuf>,
    pub goes_by_the_branch: bool,
    /// Some fact is not known in advance. The call's whole text stands in for it, with the contents
    /// of each file that the call reads.
    pub needs_whole_call: bool,
}

type Objection = (Cause, Effect);

/// The runs that raise one objection. `None` is where something other than a run does.
pub(crate) type Raisers = Vec<Option<Arc<Repeat>>>;

/// Each time that an objection was raised in a call, with the run that raised it.
#[derive(Default)]
pub(crate) struct Raised {
    all: Vec<(Objection, Option<Arc<Repeat>>)>,
    /// The places in `all` of those that no run has claimed.
    unclaimed: Vec<usize>,
}

impl Raised {
    pub(crate) fn push(&mut self, cause: Cause, effect: &Effect) {
        if !cause.allows() {
            self.unclaimed.push(self.all.len());
            self.all.push(((cause, effect.clone()), None));
        }
    }

    /// How many objections no run has claimed.
    pub(crate) fn unclaimed(&self) -> usize {
        self.unclaimed.len()
    }

    /// Gives a run the objections that were raised since there were `before` unclaimed ones.
    pub(crate) fn claim(&mut self, before: usize, repeat: Repeat) {
        let repeat = Arc::new(repeat);
        for at in self.unclaimed.split_off(before) {
            if let Some((_, raiser)) = self.all.get_mut(at) {
                *raiser = Some(Arc::clone(&repeat));
            }
        }
    }

    pub(crate) fn by_objection(self) -> HashMap<Objection, Raisers> {
        let mut raisers = HashMap::<_, Raisers>::new();
        for (objection, raiser) in self.all {
            raisers.entry(objection).or_default().push(raiser);
        }
        raisers
    }
}

impl SameCall {
    /// None if a file that it runs cannot be read, or is changed by the call itself. `all` are the
    /// effects of the call with this `text`.
    pub(super) fn grant(&self, text: &str, all: &[JudgedEffect]) -> Option<Grant> {
        let mut digest = Sha256::new();
        let mut add = |fact: &[u8]| {
            digest.update(fact.len().to_le_bytes());
            digest.update(fact);
        };
        add(self.directory.as_os_str().as_bytes());
        self.facts.iter().for_each(|fact| add(fact.as_bytes()));
        if self.goes_by_the_branch {
            let branch = Checkout::discover(&self.directory).ok()?.head().branch;
            add(branch.unwrap_or_default().as_bytes());
        }
        let mut files = self.files.clone();
        if self.needs_whole_call {
            add(text.as_bytes());
            files.extend(all.iter().filter_map(|judged| match &judged.effect {
                Effect::Read(Target::Path(file)) => Some(file.absolute.clone()),
                _ => None,
            }));
        }
        let mut count = 0;
        for file in files {
            let file = scout_sys::files::canonical(&file).unwrap_or(file);
            if all.iter().any(|it| may_change(&it.effect, &file)) {
                return None;
            }
            if file.is_file() {
                count += 1;
                add(&read_limited(&file, MAX_FILE_BYTES)
                    .ok()
                    .filter(|_| count <= MAX_FILES)?);
            }
        }
        Some(Grant::SameCall {
            digest: format!("{:x}", digest.finalize()),
            runs_files: count > 0,
        })
    }
}

/// Whether another part of the same call could replace the file before it runs.
fn may_change(effect: &Effect, file: &Path) -> bool {
    match effect {
        Effect::Write(target) | Effect::Tree(target) => match target {
            Target::Path(place) => file.starts_with(&place.absolute),
            Target::AnyFileIn(place) => file.starts_with(&place.absolute) && file.is_file(),
            Target::Pattern(_) | Target::Unresolved(_) => true,
        },
        _ => false,
    }
}
