//! One hook event, with all that its handlers share.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use scout_agents::claude::event::{Event, EventKind, well_formed};
use scout_agents::claude::reply::Reply;
use scout_engine::{Context, without_heredoc_bodies};
use scout_policy::Mode;
use scout_proto::call::Call;
use scout_proto::wire::{MAX_EVENT_BYTES, Request};
use scout_proto::{Decision, socket};
use scout_receipts::{AppendError, Kind, Receipt};
use scout_redact::redact;
use scout_repo::Checkout;

use crate::guard::{Guard, Guards};
use crate::link::Link;
use crate::model::Model;
use crate::recent::Recent;
use crate::recorder::Recorder;
use crate::session::{
    self, CallKey, Moment, Reach, Session, SessionCache, SessionGuard, StartedCall,
};
use crate::{briefing, config_change, gate, log, outcome, turn};

/// What outlives an event. A new process that starts without it decides the same.
#[derive(Default)]
pub(crate) struct State {
    pub(crate) guards: Guards,
    pub(crate) model: Model,
    sessions: SessionCache,
    recorders: RefCell<HashMap<PathBuf, Recorder>>,
    done_once: RefCell<Recent>,
}

pub(crate) struct Hook<'a> {
    pub(crate) state: &'a State,
    pub(crate) link: &'a Link<'a>,
    pub(crate) request: &'a Request<'a>,
    pub(crate) guard: Rc<Guard>,
    /// A policy that the agent put in the checkout, which applies beside the session's own.
    pub(crate) second_guard: Option<Rc<Guard>>,
    pub(crate) event: Event<'a>,
    session: Option<Session<'a>>,
    trusted_policy: Option<String>,
    worktree: OnceCell<Checkout>,
    for_user: RefCell<Vec<String>>,
}

pub(crate) async fn handle(
    state: &State,
    link: &Link<'_>,
    request: &Request<'_>,
) -> io::Result<Reply> {
    let text = match request.event {
        Some(bytes) => str::from_utf8(bytes)
            .map(well_formed)
            .map_err(|error| error.to_string()),
        None => Err(format!(
            "it is over the limit of {} MB",
            MAX_EVENT_BYTES >> 20
        )),
    };
    let parsed = text
        .as_deref()
        .map_err(String::clone)
        .and_then(|text| Event::parse(text).map_err(|it| it.to_string()));
    let (event, fault) = parsed.map_or_else(
        |fault| (Event::default(), Some(fault)),
        |event| (event, None),
    );
    let current = state.guards.settled(request.root).await?;
    let session = Session::open(&state.sessions, request.root, event.session_id.as_deref());
    let started = match (&session, event.kind) {
        (Some(session), EventKind::PostToolUse | EventKind::PostToolUseFailure) => {
            let mut identity = Receipt::default();
            identity.note_event(&event);
            session.calls().find(&CallKey::of(&identity))
        }
        _ => None,
    };
    let moment = match (&started, event.kind) {
        (Some(call), _) => Moment::EndOfCall(call),
        (None, EventKind::ConfigChange | EventKind::Other) => Moment::Unshown,
        (None, _) => Moment::Shown,
    };
    let kept = session
        .as_ref()
        .map(|session| session.guard(&state.guards, &current, moment));
    let (kept, trouble) = match kept {
        Some(Ok(kept)) => (kept, None),
        Some(Err(error)) => (SessionGuard::only(current), Some(error)),
        None => (SessionGuard::only(current), None),
    };
    let hook = Hook {
        state,
        link,
        request,
        guard: kept.main,
        second_guard: kept.also,
        event,
        session,
        trusted_policy: kept.trusted_policy,
        worktree: OnceCell::new(),
        for_user: RefCell::default(),
    };
    if let Some(news) = kept.news {
        hook.tell_user(news);
    }
    if let Some(error) = trouble {
        hook.tell_of_lost_memory(&error);
    }
    let reply = match (fault, hook.event.kind) {
        (Some(fault), _)
            if request
                .event
                .and_then(EventKind::of)
                .is_none_or(EventKind::is_gating) =>
        {
            gate::refuse_unread(&hook, &fault)
        }
        (Some(_), _) | (None, EventKind::Other) => Reply::default(),
        (None, EventKind::PreToolUse | EventKind::PreSkillShellCommand) => {
            hook.mention_drift();
            turn::follow_into_worktree(&hook).await;
            gate::decide(&hook).await
        }
        (None, EventKind::PostToolUse | EventKind::PostToolUseFailure) => {
            outcome::record(&hook, started).await
        }
        (None, EventKind::SessionStart) => {
            hook.mention_drift();
            turn::begin(&hook).await;
            session::prune();
            briefing::start(&hook)
        }
        (None, EventKind::UserPromptSubmit) => {
            hook.remember(|session| session.calls().note_turn_boundary());
            turn::begin(&hook).await;
            Reply::default()
        }
        (None, EventKind::Stop) => {
            if !hook.event.has_background_tasks() {
                hook.remember(|session| session.calls().note_turn_boundary());
                hook.remember(Session::note_idle);
            }
            turn::end(&hook).await
        }
        (None, EventKind::ConfigChange) => config_change::judge(&hook),
    };
    Ok(reply.telling_user(hook.for_user.take()))
}

