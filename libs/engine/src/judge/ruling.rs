//! An effect with what the policy says of it.

use crate::{Cause, Effect, Origin, PolicyEntry, Stake};
use scout_policy::Key;
use std::sync::Arc;

/// An effect and its cause, before it is recorded.
#[derive(Debug, Clone)]
pub(crate) struct Ruling {
    pub effect: Effect,
    pub cause: Cause,
    /// The key and the item of the policy that decided, if one did.
    pub rule: Option<PolicyEntry>,
    /// An item that would allow the effect.
    pub remedy: Option<PolicyEntry>,
    /// What is at stake, where more can be said than the cause does.
    pub says: Option<&'static str>,
    /// The stake that the program's file gives this use, if that is why it is objected to.
    pub stake: Option<Stake>,
    /// The task or script that it comes from.
    pub origin: Option<Arc<Origin>>,
}

impl Ruling {
    pub(crate) fn new(effect: Effect, cause: Cause) -> Self {
        Self {
            effect,
            cause,
            rule: None,
            remedy: None,
            says: None,
            stake: None,
            origin: None,
        }
    }

    /// Gives the words for what is at stake, such as "skips the commit hooks".
    pub(crate) fn saying(self, says: &'static str) -> Self {
        Self {
            says: Some(says),
            ..self
        }
    }

    /// Names the item of the policy that decided.
    pub(crate) fn by(self, key: Key, value: &str) -> Self {
        let value = value.to_owned();
        Self {
            rule: Some(PolicyEntry { key, value }),
            ..self
        }
    }

    /// Names an item that would allow the effect.
    pub(crate) fn fixed_by(self, key: Key, value: impl Into<String>) -> Self {
        let value = value.into();
        Self {
            remedy: Some(PolicyEntry { key, value }),
            ..self
        }
    }

    /// The same ruling on a path that is only handed to a program.
    pub(crate) fn passed(self) -> Self {
        match self.effect.target().cloned() {
            Some(target) => Self {
                effect: Effect::Pass(target),
                ..self
            },
            None => self,
        }
    }
}
