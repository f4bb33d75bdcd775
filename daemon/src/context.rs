//! Keeps the engine's context from one call of a session to the next, since naming every agent's
//! places takes a quarter as long as judging a command.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use scout_engine::Context;
use scout_proto::environment::Environment;

use crate::hook::Hook;

/// Enough for the sessions that work in one repository at the same time.
const KEPT: usize = 8;

/// The contexts of the latest calls, newest first. They hold nothing that was read from the disk.
#[derive(Default)]
pub(crate) struct Contexts(RefCell<Vec<Made>>);

/// A context, and what it was made from but does not hold.
struct Made {
    context: Rc<Context>,
    environment: Environment<'static>,
    transcript: Option<String>,
}

impl Contexts {
    /// The context of the hook's event.
    pub(crate) fn of(&self, hook: &Hook) -> Rc<Context> {
        let mut kept = self.0.borrow_mut();
        let made = match kept.iter().position(|made| made.fits(hook)) {
            Some(index) => kept.remove(index),
            None => Made::new(hook),
        };
        let context = Rc::clone(&made.context);
        kept.insert(0, made);
        kept.truncate(KEPT);
        context
    }
}

impl Made {
    fn new(hook: &Hook) -> Self {
        let transcript = hook.event.transcript_path.clone();
        let at_root = scout_agents::context(
            hook.guard.checkout.clone(),
            hook.environment,
            transcript.as_deref().map(Path::new),
        );
        let context = Context {
            cwd: hook.cwd().to_owned(),
            agent_checks_calls: hook.event.checks_calls_itself,
            ..at_root
        };
        Self {
            context: Rc::new(context),
            environment: hook.environment.owned(),
            transcript,
        }
    }

    fn fits(&self, hook: &Hook) -> bool {
        self.environment == *hook.environment
            && self.transcript == hook.event.transcript_path
            && self.context.checkout == hook.guard.checkout
            && self.context.cwd.as_os_str() == hook.cwd().as_os_str()
            && self.context.agent_checks_calls == hook.event.checks_calls_itself
    }
}
