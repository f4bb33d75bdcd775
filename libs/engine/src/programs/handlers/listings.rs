//! Programs that print the names of files: `grep -l`, `rg -l`, `git grep -l` and `git ls-files`.
//!
//! Each list holds at least the names that the program would print.

use crate::judge::limits;
use crate::judge::paths::{Access, OnDisk, Wildcard};
use crate::programs::Role;
use crate::programs::run::{Run, RunContext};
use crate::values::Value;
use scout_repo::TrackedPaths;
use std::path::Path;

/// The flags with which a search prints nothing but names, and follows no link.
const SEARCH_FLAGS: &str = "-E -F -I -L -P -a -e -i -l -r -s -v -w -x --exclude --exclude-dir \
    --files-with-matches --files-without-match --ignore-case --include --recursive";
const GIT_GREP_FLAGS: &str = "-E -F -I -P -i -l -w -z --files-with-matches";
const RIPGREP_FLAGS: &str = "-F -S -T -e -g -i -l -s -t -v -w --files --files-with-matches \
    --fixed-strings --glob --hidden --ignore-case --type";

/// What the program prints, if that is a list of files and something takes it for one.
pub(super) fn listing(context: &RunContext, run: &Run) -> Option<Value> {
    let line = run.line;
    if !context.judge.progress.wants_names
        || context.judge.progress.concurrent
        || line.unsure.is_some()
    {
        return None;
    }
    let lists_names = || line.has_flag("-l -L --files --files-with-matches --files-without-match");
    let names = match line.name.as_str() {
        "grep" if lists_names() && line.has_only_flags(SEARCH_FLAGS) => {
            searched_files(context, run)?
        }
        "rg" if lists_names() && line.has_only_flags(RIPGREP_FLAGS) => {
            searched_files(context, run)?
        }
        "git ls-files" if line.has_only_flags("-c -z --cached") => tracked_files(context, run, 0)?,
        "git grep" if lists_names() && line.has_only_flags(GIT_GREP_FLAGS) => {
            // Before `--`, an operand could be a revision, whose files are named otherwise.
            let mut paths = line.operands.iter().skip(1);
            paths.all(|path| path.after_separator).then_some(())?;
            tracked_files(context, run, 1)?
        }
        _ => return None,
    };
    let is_listable = |name: &Value| name.is_listable() && !name.text.starts_with('-');
    names
        .iter()
        .all(is_listable)
        .then(|| Value::listing(&names))
}

/// Adds a name for files that are not there yet, where one of them could be listed.
pub(super) fn add_future_file(context: &RunContext, root: &str, found: &mut Vec<Value>) {
    // An empty list would read as a value that is not known.
    if context.judge.progress.has_run_unproved || found.is_empty() {
        found.push(Value::future_file_in(root));
    }
}

fn searched_files(context: &RunContext, run: &Run) -> Option<Vec<Value>> {
    let line = run.line;
    let mut roots = Vec::new();
    for (position, operand) in line.operands.iter().enumerate() {
        if matches!(line.role_at(position), Role::Search | Role::List) {
            roots.push(operand.argument.exact().filter(|root| *root != "-")?);
        }
    }
    if roots.is_empty() {
        roots.push(line.implied_operand()?.1);
    }
    let mut allowance = limits::EXPANSION;
    let mut found = Vec::new();
    for root in roots {
        let mut files = files_under(context, run, root, &mut allowance)?;
        if let Some(endings) = included_endings(run) {
            files
                .retain(|file| file == root || endings.iter().any(|ending| file.ends_with(ending)));
        }
        let mut files = files.into_iter().map(Value::of).collect();
        add_future_file(context, root, &mut files);
        found.extend(files);
    }
    // Some searches leave out a leading `./`.
    let shorter = found
        .iter()
        .filter_map(|file| file.exact()?.strip_prefix("./"));
    let shorter: Vec<_> = shorter.map(Value::of).collect();
    Some([found, shorter].concat())
}

/// The endings that `--include='*.py'` keeps a search to, if all filters are of that form.
fn included_endings<'r>(run: &'r Run) -> Option<Vec<&'r str>> {
    // When an exclusion comes first, GNU grep also takes the files that no filter matches.
    if !run.line.has_flag("--include") || run.line.has_flag("--exclude") {
        return None;
    }
    let is_plain = |ending: &&str| {
        ending
            .chars()
            .all(|next| next.is_ascii_alphanumeric() || next == '.')
    };
    let filters = run.line.values_of("--include");
    filters
        .map(|filter| filter.exact()?.strip_prefix('*').filter(is_plain))
        .collect()
}

