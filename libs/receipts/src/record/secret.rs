//! What a receipt says of a secret in a call's output. It never holds the value.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A secret of the repository's that a call's output held.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SecretSeen {
    /// The setting that holds it, such as `API_KEY`, or else its kind.
    pub name: String,
    /// Its file, relative to the checkout where inside it.
    pub file: String,
    /// What became of it.
    pub outcome: SecretOutcome,
}

/// What became of a secret in a call's output.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum SecretOutcome {
    /// The agent was given the output with a mask in its place.
    Masked,
    /// It reached the model, and no person approved that.
    Exposed,
    /// It reached the model in a call that a person approved for showing a secret.
    Approved,
}
