//! A value that is worked out only if it is needed.

use std::fmt::{self, Debug, Formatter};
use std::ops::Deref;
use std::sync::{Arc, LazyLock};

type Recipe<T> = Box<dyn FnOnce() -> T + Send>;

/// Works its value out on first use. Its clones share that value.
#[derive(Clone)]
pub struct Lazy<T>(Arc<LazyLock<T, Recipe<T>>>);

impl<T> Lazy<T> {
    /// Calls `make` when the value is first looked at, if ever.
    pub fn new(make: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(Arc::new(LazyLock::new(Box::new(make))))
    }
}

impl<T: Send + 'static> From<T> for Lazy<T> {
    fn from(value: T) -> Self {
        Self::new(|| value)
    }
}

impl<T> Deref for Lazy<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Debug> Debug for Lazy<T> {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        T::fmt(self, formatter)
    }
}
