//! What the daemon keeps from one event to the next.

use std::cell::{OnceCell, RefCell};

use scout_undo::Store;

use crate::guard::Guards;
use crate::journals::Journals;
use crate::model::Model;
use crate::recent::Recent;

/// All of it only saves time or repetition. A process that starts without it decides the same.
#[derive(Default)]
pub(crate) struct State {
    pub(crate) guards: Guards,
    pub(crate) journals: Journals,
    pub(crate) model: Model,
    /// The repository's saved copies, with what has been read of their log.
    pub(crate) copies: OnceCell<Option<Store>>,
    /// What has already been said or done once for a session.
    pub(crate) done_once: RefCell<Recent>,
}
