//! Works out all the values that an expression can have, where they are text or paths.
//!
//! Throughout, `None` means that they are not known.

mod collections;
mod text;

use super::tree::Node;
use super::variables::{Origin, Step};
use super::walk::Walk;
use super::{Surroundings, library};
use std::collections::BTreeSet;

/// The most values that one expression may have.
const VALUES: usize = 256;
/// The longest chain of expressions that is followed. It also ends a cycle, as in `p = p + "x"`.
const DEPTH: usize = 32;
/// What following one expression costs beside its text, in rough bytes.
const WORK_PER_STEP: usize = 64;

/// A path stands here as `str` would show it. Python stops with an error where text is used as a
/// path or a path as text, so the two need not be told apart.
type Values = BTreeSet<String>;

/// Whether a list or a dictionary still holds what its literal says. A tuple always does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Contents {
    AsWritten,
    MayHaveChanged,
}

pub(super) struct Resolver<'w, 't> {
    walk: &'w Walk<'t>,
    surroundings: Surroundings<'w>,
    depth: usize,
    work_left: usize,
}

impl<'w, 't> Resolver<'w, 't> {
    pub(super) fn new(walk: &'w Walk<'t>, surroundings: Surroundings<'w>, work: usize) -> Self {
        Self {
            walk,
            surroundings,
            depth: 0,
            work_left: work,
        }
    }

    pub(super) fn values(&mut self, node: Node<'t>) -> Option<Values> {
        self.within(node, &[], Contents::AsWritten)
    }

    /// The values that the steps lead to, from the value of `node`.
    fn within(&mut self, node: Node<'t>, steps: &[Step], contents: Contents) -> Option<Values> {
        self.spend(node.text().len())?;
        if self.depth == DEPTH || node.is_starred() {
            return None;
        }
        self.depth += 1;
        let values = match (node.kind(), node.parts().as_slice()) {
            ("identifier", _) => self.variable(node.text(), steps, contents),
            ("parenthesized_expression", [inner]) => self.within(*inner, steps, contents),
            ("conditional_expression", [first, _, second]) => {
                self.within_any(&[*first, *second], steps, contents)
            }
            _ if steps.is_empty() => self.text_or_path(node),
            _ => self.items(node, steps, contents),
        };
        self.depth -= 1;
        let values = values.filter(|values| values.len() <= VALUES)?;
        self.spend(values.iter().map(String::len).sum())?;
        Some(values)
    }

    fn within_any(
        &mut self,
        nodes: &[Node<'t>],
        steps: &[Step],
        contents: Contents,
    ) -> Option<Values> {
        let mut values = Values::new();
        for node in nodes {
            values.extend(self.within(*node, steps, contents)?);
        }
        Some(values)
    }

    fn variable(&mut self, name: &str, steps: &[Step], contents: Contents) -> Option<Values> {
        // Until it is set, such a variable is the builtin.
        if library::is_harmless_builtin(name) {
            return None;
        }
        let variables = &self.walk.variables;
        let mut values = Values::new();
        for origin in variables.origins(name)? {
            let Origin::Within(source, first_steps) = origin else {
                return None;
            };
            let contents = if !first_steps.is_empty() {
                Contents::AsWritten
            } else if variables.is_shared(name) {
                Contents::MayHaveChanged
            } else {
                contents
            };
            values.extend(self.within(*source, &[first_steps, steps].concat(), contents)?);
        }
        Some(values)
    }

    fn spend(&mut self, bytes: usize) -> Option<()> {
        self.work_left = self.work_left.checked_sub(bytes + WORK_PER_STEP)?;
        Some(())
    }
}
