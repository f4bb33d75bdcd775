//! What the name of a script or target says about it.

use scout_engine::is_grave_word;

use super::Stake;
use crate::scan::tree::split;
use crate::scan::words;

#[rustfmt::skip]
pub(super) const ROUTINE: &[&str] = &[
    "analyse", "analyze", "bench", "build", "check", "checks", "clippy", "codegen", "compile", "cover", "coverage",
    "fmt", "format", "gen", "generate", "lint", "spec", "test", "tests", "tidy", "tsc", "type", "typecheck", "typegen",
    "types", "validate", "verify", "vet",
];
/// Routine as a whole name only: `fix` formats code, while `fix-accounts` may do anything.
const ROUTINE_ALONE: &[&str] = &["ci", "e2e", "fix", "precommit"];

#[rustfmt::skip]
const GRAVE: &[&str] = &[
    "deploy", "destroy", "drop", "nuke", "publish", "push", "release", "rollback", "ship", "teardown", "undeploy",
    "unpublish", "upload", "wipe",
];
/// Besides the words that the engine takes for grave.
#[rustfmt::skip]
const DOUBTFUL: &[&str] = &[
    "cert", "certs", "clean", "credentials", "install", "key", "keys", "live", "migrate", "password", "prod",
    "production", "remote", "secret", "secrets", "seed", "staging", "token", "uninstall",
];
#[rustfmt::skip]
const STARTS_THE_PRODUCT: &[&str] = &["dev", "exec", "preview", "run", "serve", "server", "shell", "start", "up"];

/// Whether the name is that of a check, a build or a generator, such as `test:unit` or `unit-test`.
pub(in crate::scan) fn is_routine(name: &str) -> bool {
    let mut ends = words(name).take(1).chain(words(name).last());
    ROUTINE_ALONE.contains(&name) || ends.any(|word| ROUTINE.contains(&word))
}

/// The same for a Gradle task such as `testDemoDebugUnitTest`.
pub(in crate::scan) fn is_routine_in_camel_case(name: &str) -> bool {
    let last = name.rsplit(':').next().unwrap_or(name);
    let spaced = last.chars().flat_map(|it| {
        it.is_uppercase()
            .then_some('-')
            .into_iter()
            .chain(it.to_lowercase())
    });
    let spaced = spaced.collect::<String>().replacen("assemble", "build", 1);
    is_routine(&spaced) && stake(&spaced) == Stake::Nothing && !spaced.contains("connected")
}

pub(super) fn stake(name: &str) -> Stake {
    let name = name.to_lowercase();
    let has_any = |list: &[&str]| words(&name).any(|word| list.contains(&word));
    // `build:release` and `test-upload` may well ship nothing, so their recipes decide whether they
    // always ask.
    let starts_routinely = words(&name).take(1).any(|word| ROUTINE.contains(&word));
    if has_any(GRAVE) && !starts_routinely {
        Stake::Grave
    } else if has_any(GRAVE) || has_any(DOUBTFUL) || words(&name).any(is_grave_word) {
        Stake::Doubtful
    } else {
        Stake::Nothing
    }
}

pub(super) fn starts_the_product(name: &str) -> bool {
    words(name).any(|word| STARTS_THE_PRODUCT.contains(&word))
}

/// A script's name without its directory and extension.
pub(super) fn of_script(path: &str) -> &str {
    let name = split(path).1;
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
