//! Judges the paths among a tool's arguments.

use super::Tool;
use super::arguments::{Argument, Role};
use super::servers::Files;
use crate::judge::paths::{Access, OnDisk};
use crate::judge::{Judge, Ruling, tools};
use crate::{Cause, Effect, Target};
use percent_encoding::percent_decode_str;
use scout_policy::{Gate, Key};
use scout_proto::call::{Action, Call, Query};
use scout_redact::is_secret_name;
use std::path::{Path, PathBuf};

/// A tool with one of these words changes a directory that it is given. Another may only work in it.
const CHANGING: &str = "append clean clear copy create delete edit extract insert move patch put \
    remove rename replace rm save unzip update write";

/// The other arguments that say where a path leads.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    /// The directory that it starts from.
    pub base: Option<&'a str>,
    /// The wildcard that picks files beneath it.
    pub glob: Option<&'a str>,
}

/// Judges one argument as a path, and says whether it is known to be one.
pub(super) fn judge_path(
    judge: &mut Judge,
    tool: &Tool,
    argument: &Argument,
    around: Surroundings,
) -> bool {
    let spelt = spelling(&argument.text);
    if tool.server.files == Files::Remote && argument.role != Role::Output {
        judge_remote(judge, tool, argument.role, &spelt);
        return true;
    }
    let base = around.base.filter(|_| argument.role != Role::Base);
    let mut is_path = false;
    for path in readings(judge, &spelt, base) {
        let entry = judge.disk.resolve(None, &path).map(|(_, entry)| entry);
        let is_directory = entry == Some(OnDisk::Directory);
        let could_be_path = match argument.role {
            Role::Other => entry == Some(OnDisk::File) && is_worth_a_look(judge, &path),
            _ => tool.is_about_files() || starts_on_disk(judge, &path),
        };
        if !could_be_path {
            continue;
        }
        is_path = true;
        let path = path.to_string_lossy();
        match access(tool, argument, is_directory) {
            Access::Search
                if spelt.contains(['*', '?', '[', '{']) && entry != Some(OnDisk::File) =>
            {
                tools::search(judge, ".", Some(&path), true);
            }
            Access::Search if is_directory => {
                tools::search(judge, &path, around.glob, true);
                search_for_secrets(judge, tool, Path::new(&*path), around.glob);
            }
            // Only the files that it picks would tell what is written.
            Access::Write if spelt.contains('*') => {
                let files = Effect::Write(Target::Pattern(spelt.clone()));
                judge.note(files, Cause::UnknownValue, None);
            }
            access => tools::file(judge, access, &path),
        }
    }
    is_path
}

/// A tool that prints the lines of the files in a directory may come upon a secret.
pub(super) fn search_for_secrets(judge: &mut Judge, tool: &Tool, top: &Path, glob: Option<&str>) {
    if tool.name.has_any("grep read search") && !tool.server.only_lists.has(&tool.full_name) {
        let mut search = Call::new("", Action::Other);
        search.query = Some(Query {
            prints_lines: true,
            skips_ignored: tool.server.skips_ignored,
            ..Query::default()
        });
        judge.search_tool_for_secrets(&search, top, glob.unwrap_or_default());
    }
}

fn access(tool: &Tool, argument: &Argument, is_directory: bool) -> Access {
    let name = &tool.name;
    let only_lists = name.has_any("list ls tree") || tool.server.only_lists.has(&tool.full_name);
    let makes_directory =
        name.has_any("create make mkdir") && name.ends_in("dir directory folder mkdir");
    let is_copied = name.has_any("attach copy upload") && !argument.name.starts_with("to");
    match argument.role {
        Role::Base => Access::List,
        Role::Output if is_directory => Access::Populate,
        Role::Output => Access::Write,
        Role::Other => Access::Read,
        _ if tool.reads && only_lists => Access::List,
        _ if tool.reads => Access::Search,
        _ if is_copied && !argument.name.starts_with("target") => Access::Search,
        _ if makes_directory => Access::Populate,
        _ if is_directory && !name.has_any(CHANGING) => Access::List,
        _ => Access::Write,
    }
}

/// A file on a forge is judged as this repository's file of that name, if it is committed to.
fn judge_remote(judge: &mut Judge, tool: &Tool, role: Role, path: &str) {
    if role != Role::Path {
        return;
    }
    if tool.server.commits.has(&tool.full_name) {
        let local = judge
            .context
            .checkout
            .root
            .join(path.trim_start_matches('/'));
        tools::file(judge, Access::Write, &local.to_string_lossy());
    } else if is_secret_name(Path::new(path)) && judge.policy.has_gate(Gate::Credential) {
        let ruling = Ruling::new(
            Effect::Read(Target::Pattern(path.to_owned())),
            Cause::Secret,
        );
        judge.record(ruling.by(Key::ApprovalGates, "credential"), None);
    }
}

/// The path in a `file:` URL, or else the text itself.
fn spelling(text: &str) -> String {
    match text.trim().strip_prefix("file://") {
        Some(path) => {
            let path = path.strip_prefix("localhost").unwrap_or(path);
            percent_decode_str(path).decode_utf8_lossy().into_owned()
        }
        None => text.trim().to_owned(),
    }
}

/// Each place that a path may mean. A server does not follow the agent's `cd`, so a relative path
/// may start from the checkout as well as from the working directory.
fn readings(judge: &Judge, path: &str, base: Option<&str>) -> Vec<PathBuf> {
    let at_home = |path: &str| tools::with_home(judge, path).unwrap_or_else(|| path.into());
    let base = base
        .map(|base| at_home(&spelling(base)))
        .unwrap_or_default();
    let starts = [&judge.context.checkout.root, &judge.context.cwd];
    let mut readings = Vec::from(starts.map(|start| start.join(&base).join(at_home(path))));
    readings.dedup();
    readings
}

/// Whether the path's first directory exists, unlike that of `/api/users`.
fn starts_on_disk(judge: &Judge, path: &Path) -> bool {
    let top = path.ancestors().filter(|it| it.parent().is_some()).last();
    top.is_some_and(|top| judge.disk.entry(top) != OnDisk::Missing)
}

/// Whether reading this file would ask. A word may match a harmless file's name by chance.
fn is_worth_a_look(judge: &Judge, path: &Path) -> bool {
    let real = judge.disk.resolve(None, path);
    is_secret_name(path)
        || real.is_some_and(|(real, _)| !judge.read_ruling(Access::Read, &real).cause.allows())
}
