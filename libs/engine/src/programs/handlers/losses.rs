//! What a program's run can destroy: how it treats the files that it writes, which git commands
//! discard work, and which bring in other files.

use std::mem;
use std::path::Path;

use scout_repo::losses::{Authorship, Discard, Extent, Unseen};

use super::branches::checkout_of;
use crate::judge::paths::{Access, Entry};
use crate::judge::{Judge, Writing};
use crate::list::has;
use crate::programs::run::{Run, RunContext};
use crate::programs::stakes::Words;
use crate::programs::{CommandLine, Handler, Stake};
use crate::values::Argument;
use crate::{Cause, Effect};

/// Git's subcommands that change no file of the working tree but those that they name.
const GIT_WITHOUT_UNSEEN_WRITES: &str =
    "add branch config fetch ls-remote mv remote restore rm tag";
const GIT_IN_STEPS: &str = "am cherry-pick merge rebase revert";
const GIT_TAKING_REVISIONS: &str = "checkout cherry-pick merge pull rebase reset switch";

/// Notes that a program starts, and gives the way of writing to go back to when it has been
/// judged. `is_followed` says that all its effects are known, and `tidies` that it only tidies.
pub(crate) fn begin_run(
    judge: &mut Judge,
    line: &CommandLine,
    is_followed: bool,
    tidies: bool,
) -> Writing {
    let is_git = line.family() == "git";
    let runs_script = match line.program.handler {
        Some(Handler::Shell) => !line.has_flag("-c"),
        handler => handler == Some(Handler::Interpreter),
    };
    if !judge.only_denials && (runs_script || (!is_followed && may_write_unseen(line))) {
        judge.at_risk.reaches(Unseen::Code);
    }
    judge.at_risk.has_run_git |= is_git && !is_followed;
    let writing = if tidies && !is_git {
        Writing::Edits
    } else {
        writing(line)
    };
    mem::replace(&mut judge.at_risk.writing, writing)
}

/// How a program treats the files that it is seen to write.
fn writing(line: &CommandLine) -> Writing {
    match line.program.handler {
        Some(Handler::Remove | Handler::Move | Handler::Link | Handler::Find) => Writing::Unlinks,
        Some(Handler::Sed | Handler::Mode | Handler::Yq) => Writing::Edits,
        _ if has("checkout restore rm", git_subcommand(line)) => Writing::ChecksOut,
        _ if line.name == "touch" || (line.name == "tee" && line.has_flag("-a --append")) => {
            Writing::Edits
        }
        _ => Writing::Replaces,
    }
}

/// Whether a program whose effects are not all known may change files that it does not name.
fn may_write_unseen(line: &CommandLine) -> bool {
    let uses = Words::of(line).uses();
    let only_reads = uses.iter().all(|it| it.risk.stake == Stake::Reads);
    !only_reads && !has(GIT_WITHOUT_UNSEEN_WRITES, git_subcommand(line))
}

/// Notes what the run can destroy. True when that has judged its operands too.
pub(super) fn note_losses(context: &mut RunContext, run: &Run) -> bool {
    if context.judge.only_denials {
        return false;
    }
    if matches!(run.line.name.as_str(), "npm ci" | "npm install-ci-test") {
        linked_modules(context, run);
    }
    if run.line.name == "gh pr checkout" {
        context.judge.at_risk.reaches(Unseen::IgnoredToo);
    }
    if run.line.family() != "git" {
        return false;
    }
    let words = GitWords::of(context, run);
    let has_judged = match words.extent(run.line) {
        Some(extent) => discard(context, run, &words, extent),
        // All that it names is a branch, even if a directory has the same name.
        None => {
            run.line.name == "git checkout" && words.revisions.iter().all(|it| it.exact().is_some())
        }
    };
    note_incoming(context, run, &words);
    has_judged
}

/// `npm ci` empties `node_modules`, through a symlink too.
fn linked_modules(context: &mut RunContext, run: &Run) {
    let judge = &mut *context.judge;
    let Some(directory) = run.site.directory else {
        return;
    };
    // npm works in the nearest directory that has a manifest.
    let has_manifest = |it: &&Path| judge.disk.entry(&it.join("package.json")) != Entry::Missing;
    let project = directory.real.ancestors().find(has_manifest);
    let modules = project.unwrap_or(&directory.real).join("node_modules");
    if let Some((real, Entry::Directory)) = judge.disk.resolve(None, &modules)
        && real != modules
        && !judge.places.share_working_tree(&real, &modules)
    {
        let effect = Effect::Tree(judge.target(&real));
        judge.note(effect, Cause::OutsideRepo, run.site.span);
    }
}

fn git_subcommand<'l>(line: &'l CommandLine) -> &'l str {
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
            let is_there = found.is_some_and(|(_, entry)| entry != Entry::Missing);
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
        matches!(found, Some((_, Entry::File)))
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
