//! What we answer to an event, in terms that hold for any agent.

use crate::Decision;

/// Our answer to one event. All of its text is safe to show.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reply {
    /// What the agent is to do.
    pub response: Response,
    /// Lines that only the user should see.
    pub for_user: Vec<String>,
}

/// What the agent is to do.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Response {
    /// Go on as though there were no hook.
    #[default]
    Silence,
    /// Run the call, ask the user about it, or refuse it.
    #[expect(missing_docs, reason = "the comment above covers the fields")]
    Decide { decision: Decision, reason: String },
    /// Add this to what the model knows.
    Brief(String),
    /// Give the model this in place of a call's output. It has the shape of the event's output.
    ReplaceOutput(String),
    /// Do not end the turn until the model has read this.
    HoldTurn(String),
    /// Keep the changed settings out of the running session, for this reason.
    RefuseSettings(String),
}

impl From<Response> for Reply {
    fn from(response: Response) -> Self {
        Self {
            response,
            for_user: Vec::new(),
        }
    }
}
