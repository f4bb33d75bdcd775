//! One hook event, with all that its handlers share.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use scout_agents::{Abilities, Adapter, Asking, OwnPermissions};
use scout_engine::{Context, without_heredoc_bodies};
use scout_policy::Mode;
use scout_proto::call::Call;
use scout_proto::environment::{Environment, MIRROR_VARIABLE};
use scout_proto::event::{Event, EventKind};
use scout_proto::wire::Request;
use scout_receipts::{AppendError, Kind, Receipt};
use scout_repo::Checkout;

use crate::context::Contexts;
use crate::file_cache::FileCache;
use crate::guard::{Guard, Guards};
use crate::heads::LastHead;
use crate::identity::Identities;
use crate::log;
use crate::model::Model;
use crate::recent::Recent;
use crate::recorder::Recorder;
use crate::server::Link;
use crate::session::{CallKey, Moment, OwnEntry, Session, SessionCache, SessionGuard, StartedCall};

/// What outlives an event. A new process that starts without it decides the same.
#[derive(Default)]
pub(crate) struct State {
    pub(crate) guards: Guards,
    pub(crate) identities: Identities,
    pub(crate) model: Model,
    contexts: Contexts,
    last_head: LastHead,
    own_permissions: FileCache<Rc<OwnPermissions>>,
    sessions: SessionCache,
    recorders: RefCell<HashMap<PathBuf, Recorder>>,
    done_once: RefCell<Recent>,
}

/// One event, with the policy and the session that it belongs to.
pub(crate) struct Hook<'a> {
    pub(crate) state: &'a State,
    pub(crate) link: &'a Link,
    pub(crate) environment: &'a Environment<'a>,
    pub(crate) event: &'a Event,
    pub(crate) guard: Rc<Guard>,
    /// A policy that the agent put in the checkout, which applies beside the session's own.
    pub(crate) second_guard: Option<Rc<Guard>>,
    /// The hash of the last policy that came from a person.
    pub(crate) trusted_policy: Option<String>,
    /// At the end of a call, what was stored when it was judged.
    pub(crate) started: Option<StartedCall>,
    /// At the start of a call, what is to be stored once the agent has its answer.
    pub(crate) starting: Cell<Option<StartedCall>>,
    session: Option<Session<'a>>,
    worktree: OnceCell<Checkout>,
    for_user: RefCell<Vec<String>>,
}

impl<'a> Hook<'a> {
    /// Finds the event's session, and the policies that apply to it now.
    pub(crate) async fn new(
        state: &'a State,
        link: &'a Link,
        request: &'a Request<'a>,
        event: &'a Event,
    ) -> io::Result<Self> {
        let current = state
            .guards
            .settled(request.root, &request.environment)
            .await?;
        let session = Session::open(&state.sessions, request.root, event.session_id.as_deref());
        let started = match (&session, &event.kind) {
            (Some(session), EventKind::CallEnd(tool_use, _)) => {
                session.calls().find(&CallKey::of(tool_use))
            }
            _ => None,
        };
        let moment = match (&started, &event.kind) {
            (Some(call), _) => Moment::EndOfCall(call),
            (None, EventKind::SettingsChange(_) | EventKind::Other) => Moment::Unshown,
            (None, _) => Moment::Shown,
        };
        let kept = session
            .as_ref()
            .map(|session| session.guard(&current, moment));
        let (kept, trouble) = match kept {
            Some(Ok(kept)) => (kept, None),
            Some(Err(error)) => (SessionGuard::only(current), Some(error)),
            None => (SessionGuard::only(current), None),
        };
        let hook = Self {
            state,
            link,
            environment: &request.environment,
            event,
            guard: kept.main,
            second_guard: kept.also,
            trusted_policy: kept.trusted_policy,
            started,
            starting: Cell::default(),
            session,
            worktree: OnceCell::new(),
            for_user: RefCell::default(),
        };
        for news in kept.news {
            hook.tell_user(news);
        }
        if let Some(error) = trouble {
            hook.tell_of_lost_memory(&error);
        }
        Ok(hook)
    }

