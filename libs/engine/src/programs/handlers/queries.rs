//! The corners of the queries, which their rows cannot rule out.

use crate::code::yq;
use crate::judge::paths::OnDisk;
use crate::list::has;
use crate::programs::Role;
use crate::programs::run::{Run, RunContext};
use crate::values::Argument;
use crate::{Cause, Invocation};
use std::path::Path;

/// A tool that follows the project's settings needs listing if the agent may have changed them.
pub(super) fn project_tool(context: &mut RunContext, run: &Run) {
    context.require_repo(run);
    context.operands(run);
    // The operands of `mise exec` are tools to install.
    let installs = run.line.nested.is_some() && !run.line.operands.is_empty();
    if run.listed.is_none() && (installs || has_open_settings(context, run)) {
        context.unlisted(run, Cause::Unlisted);
    }
}

fn has_open_settings(context: &RunContext, run: &Run) -> bool {
    let judge = &context.judge;
    let is_open = |file: &Path| {
        let Some((real, entry)) = judge.disk.resolve(None, file) else {
            return true;
        };
        let is_changed = judge.disk.changed_to(&real).is_some();
        (entry != OnDisk::Missing || is_changed)
            && judge.write_ruling(&real).cause.allows()
            && (is_changed || !judge.is_as_committed(file))
    };
    let moves_project = run
        .line
        .flags
        .iter()
        .any(|flag| flag.role == Some(Role::Project));
    let settings: Vec<_> = run.line.file.settings_files.split_whitespace().collect();
    let directories = run
        .site
        .directory
        .iter()
        .flat_map(|start| start.real.ancestors());
    let mut files = directories.flat_map(|above| settings.iter().map(|name| above.join(name)));
    (moves_project && !settings.is_empty()) || files.any(|file| is_open(&file))
}

/// GNU tar reaches `host:file` through a remote shell.
pub(super) fn tar(context: &mut RunContext, run: &Run) {
    let mut archives = run.line.values_of("-f --file");
    let remote = archives.find(|archive| archive.text.contains(':'));
    // A first word with no dash is a bundle of more options.
    let bundle = run.line.operands.first().filter(|first| first.at == 1);
    if let Some(word) = remote.or(bundle.map(|bundle| bundle.argument)) {
        object_to(context, word, run);
    }
}

/// After the archive's name, `-l` is a member to extract.
pub(super) fn unzip(context: &mut RunContext, run: &Run) {
    context.operands(run);
    if let Some(archive) = run.line.operands.first()
        && run.line.flags.iter().any(|flag| flag.at > archive.at)
    {
        object_to(context, archive.argument, run);
    }
}

/// A format can run a command or show a variable, and a `;` starts another tmux command.
pub(super) fn tmux_list(context: &mut RunContext, run: &Run) {
    let is_plain_field = |after_hash: &str| {
        let field = after_hash
            .strip_prefix('{')
            .and_then(|rest| rest.split_once('}'));
        field.is_some_and(|(name, _)| {
            name.starts_with(|first: char| first.is_ascii_lowercase())
                && name
                    .chars()
                    .all(|next| next.is_ascii_lowercase() || next == '_')
        })
    };
    for value in run.line.values_of("-F -t") {
        let is_plain = value
            .exact()
            .is_some_and(|text| !text.contains(';') && text.split('#').skip(1).all(is_plain_field));
        if !is_plain && run.listed.is_none() {
            context.unlisted(run, Cause::Unlisted);
        }
    }
}

pub(super) fn yq(context: &mut RunContext, run: &Run) {
    let operands = run.line.arguments();
    let mut operands = operands.as_slice();
    if operands
        .first()
        .is_some_and(|first| has("e ea eval eval-all", &first.text))
    {
        operands.split_off_first();
    }
    let Some((expression, files)) = operands.split_first() else {
        return;
    };
    files
        .iter()
        .for_each(|file| context.argument(Role::Read, file, run));

    // The first operand is the input if it names a file, or holds the expression if that ends in
    // `.yq`.
    let disk = &context.judge.disk;
    let is_file = disk
        .resolve(run.site.directory, Path::new(&expression.text))
        .is_none_or(|(real, entry)| entry == OnDisk::File || disk.changed_to(&real).is_some());
    if is_file {
        context.argument(Role::Read, expression, run);
    }
    let is_harmless = expression.exact().is_some_and(|text| {
        let is_document =
            is_file && files.is_empty() && (text.ends_with(".yml") || text.ends_with(".yaml"));
        !text.ends_with(".yq") && (yq::only_filters(text) || (is_document && is_plain_name(text)))
    });
    if !is_harmless && run.listed.is_none() {
        context.unlisted(run, Cause::InlineCode);
    }
}

/// Whether jq, which takes any first operand for its filter, would get nothing out of this one.
fn is_plain_name(path: &str) -> bool {
    let is_plain = |next: char| next.is_ascii_alphanumeric() || "-./_".contains(next);
    path.chars().all(is_plain) && !crate::code::jq::reads_environment(path)
}

fn object_to(context: &mut RunContext, word: &Argument, run: &Run) {
    let invocation = Invocation::with(&run.line.name, word.shown());
    context.acts(
        invocation,
        "may unpack files, or reach another machine",
        word.span,
    );
}
