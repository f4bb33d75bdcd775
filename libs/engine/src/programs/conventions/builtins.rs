//! The builtins that change the shell itself.

use crate::list::has;

const FOLLOWED: &str = "break cd continue declare exit export local mapfile popd pushd read \
    readarray return set shift trap typeset unset";
/// These change how later commands are found or read, in ways that are not followed.
const UNFOLLOWED: &str = ". alias autoload bind chdir compgen complete disable emulate enable eval \
    fc float functions getopts hash history integer let print readonly setopt shopt source unalias \
    unsetopt vared zmodload zparseopts";

/// Whether the name is one of them.
pub(crate) fn is_builtin(name: &str) -> bool {
    has(FOLLOWED, name) || has(UNFOLLOWED, name)
}
