//! What is known about programs, and how one run of one is judged.
//!
//! `catalog` holds the files of `libs/engine/programs`, which are written in `vocabulary`, and
//! `conventions` what goes for most programs. `command_line` sorts a command's words by its file.
//! `canonical` respells the result for blocked patterns, and `stakes` says what it risks. `run`
//! then records its effects, with `handlers` for what a file cannot say.

mod canonical;
mod catalog;
mod command_line;
mod conventions;
mod handlers;
pub(crate) mod run;
pub(crate) mod stakes;
mod vocabulary;

pub(crate) use canonical::{CanonicalCommand, Term};
pub(crate) use catalog::is_windows_executable;
pub(crate) use catalog::{Risk, passes_command_on, picks_target};
pub(crate) use command_line::{CommandLine, Flag, Operand, without_windows_suffix};
pub(crate) use conventions::{builtins::is_builtin, flag_names, variables};
pub(crate) use handlers::push::record as record_push;
pub(crate) use handlers::{output::known_text, python::judge_file as judge_python_file};
pub use stakes::grave_words::{is_alarming, is_grave_word};
pub use stakes::listing::{
    judges_arguments, stake_elsewhere, stake_of_listing, starts_shell_or_gains_privileges,
};
pub use vocabulary::{GitPart, Stake};
pub(crate) use vocabulary::{Handler, Role, Trust};
