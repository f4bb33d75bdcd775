//! The policy file, its layers, the policy in force, the path matcher and the lock.
//!
//! `file` loads one policy file, of any layer, and `matchers` and `scope` compile its globs.
//! `layers` finds the files beside the repository's own, and `effective` merges them all into the
//! policy in force, which is what the rest of the program asks.

mod effective;
mod file;
mod key;
pub mod layers;
pub mod lock;
mod matchers;
mod scope;

pub use effective::{Effective, RuleSource};
pub use file::{
    Approver, DecisionModel, EndOfTurn, Examples, Gate, LoadedPolicy, MAX_POLICY_BYTES, Mode,
    Policy, PolicyError, Provider, STRICT_JSON, Unlisted, Unproved, json_schema,
};
pub use key::Key;
pub use layers::{Layer, Layers};
pub use matchers::{Disposable, GlobList, Hosts};
pub use scope::{PathClass, Scope, allowed_glob_pattern, guard_files};
