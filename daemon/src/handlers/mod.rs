//! One handler for each kind of event. Those of a turn's start and end are in `turn`.

pub(crate) mod call_end;
pub(crate) mod call_start;
mod delivery;
mod files;
mod remembering;
pub(crate) mod session_start;
pub(crate) mod settings_change;