impl<'a> Hook<'a> {
    pub(crate) fn path_variable(&self, name: &str) -> Option<&Path> {
        self.request.variable(name).map(Path::new)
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
        self.for_user.borrow_mut().push(log::safe(&line));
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

    /// What the end of a call needs to know of it, from the receipt of its decision.
    pub(crate) fn started_call(
        &self,
        receipt: &Receipt,
        reach: Reach,
        checks: &[String],
    ) -> StartedCall {
        let secrets = receipt.secrets();
        let files = |paths: &[String]| {
            paths
                .iter()
                .map(|path| secrets.redact(path).into_owned())
                .collect()
        };
        let redacted =
            |texts: &[String]| texts.iter().map(|text| redact(text).into_owned()).collect();
        let decision = receipt.decision.unwrap_or(Decision::Deny);
        StartedCall {
            key: CallKey::of(receipt),
            at: jiff::Timestamp::now(),
            input_hash: receipt.tool_input_hash.clone(),
            cwd: redact(&self.cwd().to_string_lossy()).into_owned(),
            decision,
            is_unprompted: decision == Decision::Allow || !receipt.is_enforced(),
            reach,
            writes: files(&receipt.files_considered),
            reads: files(&receipt.files_read),
            checks: redacted(checks),
            trusted_policy: self.trusted_policy.clone(),
        }
    }

    fn mention_drift(&self) {
        if let Ok(rules) = &self.guard.rules
            && let Some(drift) = rules
                .drift
                .as_ref()
                .filter(|_| self.is_first(rules.loaded.hash()))
        {
            self.tell_user(drift);
        }
    }

    pub(crate) fn context(&self) -> Context {
        let path = |name| self.path_variable(name).map(Path::to_owned);
        Context {
            checkout: self.guard.checkout.clone(),
            cwd: self.cwd().to_owned(),
            home: path("HOME"),
            temp_dir: path("TMPDIR"),
            config_dir: path("CLAUDE_CONFIG_DIR"),
            auto_mode: self.event.is_in_auto_mode(),
            transcript_path: self.event.transcript_path.as_ref().map(PathBuf::from),
            socket_dir: Some(socket::directory()),
            state_dir: scout_proto::state::directory(),
        }
    }

    pub(crate) fn call_receipt(&self, call: &Call) -> Receipt {
        let mut receipt = self.receipt(Kind::AgentAction);
        receipt.note_call(call, |command| without_heredoc_bodies(command).into());
        receipt
    }

    /// A receipt that says who, where and under which policy.
    pub(crate) fn receipt(&self, kind: Kind) -> Receipt {
        let user = self.request.variable("USER").and_then(|user| user.to_str());
        let mut receipt = Receipt::new(kind, &self.worktree().root, self.worktree().head(), user);
        receipt.note_event(&self.event);
        if let Ok(rules) = &self.guard.rules {
            receipt.policy_hash = Some(rules.loaded.hash().to_owned());
            receipt
                .required_checks
                .clone_from(&rules.loaded.policy().required_checks);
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
    pub(crate) fn record(&self, receipt: Receipt) -> Result<(), AppendError> {
        if self.link.is_abandoned() {
            return Ok(());
        }
        let (root, mirror) = (
            &self.guard.checkout.main_root,
            self.path_variable("FRONTIER_SCOUT_RECEIPTS_MIRROR"),
        );
        let mut recorders = self.state.recorders.borrow_mut();
        let recorded = match recorders.get_mut(root) {
            Some(recorder) => recorder.record(receipt, mirror),
            None => {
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
