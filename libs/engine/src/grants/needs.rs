//! Which grants would lift one objection.

use std::path::Path;

use scout_proto::Decision;

use super::{Grant, Repeat, places};
use crate::{Cause, Context, Effect, JudgedEffect, Target};

/// A call that raises objections more often than this gets no grant for its commands.
const MAX_RAISED: usize = 64;

/// A call that would ask, with all of its effects.
pub(super) struct Asking<'a> {
    /// Its command, if it has one.
    pub text: &'a str,
    pub effects: &'a [JudgedEffect],
    pub context: &'a Context,
}

impl Asking<'_> {
    /// The grants that together lift `objection`. None when none may.
    pub(super) fn grants_for(&self, objection: &JudgedEffect) -> Option<Vec<Grant>> {
        if let Some(origin) = objection.origin.as_ref()
            && objection.is_for_want_of_proof()
        {
            let (file, digest) = (origin.file.short().to_owned(), origin.digest.clone());
            return Some(vec![Grant::Lines { file, digest }]);
        }
        let context = self.context;
        let grant = match (&objection.effect, objection.cause) {
            (Effect::Run(run), Cause::Unlisted) if run.words.iter().take(2).eq(["git", "push"]) => {
                let is_ordinary = !self.is_part_of_grave_run(objection);
                let pushes = self.plain_pushes().filter(|_| is_ordinary);
                return pushes.or_else(|| self.for_each_run(objection, |_| None));
            }
            (Effect::Run(_), Cause::Unlisted | Cause::ChangesElsewhere) => {
                return self.for_each_run(objection, |run| run.wider.clone());
            }
            (Effect::Pass(Target::Path(path)), Cause::OutsideRepo) => {
                return self.for_each_run(objection, |run| {
                    let directory = &run.same_call.as_ref()?.directory;
                    let running = places::running_on(&path.absolute, directory, context);
                    running.filter(|_| !run.only_looks && self.enters(directory))
                });
            }
            (Effect::Run(_) | Effect::Pass(_), _) => return self.for_each_run(objection, |_| None),
            (Effect::Enter(Target::Path(directory)), Cause::OutsideRepo) => {
                let directory = &directory.absolute;
                return self.for_each_run(objection, |run| {
                    let running = places::running(directory, context)?;
                    match run.only_looks {
                        true => places::reading(directory, true, context),
                        false => Some(running),
                    }
                });
            }
            (Effect::Request(request), Cause::Unlisted | Cause::Network) => {
                request.fetch.as_ref().map(|fetch| Grant::Get {
                    host: fetch.host.clone(),
                    port: fetch.port,
                })
            }
            (Effect::Tool(name), Cause::Unlisted) if self.effects.len() == 1 => {
                Some(Grant::Tool { name: name.clone() })
            }
            (
                Effect::Read(Target::Path(place)) | Effect::List(Target::Path(place)),
                Cause::OutsideRepo,
            ) => {
                let is_listing = matches!(objection.effect, Effect::List(_));
                places::reading(&place.absolute, is_listing, context)
            }
            (
                Effect::Write(Target::Path(file)),
                Cause::OutOfScope | Cause::OutsideRepo | Cause::Protected,
            ) => places::writing(file, context),
            _ => None,
        };
        grant.map(|grant| vec![grant])
    }

    /// A grant for each run that raises the objection: its `wider` one, or else the same call.
    fn for_each_run(
        &self,
        objection: &JudgedEffect,
        wider: impl Fn(&Repeat) -> Option<Grant>,
    ) -> Option<Vec<Grant>> {
        let raised: usize = self.effects.iter().map(|it| it.raisers.len()).sum();
        if objection.raisers.is_empty()
            || raised > MAX_RAISED
            || self.is_part_of_grave_run(objection)
        {
            return None;
        }
        let grant = |run: &Repeat| {
            wider(run).or_else(|| run.same_call.as_ref()?.grant(self.text, self.effects))
        };
        let raisers = objection.raisers.iter();
        raisers.map(|run| grant(run.as_deref()?)).collect()
    }

    /// Whether the call asks for running a program in this directory.
    fn enters(&self, directory: &Path) -> bool {
        self.effects.iter().any(|judged| {
            matches!(&judged.effect, Effect::Enter(Target::Path(it)) if it.absolute == directory)
        })
    }

    /// A grant for each branch that the call pushes. None unless all are plain pushes of unprotected
    /// branches, and there is one.
    fn plain_pushes(&self) -> Option<Vec<Grant>> {
        let mut grants = Vec::new();
        for judged in self.effects {
            let Effect::Push(push) = &judged.effect else {
                continue;
            };
            if !push.is_plain || judged.decision != Decision::Allow {
                return None;
            }
            grants.push(Grant::Push {
                remote: push.remote.clone()?,
                branch: push.branch.clone()?,
            });
        }
        Some(grants).filter(|grants| !grants.is_empty())
    }

    /// Whether the same command does something that a person must decide each time.
    fn is_part_of_grave_run(&self, objection: &JudgedEffect) -> bool {
        self.effects.iter().any(|other| {
            let is_grave = matches!(
                other.cause,
                Cause::Grave
                    | Cause::AlwaysAskCommand
                    | Cause::ProtectedBranch
                    | Cause::UnknownValue
            );
            // An effect without a place in the text may come from anywhere.
            let spans = other.span.zip(objection.span);
            let is_covered_by_its_lines = other.origin.is_some() && other.is_for_want_of_proof();
            is_grave
                && !is_covered_by_its_lines
                && spans.is_none_or(|(a, b)| a.start < b.end && b.start < a.end)
        })
    }
}
