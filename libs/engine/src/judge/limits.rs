//! Bounds on the work that one call can cause. Past any of them the answer is an ask that names it.

pub(crate) const COMMAND_BYTES: usize = 1 << 20;
/// Groups, substitutions, wrappers and `sh -c` all count.
pub(crate) const NESTING: usize = 64;
pub(crate) const DIRECTORIES: usize = 16;
/// Words from one expansion, and directory entries read for it.
pub(crate) const EXPANSION: usize = 10_000;
/// Variables and functions that one command may define.
pub(crate) const NAMES: usize = 256;
/// Files and directories that are looked at to prove that trees are disposable.
pub(crate) const DISPOSED_ENTRIES: usize = 200_000;
/// Paths, commands and the like in one call to an MCP tool.
pub(crate) const ARGUMENTS: usize = 10_000;
pub(crate) const PATH_BYTES: usize = 4096;
pub(crate) const SYMLINKS: usize = 40;

/// A limit as a reason names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Limit {
    /// The length of a command.
    CommandBytes,
    /// The size of a task's file, a script or a manifest.
    ComparedBytes,
    /// How deeply commands lie inside each other.
    Nesting,
    /// How many working directories are possible at once.
    Directories,
    /// How many words one word expands to.
    Words,
    /// How many entries of directories are looked through.
    Entries,
    /// How many names a list of files holds.
    Names,
    /// The work for the whole call.
    Work,
    /// The arguments of an MCP tool.
    Arguments,
}

impl Limit {
    pub(crate) fn described(self) -> &'static str {
        match self {
            Self::CommandBytes => "1 MiB of text",
            Self::ComparedBytes => "16 MiB in a script or a manifest",
            Self::Nesting => "64 levels of nesting",
            Self::Directories => "16 possible working directories",
            Self::Words => "10,000 words from one expansion",
            Self::Entries => "10,000 directory entries for one expansion",
            Self::Names => "256 variables and functions",
            Self::Arguments => "10,000 arguments",
            Self::Work => "steps for a command of its length",
        }
    }
}

/// Loops, functions and variables let a short text stand for much work. This is how much is
/// followed, in rough bytes.
pub(crate) fn work_for(command: &str) -> usize {
    (6 << 20) + command.len() * 32
}
