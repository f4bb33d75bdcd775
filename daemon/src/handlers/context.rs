//! What every handler is given.

use std::cell::RefCell;
use std::io;
use std::path::Path;

use scout_agents::{Abilities, Adapter};
use scout_engine::Context;
use scout_proto::environment::Environment;
use scout_proto::event::{Event, EventKind};
use scout_proto::wire::Request;
use scout_repo::Checkout;

use crate::guard::Guard;
use crate::notices::Notices;
use crate::server::Link;
use crate::session::{CallKey, CallRecord, Moment, Session, SessionGuard};
use crate::state::State;

/// One event, with the session that it belongs to and the policies that apply to it.
pub(crate) struct EventContext<'a> {
    pub(crate) state: &'a State,
    pub(crate) link: &'a Link,
    pub(crate) environment: &'a Environment<'a>,
    pub(crate) event: &'a Event,
    pub(crate) policies: SessionGuard,
    /// None when the event names no session, or the user has no home to keep one in.
    pub(crate) session: Option<Session>,
    /// The working tree that the agent is in now, which may not be the one that it started in.
    pub(crate) worktree: Checkout,
    /// At the end of a call, what was stored when it was judged.
    pub(crate) started: Option<CallRecord>,
    pub(crate) user: Notices<'a>,
    after_reply: RefCell<Vec<LateWork>>,
}

type LateWork = Box<dyn FnOnce(&EventContext)>;

impl<'a> EventContext<'a> {
    /// Finds the event's session, and the policies that apply to it now.
    pub(crate) async fn new(
        state: &'a State,
        link: &'a Link,
        request: &'a Request<'a>,
        event: &'a Event,
    ) -> io::Result<Self> {
        let environment = &request.environment;
        let current = state.guards.settled(request.root, environment).await?;
        let user = Notices::new(&state.done_once, event.session_id.as_deref());
        let session = Session::open(&current.checkout, event.session_id.as_deref());
        let started = match (&session, &event.kind) {
            (Some(session), EventKind::CallEnd(tool_use, _)) => {
                session.calls().find(&CallKey::of(tool_use))
            }
            _ => None,
        };
        let moment = match &event.kind {
            EventKind::CallEnd(..) => Moment::EndOfCall(started.as_ref()),
            EventKind::SettingsChange(_) | EventKind::Other => Moment::Unshown,
            _ => Moment::Shown,
        };
        let policies = match &session {
            Some(session) => session.guard(&current, moment),
            None => SessionGuard::only(current),
        };
        policies.news.iter().for_each(|news| user.tell(news));
        let checkout = &policies.main.checkout;
        Ok(Self {
            state,
            link,
            environment,
            event,
            worktree: checkout.worktree_holding(cwd_of(event, checkout)),
            policies,
            session,
            started,
            user,
            after_reply: RefCell::default(),
        })
    }

    /// The checkout in which the agent was started, with the policy that the session goes by.
    pub(crate) fn guard(&self) -> &Guard {
        &self.policies.main
    }

    pub(crate) fn adapter(&self) -> &'static dyn Adapter {
        scout_agents::adapter(self.event.agent)
    }

    /// What the agent can do with our answer to this event.
    pub(crate) fn abilities(&self) -> Abilities {
        let notes = self.session.as_ref().map(Session::adapter_notes);
        self.adapter()
            .abilities(self.event, self.environment, &notes.unwrap_or_default())
    }

    /// All that the engine is told of where the call is made.
    pub(crate) fn engine_context(&self) -> Context {
        let checkout = &self.guard().checkout;
        let transcript = self.event.transcript_path.as_deref().map(Path::new);
        Context {
            cwd: cwd_of(self.event, checkout).to_owned(),
            agent_checks_calls: self.event.checks_calls_itself,
            session_start: self.session.as_ref().and_then(Session::start),
            ..scout_agents::context(checkout.clone(), self.environment, transcript)
        }
    }

    /// Stores something about the session. A failure is told to the user, and stops nothing.
    pub(crate) fn remember(&self, store: impl FnOnce(&Session) -> io::Result<()>) {
        if let Some(session) = &self.session {
            session.note_failure(store(session));
        }
    }

    /// Puts off work that the agent need not wait for. No other event is handled before it is done.
    pub(crate) fn after_reply(&self, work: impl FnOnce(&EventContext) + 'static) {
        self.after_reply.borrow_mut().push(Box::new(work));
    }

    /// Does the work that was put off.
    pub(crate) fn finish(self) {
        for work in self.after_reply.take() {
            work(&self);
        }
    }

    /// All that the user is to hear with the reply.
    pub(crate) fn lines_for_user(&self) -> Vec<String> {
        for trouble in self.session.iter().flat_map(Session::troubles) {
            self.user.tell_once(&trouble);
        }
        self.user.take()
    }

    /// Tells the user, once for each policy, that it does not match its lock.
    pub(crate) fn mention_drift(&self) {
        let guard = self.guard();
        if let Some(drift) = &guard.drift
            && self.user.is_first(guard.effective().map(|it| it.hash()))
        {
            self.user.tell(drift);
        }
    }
}

fn cwd_of<'a>(event: &'a Event, checkout: &'a Checkout) -> &'a Path {
    event.cwd.as_deref().map_or(&checkout.root, Path::new)
}
