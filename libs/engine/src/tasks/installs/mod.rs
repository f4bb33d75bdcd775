//! An install whose manifest has gained a package or a registry asks, as adding it by name would.
//!
//! `sources` finds the manifests that a command reads, and `manifests` says what each one names.

mod manifests;
mod sources;

use super::origin::{Difference, Origin};
use super::read::words::Words;
use super::read::{Files, Plan};
use super::versions::{Comparison, Present};
use crate::judge::limits::Limit;
use crate::judge::{Judge, Ruling};
use crate::list::has;
use crate::programs::CommandLine;
use crate::values::Argument;
use crate::{Cause, Effect, Span};
use manifests::Named;
use sources::Install;
use std::path::Path;

/// The programs that may install packages.
pub(super) const PROGRAMS: &str =
    "bun bundle cargo composer npm pdm pip pipenv pnpm poetry uv yarn";
/// How many gained names a reason gives.
const MAX_SHOWN: usize = 8;

/// A quick test of whether a command may be an install.
pub(super) fn may_install(line: &CommandLine) -> bool {
    has(PROGRAMS, line.family())
}

/// Objects to each package and registry that an install's manifests have gained.
pub(super) fn check(judge: &mut Judge, words: Words, directory: &Path, span: Span) {
    let program = words.program;
    let command = format!("{program} {}", words.subcommand)
        .trim_end()
        .to_owned();
    let present = Present::new(judge);
    let mut plan = Plan::new(&present);
    let install = Install::of(&mut plan, words, directory);
    install
        .manifests
        .iter()
        .for_each(|(file, _)| _ = present.text(file));
    let (mut found, mut rewritten) = (Vec::new(), Vec::new());
    let mut is_too_large = false;
    for (file, comparison) in present.differences() {
        let Some((_, format)) = install.manifests.iter().find(|(it, _)| *it == file) else {
            continue;
        };
        let then = match comparison {
            Comparison::Differs(then) => format.names(&then.unwrap_or_default()),
            Comparison::Rewritten => {
                rewritten.push(file);
                continue;
            }
            Comparison::TooLarge => {
                is_too_large = true;
                continue;
            }
            Comparison::Same | Comparison::NoHistory => continue,
        };
        let mut gained = format.names(&present.text(&file).unwrap_or_default());
        gained.retain(|named| {
            !then.contains(named) && !install.has_already(&mut plan, &file, *format, named)
        });
        found.push((file, gained));
    }
    rewritten
        .iter()
        .for_each(|file| judge.object_to_rewritten(file, span));
    if is_too_large {
        judge.past_limit(Limit::ComparedBytes, span);
    }
    let adds = format!("{program} {}", install.adds);
    let adding = Argument::all(&adds.split(' ').map(str::to_owned).collect::<Vec<_>>());
    // `npm install` is listed for what the manifest names, so only `npm add` says more.
    let may_add = install.adds == "add" && judge.rules.listed.find(&adding, None).is_some();
    for (file, gained) in found {
        let (packages, registries): (Vec<_>, Vec<_>) = gained
            .iter()
            .partition(|it| matches!(it, Named::Package { .. }));
        for (named, cause) in [(registries, Cause::ActingFlag), (packages, Cause::Unlisted)] {
            if named.is_empty() || (may_add && cause == Cause::Unlisted) {
                continue;
            }
            let mut names: Vec<_> = named.iter().take(MAX_SHOWN).map(|it| it.shown()).collect();
            let ruling = Ruling::new(Effect::run(&command), cause).saying(match cause {
                Cause::Unlisted => {
                    "installs a new package, whose code can do anything that you can"
                }
                _ => "fetches packages from another source",
            });
            names.extend((named.len() > MAX_SHOWN).then(|| "…".to_owned()));
            let origin = Origin::new(
                judge,
                &file,
                Difference::Gained(names),
                &format!("{named:?}"),
            );
            judge.record_from(origin, ruling, span);
        }
    }
}
