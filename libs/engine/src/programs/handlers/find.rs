//! `find`: where it looks, what it does there, and which files it may pass on.

use super::find_filter::{Selection, Term};
use super::listings;
use crate::judge::limits;
use crate::judge::paths::{Access, OnDisk};
use crate::list::has;
use crate::programs::Role;
use crate::programs::run::{Run, RunContext, Site, substitute};
use crate::values::{Argument, Value};
use crate::{Cause, Effect, Invocation};
use std::path::Path;

#[derive(Default)]
struct Search<'w> {
    roots: Vec<Argument>,
    terms: Vec<Term<'w>>,
    commands: Vec<(&'w str, &'w [Argument], bool)>,
}

pub(super) fn find(context: &mut RunContext, run: &Run) -> Value {
    let search = read_search(context, run);
    search
        .roots
        .iter()
        .for_each(|root| context.argument(Role::List, root, run));
    let prints_paths = search.commands.is_empty()
        && !search
            .terms
            .iter()
            .any(|(term, _)| has("-ls -printf", term));
    let is_needed =
        !search.commands.is_empty() || (context.judge.progress.wants_names && prints_paths);
    // One command may make files that the search then finds, and hands to another.
    context.judge.progress.has_run_unproved |= search.commands.len() > 1;
    let found = if is_needed {
        candidates(context, &search, run)
    } else {
        None
    };
    for &(action, template, takes_many) in &search.commands {
        let is_elsewhere = action.ends_with("dir");
        let unknown = Value::unknown();
        let site = Site {
            directory: run.site.directory.filter(|_| !is_elsewhere),
            input: &unknown,
            ..run.site
        };
        let items = match found.as_ref().filter(|_| !is_elsewhere) {
            Some(paths) => paths.clone(),
            None => {
                let mut any_path = Value::of("./");
                any_path.append(&unknown);
                vec![any_path]
            }
        };
        for item in &items {
            let mut words = substitute(template, "{}", item);
            if let Some(last) = words.last_mut().filter(|_| takes_many) {
                last.unordered = true;
                let again = last.clone();
                words.push(again);
            }
            if !context.invoke_with_item(&words, usize::MAX, &Run { site, ..*run }) {
                return unknown;
            }
        }
    }
    let printed = found.filter(|paths| prints_paths && paths.iter().all(Value::is_listable));
    printed.map_or_else(Value::unknown, |paths| Value::listing(&paths))
}

fn read_search<'w>(context: &mut RunContext, run: &Run<'w>) -> Search<'w> {
    let mut search = Search::default();
    let mut rest = run.line.words.get(1..).unwrap_or_default();
    while let Some((word, after)) = rest.split_first() {
        rest = after;
        let text = word.text.as_str();
        let is_operator = has("( ) ! ,", text);
        if word.may_hide_flag() {
            context.unknown_argument(word, run);
        } else if has("-exec -execdir -ok -okdir", text) {
            let ends = |at: usize| match rest.get(at).map(|word| word.text.as_str()) {
                Some("+") => at > 0 && rest.get(at - 1).is_some_and(|before| before.text == "{}"),
                end => matches!(end, Some(";") | None),
            };
            let (template, end) =
                rest.split_at((0..=rest.len()).find(|at| ends(*at)).unwrap_or(rest.len()));
            // A word of unknown value could be the `;` that ends the command.
            if let Some(unsure) = template.iter().find(|word| word.may_hide_flag()) {
                context.unknown_argument(unsure, run);
            }
            search.commands.push((
                text,
                template,
                end.first().is_some_and(|end| end.text == "+"),
            ));
            search.terms.push((text, None));
            rest = end.get(1..).unwrap_or_default();
        } else if !text.starts_with('-') && !is_operator {
            search.roots.push(word.clone());
        } else {
            let role = run
                .line
                .program
                .role_of(text)
                .or(is_operator.then_some(Role::Switch));
            let value = rest.first().filter(|_| role.is_some_and(Role::takes_value));
            rest = rest.get(usize::from(value.is_some())..).unwrap_or_default();
            find_term(context, word, role, value, run);
            search.terms.push((text, value));
        }
    }
    if search.roots.is_empty() {
        search
            .roots
            .push(Argument::new(Value::of("."), run.site.span));
    }
    search
}

fn find_term(
    context: &mut RunContext,
    term: &Argument,
    role: Option<Role>,
    value: Option<&Argument>,
    run: &Run,
) {
    let invocation = Invocation::with("find", &term.text);
    match (role, value) {
        (None, _) => context
            .judge
            .note(Effect::Run(invocation), Cause::UnknownFlag, term.span),
        (Some(Role::Risky | Role::RiskyWithValue), _) => {
            context.acts(invocation, "deletes the files that it finds", term.span)
        }
        (_, Some(value)) if value.may_split() => context.unknown_argument(value, run),
        (Some(role), Some(value)) => context.argument(role, value, run),
        _ => {}
    }
}

/// At least the paths that the search finds. `None` when they are too many or may change first.
fn candidates(context: &mut RunContext, search: &Search, run: &Run) -> Option<Vec<Value>> {
    if context.judge.progress.concurrent
        || search
            .terms
            .iter()
            .any(|(term, _)| has("-L -H -follow ,", term))
    {
        return None;
    }
    let selection = Selection::new(&search.terms);
    let deepest = search
        .terms
        .iter()
        .rev()
        .find(|(term, _)| *term == "-maxdepth")
        .and_then(|(_, depth)| (*depth)?.exact()?.parse().ok());
    let (disk, mut allowance, mut found) = (&context.judge.disk, limits::EXPANSION, Vec::new());
    for root in &search.roots {
        let (real, entry) = disk.resolve(run.site.directory, Path::new(root.exact()?))?;
        if disk.changes_under(&real).next().is_some()
            || !context
                .judge
                .read_ruling(Access::List, &real)
                .cause
                .allows()
        {
            return None;
        }
        let mut pending = vec![(root.text.clone(), real, entry, 0_usize)];
        while let Some((path, real, entry, depth)) = pending.pop() {
            let inside = format!("{}/", path.strip_suffix('/').unwrap_or(&path));
            if entry == OnDisk::Directory
                && deepest.is_none_or(|deepest| depth < deepest)
                && !selection.skips(&path, &inside)
            {
                let children = disk.list(&real, &mut allowance)?.into_iter();
                pending.extend(children.map(|(name, entry)| {
                    (format!("{inside}{name}"), real.join(name), entry, depth + 1)
                }));
            }
            if selection.takes(&path, entry) {
                found.push(Value::of(path));
            }
        }
        listings::add_future_file(context, &root.text, &mut found);
    }
    context
        .judge
        .spend(
            search.terms.len() * (limits::EXPANSION - allowance),
            run.site.span,
        )
        .then_some(found)
}
