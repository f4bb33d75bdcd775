//! Which secret files `git add` would start to track without naming them.

use std::path::Path;

use scout_repo::Checkout;

use crate::judge::Leak;
use crate::judge::paths::{OnDisk, Wildcard};
use crate::programs::run::{Run, RunContext};

pub(super) fn judge_staging(context: &mut RunContext, run: &Run) {
    let (line, judge) = (run.line, &mut *context.judge);
    let Some(cwd) = run.site.directory else {
        return;
    };
    if line.has_flag("-n -p -u --dry-run --patch --update") {
        return;
    }
    let operands = line.operands.iter().filter_map(|it| it.argument.exact());
    let (excluded, mut included): (Vec<_>, Vec<_>) =
        operands.partition(|it| exclusion(it).is_some());
    let takes_all = line.has_flag("-A --all --no-ignore-removal") || !excluded.is_empty();
    if line.operands.len() == excluded.len() && takes_all {
        included.push(":/");
    }
    // In a pathspec, `*` matches slashes too.
    let picks = |spec: &str, file: &Path| {
        file.strip_prefix(&cwd.real).is_ok_and(|relative| {
            let spec = spec.trim_start_matches("./");
            let is_match = |glob: Wildcard| glob.matches(&relative.to_string_lossy());
            relative.starts_with(spec) || Wildcard::new(spec).is_some_and(is_match)
        })
    };
    for spec in included {
        let (top, glob) = match judge.disk.resolve(Some(cwd), Path::new(spec)) {
            Some((real, OnDisk::Directory)) => (Some(real), None),
            _ if spec.starts_with(':') => {
                (Checkout::discover(&cwd.real).ok().map(|it| it.root), None)
            }
            _ if spec.contains(['*', '?', '[']) => (Some(cwd.real.clone()), Some(spec)),
            _ => (None, None),
        };
        let staged = top.map(|top| scout_secrets::staged_with(judge.context, &top));
        let is_staged = |file: &Path| {
            let mut exclusions = excluded.iter().filter_map(|it| exclusion(it));
            glob.is_none_or(|glob| picks(glob, file)) && !exclusions.any(|it| picks(it, file))
        };
        if let Some(file) = staged.iter().flatten().find(|file| is_staged(file)) {
            judge.leak(Leak::Staged(judge.location(file)), Some(run.site.span));
        }
    }
}

/// What a pathspec leaves out, if it is of that kind.
pub(super) fn exclusion(pathspec: &str) -> Option<&str> {
    [":!", ":^", ":(exclude)"]
        .iter()
        .find_map(|magic| pathspec.strip_prefix(magic))
}
