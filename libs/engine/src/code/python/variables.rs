//! Everything that each name may hold.
//!
//! Order and scope are left out on purpose: a name may hold whatever is assigned to it anywhere in
//! the program. That covers every loop, branch and function without following any of them.

use super::tree::Node;
use std::collections::{BTreeMap, BTreeSet};

/// A way from a collection to a value inside it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    /// Any item that a loop would meet.
    Each,
    /// The item that unpacking puts in this place.
    Nth(usize),
    /// Any value of a dictionary.
    EachValue,
}

/// Where a value comes from: `for a, b in pairs` takes `b` from `pairs` by `Each`, then `Nth(1)`.
#[derive(Clone)]
pub(super) enum Origin<'t> {
    Within(Node<'t>, Vec<Step>),
    Unknown,
}

impl<'t> Origin<'t> {
    pub(super) fn of(expression: Node<'t>) -> Self {
        Self::Within(expression, Vec::new())
    }

    pub(super) fn then(&self, step: Step) -> Self {
        let mut further = self.clone();
        if let Self::Within(_, steps) = &mut further {
            steps.push(step);
        }
        further
    }
}

#[derive(Default)]
pub(super) struct Variables<'t> {
    origins: BTreeMap<&'t str, Vec<Origin<'t>>>,
    shared: BTreeSet<&'t str>,
}

impl<'t> Variables<'t> {
    /// Makes the name a variable, which holds nothing until it is given an origin.
    pub(super) fn declare(&mut self, name: &'t str) {
        self.origins.entry(name).or_default();
    }

    pub(super) fn assign(&mut self, name: &'t str, origin: Origin<'t>) {
        self.origins.entry(name).or_default().push(origin);
    }

    /// `None` for a name that is no variable.
    pub(super) fn origins(&self, name: &str) -> Option<&[Origin<'t>]> {
        self.origins.get(name).map(Vec::as_slice)
    }

    /// Notes that the name's value goes where it could be changed or called unseen.
    pub(super) fn share(&mut self, name: &'t str) {
        self.shared.insert(name);
    }

    pub(super) fn is_shared(&self, name: &str) -> bool {
        self.shared.contains(name)
    }
}
