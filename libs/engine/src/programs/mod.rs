//! What is known about programs: declarative tables, a command line sorted by them, and handlers
//! for the rest.

mod canonical;
mod command_line;
mod handlers;
mod hazards;
mod row;
pub(crate) mod run;
mod tables;

pub(crate) use canonical::{CanonicalCommand, Term};
pub(crate) use command_line::{CommandLine, Flag, Operand};
pub use hazards::{Hazard, hazard_of, judges_arguments, starts_shell_or_gains_privileges};
pub(crate) use hazards::{certain_hazard_of, names_script};
pub(crate) use row::{Handler, Role, Trust};
pub(crate) use tables::{flag_names, is_builtin, is_version_query, unusual, variables};
