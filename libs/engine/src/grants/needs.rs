//! Which grants would lift one objection.

use scout_proto::Decision;

use super::{Grant, places, programs};
use crate::programs::stakes::listing::stake_of_words;
use crate::{Cause, Context, Effect, JudgedEffect, Stake, Target};

/// The grants that together lift `objection`. Empty when none may. `all` are the call's effects.
pub(super) fn grants_for(
    objection: &JudgedEffect,
    all: &[JudgedEffect],
    context: &Context,
) -> Vec<Grant> {
    let grant = match (&objection.effect, objection.cause) {
        (Effect::Run(invocation), Cause::Unlisted | Cause::ProgramByPath) => {
            if is_out_of_the_ordinary(objection, all) {
                return Vec::new();
            }
            if invocation.words.iter().take(2).eq(["git", "push"]) {
                return pushes(all).unwrap_or_default();
            }
            programs::grant_for(invocation, objection.cause, all)
        }
        (Effect::Request(request), Cause::Unlisted | Cause::Network) => {
            request.fetch.as_ref().map(|fetch| Grant::Get {
                host: fetch.host.clone(),
                port: fetch.port,
            })
        }
        (Effect::Tool(name), Cause::Unlisted) if all.len() == 1 => {
            Some(Grant::Tool { name: name.clone() })
        }
        (
            Effect::Read(Target::Path(place)) | Effect::List(Target::Path(place)),
            Cause::OutsideRepo,
        ) => {
            let is_listing = matches!(objection.effect, Effect::List(_));
            places::reading(&place.absolute, is_listing, context)
        }
        (Effect::Enter(Target::Path(directory)), Cause::OutsideRepo) => {
            places::running(&directory.absolute, context)
        }
        (Effect::Write(Target::Path(file)), Cause::OutOfScope | Cause::OutsideRepo) => {
            places::writing(&file.absolute)
        }
        _ => None,
    };
    grant.into_iter().collect()
}

/// A grant for each branch that the call pushes. None unless all are plain pushes of unprotected
/// branches.
fn pushes(all: &[JudgedEffect]) -> Option<Vec<Grant>> {
    let mut grants = Vec::new();
    for judged in all {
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
    Some(grants)
}

/// Whether the same command is also objected to for inline code, an acting flag or the like,
/// or is started by a program such as `sudo`.
fn is_out_of_the_ordinary(run: &JudgedEffect, all: &[JudgedEffect]) -> bool {
    all.iter().any(|other| {
        let is_unusual = matches!(
            other.cause,
            Cause::InlineCode | Cause::ActingFlag | Cause::UnknownFlag | Cause::AlwaysAskCommand
        );
        let is_general_runner = match &other.effect {
            Effect::Run(outer) if other.cause == Cause::Unlisted && other.effect != run.effect => {
                stake_of_words(&outer.words) == Stake::RunsAnything
            }
            _ => false,
        };
        (is_unusual || is_general_runner) && is_part_of(other, run)
    })
}

/// Whether an effect comes from the text of this run. Without a place in the text, it may.
fn is_part_of(effect: &JudgedEffect, run: &JudgedEffect) -> bool {
    match (effect.span, run.span) {
        (Some(part), Some(whole)) => part.start < whole.end && whole.start < part.end,
        _ => true,
    }
}
