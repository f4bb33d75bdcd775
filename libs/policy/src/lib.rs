//! The policy file, the policy in force, the path matcher and the lock.

mod effective;
mod file;
mod key;
pub mod lock;
mod scope;

pub use effective::Effective;
pub use file::{
    Approver, DecisionModel, EndOfTurn, Examples, Gate, GlobList, LoadedPolicy, MAX_POLICY_BYTES,
    Mode, Policy, PolicyError, Provider, STRICT_JSON, Unlisted, is_claude_credential, json_schema,
};
pub use key::Key;
pub use scope::{PathClass, Scope, allowed_glob_pattern};
