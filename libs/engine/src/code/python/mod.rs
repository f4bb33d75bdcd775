//! Proves that a Python program touches nothing but files that can be named in advance.
//!
//! The proof rests on one rule: a program in the subset never holds a value that can act. Modules,
//! `open`, `Path` and the methods that reach the file system may only be used on the spot, where
//! their paths are worked out. All other values are data, open files or functions that only
//! compute, so it does not matter where they flow or who calls them.

mod calls;
mod expressions;
mod files;
mod imports;
mod library;
mod parse;
mod paths;
mod shadows;
mod statements;
mod strings;
#[cfg(test)]
mod tests;
mod tree;
mod values;
mod variables;
mod walk;

pub(crate) use shadows::{Shadow, shadow_of};

use std::collections::BTreeSet;
use tree::Node;

/// What a program finds around it when it starts. `None` stands for what is not known.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Surroundings<'a> {
    /// All of `sys.argv`.
    pub arguments: Option<&'a [String]>,
    /// The value of `HOME`.
    pub home: Option<&'a str>,
}

/// What a program does with a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FileAccess {
    /// Learns what is there, without reading a file's content.
    List,
    Read,
    Write,
}

/// A file that a program may use. A relative path starts at the working directory.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FileUse {
    pub access: FileAccess,
    pub path: String,
}

/// Why a program is not proved.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Refusal {
    /// It is too long or too deeply nested.
    TooLarge,
    /// It is invalid, or Python could read it in another way than the parser.
    Syntax,
    /// It uses something outside the subset.
    Unsupported,
    /// A path cannot be worked out.
    UnknownPath,
}

/// Every file that the program may use, if it is inside the subset.
///
/// The result holds only if no file on the module path is a [`Shadow`].
pub(crate) fn file_uses(
    source: &str,
    surroundings: Surroundings,
) -> Result<BTreeSet<FileUse>, Refusal> {
    let tree = parse::parse(source)?;
    let module = Node::root(&tree, source);
    let findings = walk::Walk::through(module)?;
    files::work_out(&findings, surroundings, work_for(source))
}

/// The most work that the proof for this program takes, in rough bytes.
pub(crate) fn work_for(source: &str) -> usize {
    (32 << 10) + source.len() * 48
}
