//! What a flag's name suggests, where no row names the flag.

use crate::list::has;

/// In most programs these name what is written.
const OUTPUTS: &str = "o out outdir outfile outpath output outputdir outputdirectory outputfile \
    outputpath coveragedirectory junitxml logfile";

/// In most programs these pick what is read or left out.
const SELECTORS: &str = "c f config configfile exclude filter grep ignore ignorepath ignorepattern \
    include project testpathignorepatterns testpathpattern testpathpatterns";

/// In most programs these take no value, so the next word is an operand.
const SWITCHES: &str = "l q v all bail check ci coverage diff dryrun fix listdifferent nocapture \
    noemit quiet recursive run runinband silent strict verbose watch write";

/// Tools differ in how they join a flag's words: `--out-dir`, `--outDir`, `--out_dir`.
fn joined(flag: &str) -> String {
    if flag.len() == 2 {
        return flag.replace('-', "");
    }
    flag.replace(['-', '_'], "").to_ascii_lowercase()
}

pub(crate) fn names_output(flag: &str) -> bool {
    // In a short bundle such as `-vo` the last letter takes the value. `-nologo` is no bundle.
    let ends_bundle = flag.len() == 3 && flag.ends_with('o') && !flag.starts_with("--");
    ends_bundle || has(OUTPUTS, &joined(flag))
}

/// Whether the directory that it names is deleted first, as vitest's for coverage is.
pub(crate) fn empties(flag: &str) -> bool {
    joined(flag).ends_with("reportsdirectory")
}

pub(crate) fn selects(flag: &str) -> bool {
    has(SELECTORS, &joined(flag))
}

pub(crate) fn takes_no_value(flag: &str) -> bool {
    flag.starts_with("--no-") || has(SWITCHES, &joined(flag))
}
