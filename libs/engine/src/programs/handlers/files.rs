//! Programs that copy, move, link and remove files.

use crate::judge::paths::{Access, Directory, OnDisk};
use crate::judge::{Judge, Writing};
use crate::programs::run::{Run, RunContext};
use crate::programs::{CommandLine, Handler, Role};
use crate::programs::{Risk, Stake};
use crate::values::{Argument, Value};
use crate::{Cause, Effect, Invocation, Target};
use std::path::Path;

/// `cp`, `mv` and `ln`.
pub(super) fn transfer(context: &mut RunContext, run: &Run) {
    let line = run.line;
    let mut sources = line.arguments();
    let here = Argument::new(Value::of("."), run.site.span);
    let named = line.values_of("-t --target-directory").last();
    let destination = match named {
        None if sources.len() > 1 => sources.pop(),
        None => Some(&here).filter(|_| line.program.handler == Some(Handler::Link)),
        named => named,
    };
    let Some(destination) = destination else {
        return;
    };
    let resolved = destination.exact().and_then(|path| {
        context
            .judge
            .disk
            .resolve(run.site.directory, Path::new(path))
    });
    if destination.unordered {
        context
            .judge
            .unknown_path(Access::Write, destination, destination.span);
    }
    let is_directory = named.is_some()
        || sources.len() > 1
        || destination.text.ends_with('/')
        || matches!(resolved, Some((_, OnDisk::Directory)));
    // A directory that this call makes may or may not be there in time.
    let may_become_directory = resolved.as_ref().is_some_and(|(real, entry)| {
        context.judge.disk.changed_to(real) == Some(OnDisk::Directory)
            || (context.judge.progress.concurrent && *entry == OnDisk::Missing)
    });
    let replaces = line.has_flag("-T --no-target-directory -n --no-dereference -h")
        && line.program.handler != Some(Handler::Copy);
    for source in sources {
        let name = source
            .text
            .trim_end_matches('/')
            .rsplit(std::path::is_separator)
            .next()
            .unwrap_or_default();
        let mut inside = destination.clone();
        inside.value.append(&Value::of("/"));
        inside.value.append(&source.with_text(name));
        if is_directory || may_become_directory {
            transfer_one(context, source, &inside, run);
        }
        let is_made = resolved.as_ref().is_some_and(|(real, _)| {
            context.judge.disk.changed_to(real) == Some(OnDisk::Directory)
        });
        if (!is_directory && !is_made) || replaces {
            transfer_one(context, source, destination, run);
        } else if let Some((real, _)) = resolved.as_ref().filter(|_| !is_directory) {
            let ruling = context.judge.write_ruling(real);
            context.judge.record(ruling, destination.span);
        }
    }
}

fn transfer_one(context: &mut RunContext, source: &Argument, destination: &Argument, run: &Run) {
    let (line, directory) = (run.line, run.site.directory);
    let is_symbolic = line.program.handler == Some(Handler::Link) && line.has_flag("-s --symbolic");
    let located = context
        .judge
        .disk
        .locate(directory, Path::new(&source.text));
    let is_link = located.is_some_and(|path| context.judge.disk.entry(&path) == OnDisk::Link);
    let is_recursive = line.has_flag("-r -R -a --recursive --archive");
    let keeps_links = line.program.handler != Some(Handler::Copy)
        || is_recursive
        || line.has_flag("-P -d --no-dereference");
    if is_recursive {
        require_file(context, source, destination, run);
    }
    if is_symbolic {
        // A symlink's target is relative to the link, and whoever can write the link can write the
        // target.
        let parent = Path::new(&destination.text)
            .parent()
            .unwrap_or(Path::new(""));
        let target = source.with_text(parent.join(&source.text).to_string_lossy());
        reachable_through_link(context, &target, run);
    } else {
        context.judge.path(Access::Read, source, directory);
        if line.program.handler != Some(Handler::Copy) {
            let moves = |judge: &mut Judge| judge.path(Access::Write, source, directory);
            context.judge.writing(Writing::Moves, moves);
        }
    }
    context.judge.path(Access::Write, destination, directory);
    if is_symbolic || (is_link && keeps_links) {
        if context.judge.progress.concurrent || context.judge.progress.pipes.inside || !is_symbolic
        {
            context
                .judge
                .unknown_path(Access::Write, destination, destination.span);
        }
        mark_link(context, destination, run);
    }
    forget_link(context, destination, run);
}