/// The names that grep leaves out by this flag. None count beside `--include`, since greps differ on
/// which of the two wins.
fn excluded(run: &Run, flag: &str) -> Vec<Wildcard> {
    let is_plain = |glob: &&str| {
        let is_plain = |next: char| next.is_ascii_alphanumeric() || "*-._".contains(next);
        run.line.name == "grep" && !run.line.has_flag("--include") && glob.chars().all(is_plain)
    };
    let globs = run.line.values_of(flag).filter_map(|glob| glob.exact());
    globs.filter(is_plain).filter_map(Wildcard::new).collect()
}

/// The files and links at or beneath `root`, spelt from it.
fn files_under(
    context: &RunContext,
    run: &Run,
    root: &str,
    allowance: &mut usize,
) -> Option<Vec<String>> {
    let judge = &context.judge;
    let (real, entry) = judge.disk.resolve(run.site.directory, Path::new(root))?;
    let may_change = judge.disk.changes_under(&real).next().is_some();
    if may_change || !judge.read_ruling(Access::List, &real).cause.allows() {
        return None;
    }
    let (names, directories) = (excluded(run, "--exclude"), excluded(run, "--exclude-dir"));
    let mut files = Vec::new();
    let mut pending = vec![(root.to_owned(), real, entry)];
    while let Some((path, real, entry)) = pending.pop() {
        if entry != OnDisk::Directory {
            files.push(path);
            continue;
        }
        for (name, entry) in judge.disk.list(&real, allowance)? {
            let globs = if entry == OnDisk::Directory {
                &directories
            } else {
                &names
            };
            if globs.iter().any(|glob| glob.matches(&name)) {
                continue;
            }
            let inside = format!("{}/{name}", path.trim_end_matches('/'));
            pending.push((inside, real.join(name), entry));
        }
    }
    Some(files)
}

/// The tracked files that the operands pick, from the one at `first` on.
fn tracked_files(context: &RunContext, run: &Run, first: usize) -> Option<Vec<Value>> {
    let judge = &context.judge;
    let checkout = &judge.context.checkout;
    let directory = &run.site.directory?.real;
    let is_top = |above: &&Path| judge.disk.entry(&above.join(".git")) != OnDisk::Missing;
    // A program that ran earlier may have changed the index.
    if judge.progress.has_run_unproved || directory.ancestors().find(is_top)? != checkout.root {
        return None;
    }
    let tracked = TrackedPaths::names(checkout).ok()?;
    // Git would list the files of a sparse directory, which the index does not name.
    if tracked.iter().any(|name| name.ends_with('/')) {
        return None;
    }
    // With nothing tracked yet, every file counts, to be on the safe side.
    let (files, start) = if tracked.is_empty() {
        let mut allowance = limits::EXPANSION;
        (
            files_under(context, run, ".", &mut allowance)?,
            Path::new("."),
        )
    } else {
        (tracked, directory.strip_prefix(&checkout.root).ok()?)
    };
    let shorten = |file: &String| {
        Some(
            Path::new(file)
                .strip_prefix(start)
                .ok()?
                .to_str()?
                .to_owned(),
        )
    };
    let mut names: Vec<_> = files.iter().filter_map(shorten).collect();
    let pathspecs = run.line.arguments().into_iter().skip(first);
    let pathspecs: Vec<_> = pathspecs
        .map(|word| Pathspec::of(word.exact()?))
        .collect::<Option<_>>()?;
    names.retain(|name| pathspecs.is_empty() || pathspecs.iter().any(|spec| spec.may_match(name)));
    // Git quotes any other name.
    let is_printed_plainly = |name: &String| name.chars().all(|next| next.is_ascii_graphic());
    if names.len() > limits::EXPANSION || !names.iter().all(is_printed_plainly) {
        return None;
    }
    let mut names = names.into_iter().map(Value::of).collect();
    add_future_file(context, ".", &mut names);
    Some(names)
}

/// The text before a pathspec's first wildcard, and after its last.
struct Pathspec<'a> {
    start: &'a str,
    end: &'a str,
}

impl<'a> Pathspec<'a> {
    /// `None` for one that has magic, or that git would rewrite.
    fn of(text: &'a str) -> Option<Self> {
        let text = if text == "." {
            ""
        } else {
            text.strip_prefix("./").unwrap_or(text)
        };
        let is_rewritten = text.starts_with('/')
            || text.contains("//")
            || text.split('/').any(|name| matches!(name, "." | ".."));
        if is_rewritten || text.contains([':', '[', '\\']) {
            return None;
        }
        let mut pieces = text.split(['*', '?']);
        Some(Self {
            start: pieces.next()?.trim_end_matches('/'),
            end: pieces.next_back().unwrap_or_default().trim_matches('/'),
        })
    }

    fn may_match(&self, name: &str) -> bool {
        let ends_a_part =
            |(at, _): (usize, _)| name.get(..at).is_some_and(|part| part.ends_with(self.end));
        name.starts_with(self.start)
            && (name.ends_with(self.end) || name.match_indices('/').any(ends_a_part))
    }
}
