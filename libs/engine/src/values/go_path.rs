//! What `go env GOPATH` prints: a directory that is not known, but whose `pkg/mod` holds dependencies.

use super::{Known, Value};

/// Stands for the directory. The value is never exact, so nothing is computed from this text.
const GO_PATH: &str = "/…/go";

impl Value {
    pub(crate) fn go_path() -> Self {
        Self::name_like(GO_PATH)
    }

    pub(crate) fn is_go_path(&self) -> bool {
        *self == Self::go_path()
    }

    /// Whether this is a path that stays inside Go's cache of modules.
    pub(crate) fn is_in_go_modules(&self) -> bool {
        let inside = self
            .text
            .strip_prefix(GO_PATH)
            .and_then(|rest| rest.strip_prefix("/pkg/mod/"));
        // Two dots with a value between them that turns out empty would lead upwards too.
        let may_lead_up =
            |name: &str| name.matches('.').count() > 1 && !name.contains(char::is_alphabetic);
        self.known == Known::Name
            && inside.is_some_and(|inside| !inside.split('/').any(may_lead_up))
    }
}
