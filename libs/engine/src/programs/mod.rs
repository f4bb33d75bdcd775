//! What is known about programs: declarative tables, and the reading of a command line against them.

mod hazards;
mod meaning;
mod reading;
mod row;
mod tables;

pub use hazards::{Hazard, hazard_of, judges_arguments};
pub(crate) use meaning::{Meaning, Term};
pub(crate) use reading::{Flag, Operand, Reading};
pub(crate) use row::{Handler, Role, Trust};
pub(crate) use tables::{flag_names, is_version_query, unusual, variables};
