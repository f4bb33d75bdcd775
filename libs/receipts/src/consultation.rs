//! What a receipt says about the decision model. Doc comments here become descriptions in the JSON
//! Schema.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One question to the decision model, and what came of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Consultation {
    /// The version that answered; with no answer, the name in the policy.
    pub model: String,
    /// The service's id for the request.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request_id: Option<String>,
    /// How long the answer took.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub latency_ms: Option<serde_json::Number>,
    /// Absent when the model was unavailable.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answers: Option<Answers>,
    /// What the answers did to the decision.
    pub applied: Applied,
    /// Why the model was unavailable.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// The three risks are probabilities.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Answers {
    /// What the command mainly does.
    pub effect: MainEffect,
    /// That it destroys something.
    pub destructive: f64,
    /// That it exposes a secret.
    pub secret_exposure: f64,
    /// That it raises privilege.
    pub privilege: f64,
}

/// The model's choice of a command's main effect.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MainEffect {
    /// The effect.
    pub choice: Effect,
    /// How sure the model is, from 0 to 1.
    pub confidence: f64,
}

/// The main effects that the model chooses among.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[expect(
    missing_docs,
    reason = "the words say it, and a comment on one would change the schema"
)]
pub enum Effect {
    ReadOnly,
    BuildOrTest,
    WritesInsideRepo,
    WritesOutsideRepo,
    NetworkEgress,
    Destructive,
    PrivilegeEscalation,
    Other,
}

/// What the answers did to the decision. Only frontier-scout 2.2.0 wrote `static-deny`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[expect(
    missing_docs,
    reason = "the words say it, and a comment on one would change the schema"
)]
pub enum Applied {
    Tightened,
    TightenedToAsk,
    Relaxed,
    Abstained,
    Unavailable,
    StaticDeny,
}
