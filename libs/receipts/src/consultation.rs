//! What a receipt says about the decision model. Doc comments here become descriptions in the JSON
//! Schema.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Consultation {
    /// The version that answered; with no answer, the name in the policy.
    pub model: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub latency_ms: Option<serde_json::Number>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answers: Option<Answers>,
    pub applied: Applied,
    /// Why the model was unavailable.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// The three risks are probabilities.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Answers {
    pub effect: MainEffect,
    pub destructive: f64,
    pub secret_exposure: f64,
    pub privilege: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MainEffect {
    pub choice: Effect,
    pub confidence: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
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
pub enum Applied {
    Tightened,
    TightenedToAsk,
    Relaxed,
    Abstained,
    Unavailable,
    StaticDeny,
}