fn reachable_through_link(context: &mut RunContext, target: &Argument, run: &Run) {
    let Some((real, entry)) = target.exact().and_then(|path| {
        context
            .judge
            .disk
            .resolve(run.site.directory, Path::new(path))
    }) else {
        return context
            .judge
            .unknown_path(Access::Write, target, target.span);
    };
    if entry == OnDisk::Directory {
        context.judge.note(
            Effect::Tree(context.judge.target(&real)),
            Cause::Directory,
            target.span,
        );
    }
    for ruling in [
        context.judge.read_ruling(Access::Read, &real),
        context.judge.write_ruling(&real),
    ] {
        if !ruling.cause.allows() {
            context.judge.record(ruling, target.span);
        }
    }
}

/// From here on, nothing is known of a path that leads through this one.
fn mark_link(context: &mut RunContext, path: &Argument, run: &Run) {
    if let Some(located) = context
        .judge
        .disk
        .locate(run.site.directory, Path::new(&path.text))
    {
        // A link supplies all that lies beneath its name.
        let inside = context.judge.write_inside_ruling(&located);
        if inside.cause == Cause::Protected {
            context.judge.record(inside, path.span);
        }
        context.judge.disk.change(located, OnDisk::Link);
    }
}

/// A symlink that is removed or replaced no longer leads where the disk says.
pub(super) fn forget_link(context: &mut RunContext, path: &Argument, run: &Run) {
    let disk = &context.judge.disk;
    if disk
        .locate(run.site.directory, Path::new(&path.text))
        .is_some_and(|located| disk.entry(&located) == OnDisk::Link)
    {
        mark_link(context, path, run);
    }
}

/// With a recursive flag, anything but a plain file may be a whole tree.
fn require_file(context: &mut RunContext, path: &Argument, changed: &Argument, run: &Run) {
    let resolve = |path: &Argument| {
        context
            .judge
            .disk
            .resolve(run.site.directory, Path::new(&path.text))
    };
    if !matches!(resolve(path), Some((_, OnDisk::File))) {
        let tree = match resolve(changed).filter(|_| changed.exact().is_some()) {
            Some((real, _)) => context.judge.target(&real),
            None => Target::unresolved(changed),
        };
        context
            .judge
            .note(Effect::Tree(tree), Cause::Directory, changed.span);
    }
}

/// Whether the command is an `rm` of disposable paths and nothing else.
pub(crate) fn removes_only_disposables(
    judge: &mut Judge,
    line: &CommandLine,
    directory: Option<&Directory>,
) -> bool {
    let paths = line.arguments();
    line.program.handler == Some(Handler::Remove)
        && !paths.is_empty()
        && paths
            .iter()
            .all(|path| judge.disposable(path, directory).is_some())
}

/// `rm`, `rmdir` and `unlink`.
pub(super) fn remove(context: &mut RunContext, run: &Run) {
    for path in run.line.arguments() {
        if let Some((real, rule)) = context.judge.disposable(path, run.site.directory) {
            context.judge.dispose(real, rule, path.span);
            continue;
        }
        if run.line.name == "rmdir" || run.line.has_flag("-r -R -d --recursive --dir") {
            require_file(context, path, path, run);
        }
        context.judge.path(Access::Write, path, run.site.directory);
        forget_link(context, path, run);
    }
}

/// `chmod`, whose mode may look like a flag, as `-x` and `-777` do.
pub(super) fn change_mode(context: &mut RunContext, run: &Run) {
    let mut operands = run.line.arguments().into_iter();
    let has_mode = run.line.has_flag("-r -w -x -0 -1 -2 -3 -4 -5 -6 -7");
    if let Some(mode) = if has_mode { None } else { operands.next() } {
        let has_special_bits = |clause: &str| {
            let digits = clause.trim_start_matches(['+', '=', '0']);
            digits.len() > 3 && digits.bytes().all(|byte| byte.is_ascii_digit())
        };
        let is_special =
            mode.text.contains(['s', 't']) || mode.text.split(',').any(has_special_bits);
        if mode.exact().is_none() || is_special {
            context.at_stake(
                Invocation::with("chmod", mode.shown()),
                Risk::new(Stake::RaisesPrivilege, "can let a program run as its owner"),
                mode.span,
            );
        }
    }
    for path in operands {
        if run.line.has_flag("-R --recursive") {
            require_file(context, path, path, run);
        }
        context.judge.path(Access::Write, path, run.site.directory);
    }
}

pub(super) fn dd(context: &mut RunContext, run: &Run) {
    for operand in run.line.arguments() {
        match operand.text.split_once('=') {
            Some(("if", path)) => context.argument(Role::Read, &operand.with_text(path), run),
            Some(("of", path)) => context.argument(Role::Write, &operand.with_text(path), run),
            _ => context.mention(operand, run),
        }
    }
}
