//! Which git commands discard uncommitted work, and which bring in other files.

use std::path::Path;

use scout_repo::Checkout;
use scout_repo::losses::{Authorship, Discard, Extent, Unseen};

use super::branches::checkout_of;
use crate::judge::paths::{Access, OnDisk};
use crate::list::has;
use crate::programs::CommandLine;
use crate::programs::run::{Run, RunContext};
use crate::values::Argument;

const GIT_IN_STEPS: &str = "am cherry-pick merge rebase revert";
const GIT_TAKING_REVISIONS: &str = "checkout cherry-pick merge pull rebase reset switch";
/// What git keeps in its directory while one of those is under way.
const UNDER_WAY: &str =
    "CHERRY_PICK_HEAD MERGE_HEAD REVERT_HEAD rebase-apply rebase-merge sequencer";

/// Notes what a run of git can destroy. True when that has judged its operands too.
pub(super) fn note_git_losses(context: &mut RunContext, run: &Run) -> bool {
    let words = GitWords::of(context, run);
    let has_judged = match words.extent(run.line) {
        Some(_) if has_nothing_to_give_up(run) => false,
        Some(extent) => discard(context, run, &words, extent),
        // All that it names is a branch, even if a directory has the same name.
        None => {
            run.line.name == "git checkout" && words.revisions.iter().all(|it| it.exact().is_some())
        }
    };
    note_incoming(context, run, &words);
    has_judged
}

/// With no merge or rebase under way, git refuses to give one up. One that the same call begins
/// holds no one's work but git's.
fn has_nothing_to_give_up(run: &Run) -> bool {
    let is_idle = |it: Checkout| {
        !UNDER_WAY
            .split(' ')
            .any(|name| it.git_dir.join(name).exists())
    };
    run.line.has_flag("--abort --skip") && checkout_of(run).is_some_and(is_idle)
}

/// The first subcommand of a run of git. For any other program it is a word that no list has.
pub(super) fn git_subcommand<'l>(line: &'l CommandLine) -> &'l str {
    let rest = line.name.strip_prefix("git ").unwrap_or("-");
    rest.split(' ').next().unwrap_or(rest)
}

/// A git command's operands, sorted as git would.
struct GitWords<'l> {
    revisions: Vec<&'l Argument>,
    paths: Vec<&'l Argument>,
}

impl<'l> GitWords<'l> {
    fn of(context: &RunContext, run: &Run<'l>) -> Self {
        let line = run.line;
        let has_separator = line.operands.iter().any(|it| it.after_separator);
        let is_path = |word: &Argument| {
            let found = context
                .judge
                .disk
                .resolve(run.site.directory, Path::new(&word.text));
            let is_there = found.is_some_and(|(_, entry)| entry != OnDisk::Missing);
            let is_pattern = word.text.starts_with(':') || word.text.contains(['*', '?', '[']);
            // Git takes a branch before a file of the same name.
            let is_branch = || checkout_of(run).is_some_and(|it| it.has_branch(&word.text));
            is_pattern || (word.exact().is_some() && is_there && !is_branch())
        };
        let mut words = Self {
            revisions: line.values_of("-s --source --onto").collect(),
            paths: Vec::new(),
        };
        for (position, operand) in line.operands.iter().enumerate() {
            let is_path = match git_subcommand(line) {
                "clean" | "restore" | "rm" | "checkout-index" => true,
                "checkout" | "reset" if has_separator => operand.after_separator,
                "checkout" if line.has_flag("-b -B --orphan") => false,
                "checkout" | "reset" => position > 0 || is_path(operand.argument),
                _ => false,
            };
            let list = if is_path {
                &mut words.paths
            } else {
                &mut words.revisions
            };
            list.push(operand.argument);
        }
        words
    }

    fn has_other_revision(&self) -> bool {
        let is_head = |word: &&Argument| matches!(word.exact(), Some("HEAD" | "@"));
        !self.revisions.iter().all(is_head)
    }

