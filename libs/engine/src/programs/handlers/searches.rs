//! What `grep`, `rg`, `git grep` and `diff` would print from the directories that they are given.

use std::path::Path;

use scout_secrets::{Filter, Matching, Search, Sees, Syntax};

use crate::judge::Searcher;
use crate::judge::paths::OnDisk;
use crate::programs::run::{Run, RunContext};
use crate::programs::{CommandLine, Flag, Role};

/// The flags with which all three print no line of a file.
const ONLY_NAMES: &str = "-c -l -q --count --files-with-matches --files-without-match --quiet";

/// Objects to a search that would print from a secret file. Any other program is left alone.
pub(super) fn judge_search(context: &mut RunContext, run: &Run) {
    let line = run.line;
    let found = match line.name.as_str() {
        "grep" | "egrep" | "fgrep" => grep(line).map(|it| (it, Searcher::Grep)),
        "rg" => ripgrep(line).map(|it| (it, Searcher::Ripgrep)),
        "git grep" => git_grep(line).map(|it| (it, Searcher::GitGrep)),
        "diff" => diff(line).map(|it| (it, Searcher::Grep)),
        "git diff" if line.has_flag("--no-index") => diff(line).map(|it| (it, Searcher::Tool)),
        _ => None,
    };
    let Some((mut search, searcher)) = found else {
        return;
    };
    if line.unsure.is_some() {
        search.matching = None;
    }
    let operands = line.operands.iter().enumerate();
    let mut places: Vec<_> = operands
        .filter(|(position, _)| line.role_at(*position) != Role::Text)
        .filter_map(|(_, operand)| operand.argument.exact())
        .collect();
    match searcher {
        Searcher::GitGrep => sort_pathspecs(context, run, &mut places, &mut search),
        // Given no path, ripgrep reads a pipe in place of the directory.
        Searcher::Ripgrep if context.judge.progress.input.is_replaced => {}
        _ => places.extend(line.implied_operand().map(|(_, place)| place)),
    }
    for place in places {
        let (from, span) = (run.site.directory, Some(run.site.span));
        (context.judge).search_for_secrets((&search, searcher), from, Path::new(place), span);
    }
    context.judge.progress.search = Some((search, searcher));
}

fn grep(line: &CommandLine) -> Option<Search> {
    if line.has_flag(ONLY_NAMES) || line.has_flag("-L --silent") {
        return None;
    }
    let syntax = match line.base.as_str() {
        "egrep" => Syntax::Extended,
        "fgrep" => Syntax::Fixed,
        _ => Syntax::Basic,
    };
    Some(Search {
        matching: matching(line, syntax, "-y", "-z --null-data"),
        sees: Sees::All,
        filters: filters(line, |name| match name {
            "--include" => Some(Filter::Include),
            "--exclude" => Some(Filter::Exclude),
            "--exclude-dir" => Some(Filter::ExcludeDirectory),
            _ => None,
        }),
    })
}

fn ripgrep(line: &CommandLine) -> Option<Search> {
    let only_names = line.has_flag(ONLY_NAMES) || line.has_flag("--count-matches");
    if (only_names && !line.has_flag("--json")) || line.has_flag("--files --type-list") {
        return None;
    }
    let is_unrestricted = |flag: &&Flag| ["-u", "--unrestricted"].contains(&flag.name.as_str());
    let unrestricted = line.flags.iter().filter(is_unrestricted).count();
    let drops_ignore_file = |flag: &Flag| flag.name.starts_with("--no-ignore");
    let has_own_rules = line.has_flag("--glob-case-insensitive --iglob --ignore-file --type-add");
    let mut matching = matching(line, Syntax::Perl, "", "-U --multiline");
    if let Some(matching) = &mut matching {
        let has_capital = |pattern: &String| {
            (pattern.split('\\').enumerate())
                .any(|(at, part)| part.chars().skip(at.min(1)).any(char::is_uppercase))
        };
        matching.ignores_case |=
            line.has_flag("-S --smart-case") && !matching.patterns.iter().any(has_capital);
    }
    Some(Search {
        matching,
        sees: Sees::AsRipgrep {
            hidden: has_own_rules || unrestricted > 1 || line.has_flag("-. --hidden"),
            ignored: has_own_rules || unrestricted > 0 || line.flags.iter().any(drops_ignore_file),
        },
        filters: filters(line, |name| match name {
            _ if has_own_rules => None,
            "-g" | "--glob" => Some(Filter::Glob),
            "-t" | "--type" => Some(Filter::Type),
            _ => None,
        }),
    })
}

