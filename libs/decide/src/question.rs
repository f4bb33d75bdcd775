//! All that a decision depends on.

use scout_agents::{Asking, OwnPermissions};
use scout_engine::{Context, Engine, Grant, without_file_contents};
use scout_policy::{Effective, Mode, PolicyError};
use scout_proto::Agent;
use scout_proto::call::{Action, Call};
use scout_proto::once::Fingerprint;
use scout_receipts::Consultation;
use scout_redact::Secrets;

use crate::Outcome;

/// A call, with the policies, the session and the agent that it is decided for.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    /// The call to decide.
    pub call: &'a Call,
    /// Where it is made.
    pub context: &'a Context,
    /// The policy in force, or why it cannot be applied.
    pub rules: Result<&'a Rules, &'a PolicyError>,
    /// A policy that the agent put in the checkout, which applies as well.
    pub second_rules: Option<Result<&'a Rules, &'a PolicyError>>,
    /// What a person has already decided.
    pub memory: &'a dyn Memory,
    /// The agent that makes the call.
    pub agent: Agent,
    /// What that agent would do with an ask.
    pub asking: Asking,
    /// Whether that agent's sandbox confines the call. It is asked only where that matters.
    pub is_sandboxed: &'a dyn Fn() -> bool,
    /// Why the agent must send the call again in another form.
    pub refusal: Option<&'a str>,
    /// What the decision model said, once [`Outcome::wants_model`] has had it consulted.
    pub consultation: Option<&'a Consultation>,
}

impl<'a> Question<'a> {
    /// A call under one policy, where no person has decided anything yet.
    pub fn new(call: &'a Call, context: &'a Context, rules: &'a Rules) -> Self {
        Self {
            call,
            context,
            rules: Ok(rules),
            second_rules: None,
            memory: &(),
            agent: Agent::default(),
            asking: Asking::Shown,
            is_sandboxed: &|| false,
            refusal: None,
            consultation: None,
        }
    }
}

/// What a person has already decided. Each part is fetched only for a call that it could change.
pub trait Memory {
    /// What a yes at an earlier prompt of the session covers.
    fn grants(&self) -> Vec<Grant> {
        Vec::new()
    }

    /// Whether a yes to this call would be remembered.
    fn keeps_grants(&self) -> bool {
        false
    }

    /// The allow rules in the agent's own settings.
    fn own_rules(&self) -> OwnPermissions {
        OwnPermissions::default()
    }

    /// The pass that a person gave for this ask. Looking does not spend it.
    fn pass_for(&self, _ask: &Outcome) -> Option<Fingerprint> {
        None
    }
}

impl Memory for () {}

impl Memory for Vec<Grant> {
    fn grants(&self) -> Vec<Grant> {
        self.clone()
    }
}

/// A policy in force, compiled for deciding calls.
#[derive(Debug)]
pub struct Rules {
    pub(crate) engine: Engine,
    /// While the repository's policy only observes: the organisation's rules, which still bind.
    pub(crate) enforced_baseline: Option<Engine>,
}

impl Rules {
    /// Compiles the policy. Fails if it has a rule that could never do its job.
    pub fn new(effective: &Effective) -> Result<Self, PolicyError> {
        let is_trial = effective.policy().mode == Mode::Observe;
        let enforced_baseline = if is_trial && effective.has_enforced_baseline() {
            let layers = effective.layers().clone();
            Some(Engine::new(&Effective::without_repository_policy(layers)?)?)
        } else {
            None
        };
        Ok(Self {
            engine: Engine::new(effective)?,
            enforced_baseline,
        })
    }

    /// The policy that was compiled.
    pub fn effective(&self) -> &Effective {
        self.engine.effective()
    }
}

/// The secret values in what a call was given, which a reason or a file's name may repeat.
pub fn secrets_of(call: &Call) -> Secrets {
    let inputs = call.actions().filter_map(|action| match action {
        Action::Shell {
            command, dialect, ..
        } => Some(without_file_contents(command, *dialect)),
        Action::Read { path } | Action::Write { path } => Some(path.into()),
        Action::Search { path, .. } => path.as_ref().map(Into::into),
        Action::Network { target } => Some(target.into()),
        Action::Mcp { .. } | Action::Bookkeeping | Action::Other | Action::Malformed { .. } => None,
    });
    let arguments = scout_engine::judged_arguments(call).into_iter();
    let inputs = inputs.chain(arguments.map(|(_, text)| text.into()));
    Secrets::of(&inputs.collect::<Vec<_>>().join("\n"))
}
