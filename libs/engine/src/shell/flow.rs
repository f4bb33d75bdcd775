//! How a command may end.

use crate::values::{State, Value};

/// A state that covers both, where `None` is a point that cannot be reached.
pub(super) fn either(left: Option<State>, right: Option<State>) -> Option<State> {
    match (left, right) {
        (Some(left), Some(right)) => Some(left.join(&right)),
        (left, right) => left.or(right),
    }
}

/// The states after a command has succeeded and after it has failed. `None` where that cannot
/// happen.
#[derive(Debug)]
pub(super) struct Flow {
    pub succeeded: Option<State>,
    pub failed: Option<State>,
    pub output: Value,
}

impl Flow {
    pub(super) fn any_status(state: impl Into<Option<State>>) -> Self {
        let state = state.into();
        Self {
            succeeded: state.clone(),
            failed: state,
            output: Value::unknown(),
        }
    }

    pub(super) fn printing(self, output: Value) -> Self {
        Self { output, ..self }
    }

    pub(super) fn or(self, other: Self) -> Self {
        Self {
            succeeded: either(self.succeeded, other.succeeded),
            failed: either(self.failed, other.failed),
            output: if self.output == other.output {
                self.output
            } else {
                Value::unknown()
            },
        }
    }

    pub(super) fn after(self) -> Option<State> {
        either(self.succeeded, self.failed)
    }
}
