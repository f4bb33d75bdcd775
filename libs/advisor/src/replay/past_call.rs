//! A call that was made, and the surroundings to judge it in.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use scout_agents::setup::history::Origin;
use scout_decide::{Question, Rules, Ruling, decide};
use scout_engine::{Context, Verdict, without_file_contents};
use scout_proto::call::{Action, Call};
use scout_redact::redact;
use scout_repo::Checkout;
use scout_sys::PathExt;

const EXAMPLE_CHARS: usize = 100;
const REMEMBERED_PLACES: usize = 1024;

/// A call on record, ready to be judged again.
#[derive(Debug, Clone)]
pub(super) struct PastCall {
    pub(super) call: Call,
    pub(super) context: Arc<Context>,
}

impl PastCall {
    /// The ruling that the hook would give in a new session, and the verdict behind it.
    pub(super) fn decide(&self, rules: &Rules) -> Option<(Ruling, Verdict)> {
        let outcome = decide(&Question::new(&self.call, &self.context, rules));
        let (ruling, verdict) = (outcome.ruling(), outcome.verdict?);
        // Only what was not allowed is quoted in a report or a suggestion.
        Some(match &self.call.action {
            Action::Shell { command, .. } if ruling != Ruling::Allow => {
                (ruling, verdict.without_secrets_of(command))
            }
            _ => {
                let arguments = scout_engine::judged_arguments(&self.call).into_iter();
                (
                    ruling,
                    arguments.fold(verdict, |it, (_, text)| it.without_secrets_of(&text)),
                )
            }
        })
    }

    pub(super) fn subject(&self) -> &str {
        match &self.call.action {
            Action::Shell { command: text, .. }
            | Action::Read { path: text }
            | Action::Write { path: text }
            | Action::Network { target: text }
            | Action::Search {
                path: Some(text), ..
            } => text,
            _ => "",
        }
    }

    /// The call in a few words, with no secret and no file's contents. A long one is shown from
    /// `focus` on.
    pub(super) fn example(&self, focus: &str) -> String {
        let subject = self.subject();
        let text = match (
            &self.call.action,
            Path::new(subject).strip_prefix(&self.context.checkout.root),
        ) {
            (
                Action::Shell {
                    command, dialect, ..
                },
                _,
            ) => without_file_contents(command, *dialect).into(),
            (_, Ok(relative)) => format!("{} {}", self.call.tool, relative.display()),
            (_, Err(_)) => format!("{} {subject}", self.call.tool),
        };
        let redacted = redact(&text);
        let start = redacted.find(focus).filter(|start| {
            start + focus.len() > EXAMPLE_CHARS / 2 && redacted.len() > EXAMPLE_CHARS
        });
        let mut characters = redacted
            .get(start.unwrap_or_default()..)
            .unwrap_or_default()
            .trim()
            .chars();
        let mut example: String = start
            .map(|_| '…')
            .into_iter()
            .chain(characters.by_ref().take(EXAMPLE_CHARS))
            .collect();
        example.extend(characters.next().map(|_| '…'));
        example
    }
}

impl PartialEq for PastCall {
    fn eq(&self, other: &Self) -> bool {
        self.call == other.call && Arc::ptr_eq(&self.context, &other.context)
    }
}

impl Eq for PastCall {}

impl Hash for PastCall {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.call.tool, self.subject(), Arc::as_ptr(&self.context)).hash(state);
        if matches!(self.call.action, Action::Mcp { .. }) {
            self.call.input.hash(state);
        }
    }
}

/// What a record says of where a call was made.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub(super) origin: Origin,
    /// The root of the checkout, which only receipts have.
    pub(super) repo: Option<String>,
}

/// Works out each place's context once.
pub(super) struct Contexts {
    ours: Checkout,
    worktrees: Vec<PathBuf>,
    /// Whether a call made in another checkout counts, as if this policy were that checkout's.
    takes_foreign: bool,
    known: HashMap<Place, Option<Arc<Context>>>,
}

impl Contexts {
    pub(super) fn new(ours: &Checkout, takes_foreign: bool) -> Self {
        Self {
            worktrees: ours.linked_worktrees(),
            ours: ours.clone(),
            takes_foreign,
            known: HashMap::new(),
        }
    }

    /// None for a call that does not count.
    pub(super) fn of(&mut self, place: &Place) -> Option<Arc<Context>> {
        if let Some(known) = self.known.get(place) {
            return known.clone();
        }
        if self.known.len() >= REMEMBERED_PLACES {
            self.known.clear();
        }
        let context = self.work_out(place).map(Arc::new);
        self.known.insert(place.clone(), context.clone());
        context
    }

    fn work_out(&self, place: &Place) -> Option<Context> {
        let resolved = |path: &String| Path::new(path).canonical().unwrap_or_else(|_| path.into());
        let repo = place.repo.as_ref().map(resolved);
        let cwd = place
            .origin
            .cwd
            .as_ref()
            .map(resolved)
            .or_else(|| repo.clone());
        let cwd = cwd.or_else(|| self.takes_foreign.then(|| self.ours.root.clone()))?;
        let mut roots = self
            .worktrees
            .iter()
            .chain([&self.ours.root, &self.ours.main_root]);
        let checkout = if roots.any(|root| repo.as_ref().unwrap_or(&cwd).starts_with(root)) {
            self.ours.clone()
        } else if self.takes_foreign || repo.is_some() {
            foreign_checkout(
                repo.as_ref()
                    .or(place.origin.start.as_ref())
                    .unwrap_or(&cwd),
            )
        } else {
            return None;
        };
        // An agent removes its worktrees when it is done with them, and git then forgets them.
        let worktree = cwd
            .ancestors()
            .find(|it| it.parent().is_some_and(holds_agents_worktrees));
        let root = worktree.map_or_else(|| checkout.root.clone(), Path::to_owned);
        let environment = scout_agents::own_environment();
        Some(Context {
            cwd,
            agent_checks_calls: place.origin.checks_calls_itself,
            ..scout_agents::context(
                Checkout { root, ..checkout },
                &environment,
                place.origin.transcript.as_deref(),
            )
        })
    }
}

fn holds_agents_worktrees(directory: &Path) -> bool {
    scout_agents::adapters()
        .filter_map(|adapter| adapter.worktrees_directory())
        .any(|name| directory.ends_with(name))
}

/// The checkout may be on another machine.
fn foreign_checkout(root: &Path) -> Checkout {
    Checkout::discover(root).unwrap_or_else(|_| Checkout {
        root: root.to_owned(),
        main_root: root.to_owned(),
        git_dir: root.join(".git"),
        common_dir: root.join(".git"),
    })
}