fn git_grep(line: &CommandLine) -> Option<Search> {
    let sees = match line.has_flag("--no-exclude-standard --no-index") {
        true => Sees::All,
        false if line.has_flag("--untracked") => Sees::AsRipgrep {
            hidden: true,
            ignored: false,
        },
        false => Sees::Tracked,
    };
    (!line.has_flag(ONLY_NAMES) && !line.has_flag("-L --name-only")).then(|| Search {
        matching: matching(line, Syntax::Basic, "", ""),
        sees,
        filters: Vec::new(),
    })
}

fn diff(line: &CommandLine) -> Option<Search> {
    (!line.has_flag("-q --brief --name-only --name-status --quiet --stat")).then(|| Search {
        filters: filters(line, |name| match name {
            "-x" | "--exclude" => Some(Filter::Exclude),
            _ => None,
        }),
        ..Search::default()
    })
}

/// Leaves the paths among the operands of `git grep`, and makes filters of its globs. The rest are
/// revisions, for which the working tree stands in.
fn sort_pathspecs(context: &RunContext, run: &Run, places: &mut Vec<&str>, search: &mut Search) {
    let is_glob = |spec: &str| spec.contains(['*', '?', '[']);
    let exists = |spec: &str| {
        let found = (context.judge.disk).resolve(run.site.directory, Path::new(spec));
        found.is_some_and(|(_, entry)| entry != OnDisk::Missing)
    };
    let (excluded, included): (Vec<&str>, Vec<&str>) = places
        .iter()
        .partition(|spec| super::staging::exclusion(spec).is_some());
    let globs: Vec<_> = included.iter().filter(|spec| is_glob(spec)).collect();
    places.retain(|spec| exists(spec));
    if places.is_empty() {
        let include = |glob: &&&str| Filter::Include((**glob).to_owned());
        search.filters.extend(globs.iter().map(include));
    }
    if places.is_empty() || !globs.is_empty() {
        places.push(".");
    }
    let names = excluded.into_iter().filter_map(super::staging::exclusion);
    (search.filters).extend(names.map(|name| Filter::Exclude(name.to_owned())));
}

/// What the search looks for. None if it prints other lines too, or a pattern is not known.
fn matching(
    line: &CommandLine,
    usual: Syntax,
    more_case_flags: &str,
    multiline_flags: &str,
) -> Option<Matching> {
    if line.has_flag("-f -v --file --invert-match --not --passthru --passthrough") {
        return None;
    }
    let first = line
        .operands
        .first()
        .filter(|_| line.role_at(0) == Role::Text);
    let patterns = (line
        .values_of("-e --regexp")
        .chain(first.map(|it| it.argument)))
    .map(|pattern| pattern.exact().map(str::to_owned));
    let syntax = line
        .flags
        .iter()
        .rev()
        .find_map(|flag| match flag.name.as_str() {
            "-F" | "--fixed-strings" => Some(Syntax::Fixed),
            "-G" | "--basic-regexp" => Some(Syntax::Basic),
            // To ripgrep, `-E` names an encoding.
            "-E" | "--extended-regexp" if usual != Syntax::Perl => Some(Syntax::Extended),
            "-P" | "--perl-regexp" if usual != Syntax::Perl => Some(Syntax::Perl),
            _ => None,
        });
    Some(Matching {
        patterns: patterns.collect::<Option<_>>()?,
        syntax: syntax.unwrap_or(usual),
        ignores_case: line.has_flag("-i --ignore-case") || line.has_flag(more_case_flags),
        whole_words: line.has_flag("-w --word-regexp"),
        spans_lines: line.has_flag(multiline_flags),
    })
}

/// The filters that the flags give, in their order. One whose value is not known may pick any file.
fn filters(line: &CommandLine, kind: impl Fn(&str) -> Option<fn(String) -> Filter>) -> Vec<Filter> {
    let given = (line.flags.iter()).filter_map(|flag| Some((kind(&flag.name)?, &flag.value)));
    let filters = given.map(|(make, value)| Some(make(value.as_ref()?.exact()?.to_owned())));
    filters.collect::<Option<_>>().unwrap_or_default()
}
