//! What `go env GOPATH` and `go env GOMODCACHE` print: directories that are not known, but lead to
//! dependencies.

use super::value::Unknown;
use super::{Known, Value};

impl Value {
    pub(crate) fn go_path() -> Self {
        Self::name_of_kind(Unknown::GoPath, "/go")
    }

    pub(crate) fn go_modules() -> Self {
        Self::name_of_kind(Unknown::GoModules, "/go/pkg/mod")
    }

    pub(crate) fn is_go_path(&self) -> bool {
        *self == Self::go_path()
    }

    /// Whether this is a path that stays inside Go's cache of modules.
    pub(crate) fn is_in_go_modules(&self) -> bool {
        let after = |kind| match self.around_first(kind)? {
            ("", rest) => Some(rest),
            _ => None,
        };
        let rest =
            after(Unknown::GoModules).or_else(|| after(Unknown::GoPath)?.strip_prefix("/pkg/mod"));
        let inside = rest.filter(|rest| rest.is_empty() || rest.starts_with('/'));
        // Two dots with a value between them that turns out empty would lead upwards too.
        let may_lead_up =
            |name: &str| name.matches('.').count() > 1 && !name.contains(char::is_alphabetic);
        self.known == Known::Name
            && inside.is_some_and(|inside| !inside.split('/').any(may_lead_up))
    }
}
