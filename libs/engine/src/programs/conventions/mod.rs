//! What goes for the shell or for most programs, and so is in no program's file.

pub(crate) mod builtins;
pub(crate) mod flag_names;
pub(crate) mod variables;