    pub(crate) fn adapter(&self) -> &'static dyn Adapter {
        scout_agents::adapter(self.event.agent)
    }

    pub(crate) fn abilities(&self) -> Abilities {
        let mut abilities = self.adapter().abilities(self.event, self.environment);
        let is_attended = |session: &Session| session.own_entry() == OwnEntry::Attended;
        if self.adapter().has_follow_ups() && !self.session().is_some_and(is_attended) {
            abilities.asking = Asking::Impossible;
        }
        abilities
    }

    /// What the user has allowed in the agent's own settings.
    pub(crate) fn own_permissions(&self) -> Rc<OwnPermissions> {
        let (adapter, root) = (self.adapter(), &self.guard.checkout.root);
        let files = adapter.own_permission_files(self.environment, root);
        let read = || Rc::new(adapter.own_permissions(self.environment, root));
        self.state.own_permissions.get(&files, read)
    }

    pub(crate) fn session(&self) -> Option<&Session<'a>> {
        self.session.as_ref()
    }

    /// All that [`tell_user`](Self::tell_user) was given.
    pub(crate) fn lines_for_user(&self) -> Vec<String> {
        self.for_user.take()
    }

    pub(crate) fn cwd(&self) -> &Path {
        self.event
            .cwd
            .as_deref()
            .map_or(&self.guard.checkout.root, Path::new)
    }

    /// The working tree that the agent is in now, which may not be the one that it started in.
    pub(crate) fn worktree(&self) -> &Checkout {
        self.worktree
            .get_or_init(|| self.guard.checkout.worktree_holding(self.cwd()))
    }

    /// True the first time that this session meets `occasion`, as far as this process remembers.
    pub(crate) fn is_first(&self, occasion: impl std::hash::Hash) -> bool {
        self.state
            .done_once
            .borrow_mut()
            .insert(Recent::key((&self.event.session_id, occasion)))
    }

    pub(crate) fn tell_user(&self, line: &str) {
        self.for_user.borrow_mut().push(scout_redact::shown(line));
    }

    /// Stores something about the session. A failure is told to the user, and stops nothing.
    pub(crate) fn remember(&self, store: impl FnOnce(&Session<'a>) -> io::Result<()>) {
        // With a broken policy from its start, a session has no directory and nothing to keep.
        if let Some(Err(error)) = self.session.as_ref().map(store)
            && error.kind() != io::ErrorKind::NotFound
        {
            self.tell_of_lost_memory(&error);
        }
    }

    fn tell_of_lost_memory(&self, error: &io::Error) {
        let line = format!(
            "Frontier Scout cannot store this session's state ({error}), so a branch switch can \
             end its guard. Run `frontier-scout doctor`."
        );
        if self.is_first("lost memory") {
            self.tell_user(&line);
        }
    }

    /// Tells the user, once for each policy, that it does not match its lock.
    pub(crate) fn mention_drift(&self) {
        if let Ok(rules) = &self.guard.rules
            && let Some(drift) = rules
                .drift
                .as_ref()
                .filter(|_| self.is_first(rules.effective.hash()))
        {
            self.tell_user(drift);
        }
    }

    pub(crate) fn context(&self) -> Rc<Context> {
        self.state.contexts.of(self)
    }

    pub(crate) fn call_receipt(&self, call: &Call) -> Receipt {
        let mut receipt = self.receipt(Kind::AgentAction);
        receipt.note_call(call, |command| without_heredoc_bodies(command).into());
        receipt
    }

    /// A receipt that says who, where and under which policy.
    pub(crate) fn receipt(&self, kind: Kind) -> Receipt {
        let user = self.environment.get("USER").and_then(|user| user.to_str());
        let head = self.state.last_head.of(self.worktree());
        let mut receipt = Receipt::new(kind, &self.worktree().root, head, user);
        receipt.note_event(self.event);
        receipt.note_identity(self.state.identities.of(self));
        if let Ok(rules) = &self.guard.rules {
            receipt.policy_hash = rules.effective.hash().map(str::to_owned);
            receipt
                .required_checks
                .clone_from(&rules.effective.policy().required_checks);
            receipt.warnings.extend(rules.drift.clone());
        }
        receipt.mode = if self.guard.only_observes() {
            Mode::Observe
        } else {
            Mode::Enforce
        };
        receipt
    }

    /// Fails when the journal does not have the receipt.
    pub(crate) fn record(&self, mut receipt: Receipt) -> Result<(), AppendError> {
        if self.link.is_abandoned() {
            return Ok(());
        }
        if let Ok(rules) = &self.guard.rules {
            receipt.class_files(rules.effective.scope());
        }
        let (root, mirror) = (
            &self.guard.journal_root,
            self.environment.path(MIRROR_VARIABLE),
        );
        let mut recorders = self.state.recorders.borrow_mut();
        let recorded = match recorders.get_mut(root) {
            Some(recorder) => recorder.record(receipt, mirror),
            None => {
                if *root != self.guard.checkout.main_root {
                    // If this fails, so does the append, which says why.
                    scout_proto::state::create_private(root).ok();
                }
                let (recorder, recorded) = Recorder::starting_with(root, receipt, mirror);
                recorders.insert(root.clone(), recorder);
                recorded
            }
        };
        match recorded {
            Err(error @ AppendError::Mirror { .. }) => {
                self.tell_once(&error);
                Ok(())
            }
            other => other,
        }
    }

    /// For an event that goes ahead with or without its receipt.
    pub(crate) fn record_or_tell(&self, receipt: Receipt) {
        if let Err(error) = self.record(receipt) {
            self.tell_once(&error);
        }
    }

    pub(crate) fn tell_once(&self, trouble: &impl std::fmt::Display) {
        let line = format!("Frontier Scout: {trouble}");
        if self.is_first(&line) {
            log::note(trouble);
            self.tell_user(&line);
        }
    }
}
