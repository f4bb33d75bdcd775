//! Which files a `find` expression may act on. It errs towards more of them.

use crate::judge::paths::{OnDisk, Wildcard};
use crate::list::has;
use crate::values::Argument;

/// A test, an operator or an action, with its value.
pub(super) type Term<'w> = (&'w str, Option<&'w Argument>);

pub(super) struct Selection {
    filters: Vec<Filter>,
    /// From a leading `-path X -prune -o`, or the same with `-name`.
    pruned: Option<(Wildcard, bool)>,
}

impl Selection {
    pub(super) fn new(terms: &[Term]) -> Self {
        let mut filters = filters(terms);
        // Without any action, find prints what each side matches.
        if filters.iter().any(|filter| filter.acts) {
            filters.retain(|filter| filter.acts);
        }
        let is_in_order = !terms.iter().any(|(term, _)| has("-depth -mindepth", term));
        let pruned = match terms {
            [
                (test @ ("-path" | "-name"), Some(pattern)),
                ("-prune", _),
                ("-o", _),
                ..,
            ] if is_in_order => pattern
                .exact()
                .and_then(Wildcard::new)
                .map(|wildcard| (wildcard, *test == "-name")),
            _ => None,
        };
        Self { filters, pruned }
    }

    pub(super) fn takes(&self, path: &str, entry: OnDisk) -> bool {
        self.filters.iter().any(|filter| filter.passes(path, entry))
    }

    /// Whether nothing beneath this directory can be taken. `inside` is its path with one slash
    /// after it.
    pub(super) fn skips(&self, path: &str, inside: &str) -> bool {
        let is_pruned = |(wildcard, by_name): &(Wildcard, bool)| {
            wildcard.matches(if *by_name { name_of(path) } else { path })
        };
        self.pruned.as_ref().is_some_and(is_pruned)
            || self.filters.iter().all(|filter| {
                filter
                    .excluded
                    .iter()
                    .any(|glob| glob.covers_all_from(inside))
            })
    }
}

fn name_of(path: &str) -> &str {
    path.trim_end_matches('/')
        .rsplit(std::path::is_separator)
        .next()
        .unwrap_or_default()
}

/// The tests that are sure to hold for a file that reaches an action. Tests that are not followed
/// are left out.
#[derive(Default)]
struct Filter {
    /// Each item is a choice between names.
    names: Vec<Vec<Name>>,
    excluded: Vec<Wildcard>,
    only_files: bool,
    acts: bool,
}

struct Name {
    wildcard: Wildcard,
    ignores_case: bool,
}

impl Filter {
    fn passes(&self, path: &str, entry: OnDisk) -> bool {
        let name = name_of(path);
        let matches = |choice: &Name| {
            choice.wildcard.matches(&if choice.ignores_case {
                name.to_lowercase()
            } else {
                name.to_owned()
            })
        };
        (!self.only_files || entry == OnDisk::File)
            && self.names.iter().all(|choices| choices.iter().any(matches))
            && !self.excluded.iter().any(|glob| glob.matches(path))
    }
}

/// One filter for each side of a top-level `-o`.
fn filters(terms: &[Term]) -> Vec<Filter> {
    let name = |(test, pattern): &Term| {
        let (pattern, ignores_case) = (
            (*pattern)?.exact().filter(|_| has("-name -iname", test))?,
            *test == "-iname",
        );
        Some(Name {
            wildcard: Wildcard::new(&if ignores_case {
                pattern.to_lowercase()
            } else {
                pattern.to_owned()
            })?,
            ignores_case,
        })
    };
    let (mut filters, mut filter) = (Vec::new(), Filter::default());
    let (mut rest, mut negations) = (terms, 0_usize);
    while let Some((term, after)) = rest.split_first() {
        rest = after;
        let exact = term.1.and_then(|value| value.exact());
        match (term.0, negations) {
            ("!" | "-not", _) => {
                negations += 1;
                continue;
            }
            ("-o" | "-or", _) => filters.push(std::mem::take(&mut filter)),
            ("(", _) => {
                let mut open = 1_usize;
                let closes = |(term, _): &(&str, _)| {
                    open = open + usize::from(*term == "(") - usize::from(*term == ")");
                    open == 0
                };
                let (group, after) =
                    rest.split_at(rest.iter().position(closes).unwrap_or(rest.len()));
                rest = after;
                let choices = group
                    .split(|(term, _)| *term == "-o")
                    .map(|side| if let [only] = side { name(only) } else { None });
                filter.names.extend(
                    choices
                        .collect::<Option<_>>()
                        .filter(|_| negations == 0 && !filter.acts),
                );
                filter.acts |= group.iter().any(|(term, _)| is_action(term));
            }
            (action, _) if is_action(action) || filter.acts => filter.acts = true,
            ("-type", 0) => filter.only_files |= exact == Some("f"),
            ("-path", 1) => filter.excluded.extend(exact.and_then(Wildcard::new)),
            (_, 0) => filter.names.extend(name(term).map(|name| vec![name])),
            _ => {}
        }
        negations = 0;
    }
    filters.push(filter);
    filters
}

fn is_action(term: &str) -> bool {
    has("-exec -execdir -ok -okdir -print -print0", term)
}