    /// Which changes the command is there to throw away, if any.
    fn extent(&self, line: &CommandLine) -> Option<Extent> {
        let names_files =
            !self.paths.is_empty() || line.has_flag("-p --patch --pathspec-from-file");
        let forces = line.has_flag("-f --force --discard-changes");
        Some(match git_subcommand(line) {
            "restore" if line.has_flag("-S --staged") && !line.has_flag("-W --worktree") => {
                return None;
            }
            "checkout" | "restore" if names_files => {
                if line.has_flag("--ours --theirs -m --merge --conflict") {
                    Extent::Rebase
                } else if self.has_other_revision() {
                    Extent::Anything
                } else if self.revisions.is_empty() && !line.has_flag("-S --staged") {
                    Extent::Unstaged
                } else {
                    Extent::Uncommitted
                }
            }
            "checkout" | "switch" if forces => Extent::Uncommitted,
            "rm" if forces && !line.has_flag("--cached -n --dry-run") => Extent::Uncommitted,
            "checkout-index" if forces => Extent::Unstaged,
            "read-tree" if line.has_flag("--reset") && line.has_flag("-u") => Extent::Uncommitted,
            "reset" if line.has_flag("--hard") => Extent::Uncommitted,
            "reset" if line.has_flag("--merge") => Extent::Merge,
            "clean" if line.has_flag("-n --dry-run") => return None,
            "clean" if line.has_flag("-x -X") => Extent::UntrackedAndIgnored,
            "clean" => Extent::Untracked,
            "rebase" if line.has_flag("--abort --skip") => Extent::Rebase,
            name if has(GIT_IN_STEPS, name) && line.has_flag("--abort --skip") => Extent::Merge,
            _ => return None,
        })
    }
}

/// Judges a discard. True when it writes only the changed files that it reaches, and they have
/// been judged in place of its operands.
fn discard(context: &mut RunContext, run: &Run, words: &GitWords, extent: Extent) -> bool {
    let judge = &mut *context.judge;
    let exact = words
        .paths
        .iter()
        .map(|path| path.exact().map(str::to_owned));
    let pathspecs: Option<Vec<_>> = exact.collect();
    let is_file = |path: &String| {
        let found = judge.disk.resolve(run.site.directory, Path::new(path));
        matches!(found, Some((_, OnDisk::File)))
    };
    let names_only_files = pathspecs
        .as_ref()
        .is_some_and(|it| !it.is_empty() && it.iter().all(is_file));
    let seen_extent = match extent {
        Extent::Unstaged if judge.at_risk.has_unstaged => Extent::Uncommitted,
        // In a directory, git writes only what the other revision has: see `note_incoming`.
        Extent::Anything if !names_only_files => Extent::Uncommitted,
        other => other,
    };
    let is_exact = pathspecs.is_some() && !words.paths.is_empty();
    let directory = run.site.directory.filter(|_| checkout_of(run).is_some());
    // Paths that cannot be worked out may be any.
    let discard = directory.map(|directory| Discard {
        directory: directory.real.clone(),
        pathspecs: pathspecs.unwrap_or_default(),
        extent: seen_extent,
    });
    let reached = judge.discard(&run.line.name, discard, run.site.span);
    let only_reverts = has("checkout restore", git_subcommand(run.line))
        && matches!(extent, Extent::Unstaged | Extent::Uncommitted);
    let Some(reached) = reached.filter(|_| only_reverts && is_exact && !names_only_files) else {
        return false;
    };
    for file in reached {
        judge.access(Access::Write, None, &file.path, Some(run.site.span));
    }
    true
}

/// Notes the revisions whose files git may write over ignored ones, and the commands after which
/// the working tree holds uncommitted work that cannot be seen yet.
fn note_incoming(context: &mut RunContext, run: &Run, words: &GitWords) {
    let (line, at_risk) = (run.line, &mut context.judge.at_risk);
    let name = git_subcommand(line);
    let only_moves_branch = name == "reset" && !line.has_flag("--hard --keep --merge");
    at_risk.has_unstaged |=
        only_moves_branch || (name == "restore" && line.has_flag("-S --staged"));
    let first = line.operands.first().map_or("", |it| &it.argument.text);
    let action = line.name.split(' ').nth(2).unwrap_or(first);
    if (name == "stash" && has("apply branch pop", action))
        || (only_moves_branch && words.has_other_revision())
    {
        at_risk.losses.authorship = Authorship::Nothing;
    }
    if name == "pull" {
        // What it brings has not been fetched yet.
        at_risk.reaches(Unseen::IgnoredToo);
    }
    let takes_revisions = has(GIT_TAKING_REVISIONS, name) || name == "restore";
    let Some(directory) = run
        .site
        .directory
        .filter(|_| takes_revisions && !only_moves_branch)
    else {
        return;
    };
    let creates = line.has_flag("-b -B -c -C --create --force-create");
    let named = words
        .revisions
        .iter()
        .skip(usize::from(creates && name != "rebase"));
    let named = named
        .filter_map(|word| word.exact())
        .filter(|word| *word != "HEAD");
    let mut revisions: Vec<_> = named
        .map(|word| if word == "-" { "@{-1}" } else { word })
        .collect();
    if name == "pull" || (has("merge rebase", name) && line.operands.is_empty()) {
        revisions = vec!["@{upstream}"];
    }
    for revision in revisions.into_iter().take(4) {
        let incoming = (directory.real.clone(), revision.to_owned());
        if !at_risk.losses.incoming.contains(&incoming) {
            at_risk.losses.incoming.push(incoming);
        }
    }
}
