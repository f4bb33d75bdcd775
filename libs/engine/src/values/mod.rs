//! What is known before a command runs: of a piece of text, and of the shell's state.
//! Both the shell and the programs build on these.

mod argument;
mod go_path;
mod listing;
mod state;
mod value;
pub(crate) mod zsh;

pub(crate) use argument::Argument;
pub(crate) use state::{Directories, State};
pub(crate) use value::{Known, Value};
