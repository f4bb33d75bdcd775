//! One pass over the whole program, which refuses what is outside the subset.

use super::imports::Imports;
use super::tree::{Arguments, Node};
use super::variables::{Origin, Variables};
use super::{FileAccess, Refusal, library};
use std::collections::BTreeMap;

/// Keeps the matching of calls to parameters cheap.
const PARAMETERS: usize = 16;

/// A use that is allowed only if some expressions have values that are known in advance.
#[derive(Clone, Copy)]
pub(super) enum Demand<'t> {
    File(FileAccess, Node<'t>),
    Open {
        path: Node<'t>,
        mode: Node<'t>,
    },
    /// The receiver of `.format`.
    Template(Node<'t>),
}

/// What the pass has found so far.
#[derive(Default)]
pub(super) struct Walk<'t> {
    pub imports: Imports<'t>,
    pub variables: Variables<'t>,
    pub demands: Vec<Demand<'t>>,
    /// Names that are read, and must turn out to be variables or harmless builtins.
    pub names_read: Vec<Node<'t>>,
    /// The parameters of each `def`.
    pub functions: BTreeMap<&'t str, Vec<&'t str>>,
    /// Calls of a bare name.
    pub calls: Vec<(&'t str, Arguments<'t>)>,
}

impl<'t> Walk<'t> {
    pub(super) fn through(module: Node<'t>) -> Result<Self, Refusal> {
        let mut walk = Self::default();
        walk.imports.collect(module)?;
        walk.statement(module)?;
        for name in &walk.names_read {
            let is_variable = walk.variables.origins(name.text()).is_some();
            if !is_variable && !library::is_harmless_builtin(name.text()) {
                return Err(Refusal::Unsupported);
            }
        }
        walk.pass_arguments();
        Ok(walk)
    }

    pub(super) fn define(
        &mut self,
        name: Node<'t>,
        parameters: Vec<&'t str>,
    ) -> Result<(), Refusal> {
        if parameters.len() > PARAMETERS || self.functions.contains_key(name.text()) {
            for parameter in parameters {
                self.variables.assign(parameter, Origin::Unknown);
            }
        } else {
            self.functions.insert(name.text(), parameters);
        }
        self.assign(name, &Origin::Unknown)
    }

    /// Gives each parameter the arguments of all calls of its function.
    fn pass_arguments(&mut self) {
        for (function, arguments) in &self.calls {
            let parameters = self.functions.get(function).into_iter().flatten();
            for (position, parameter) in parameters.enumerate() {
                if arguments.has_starred() {
                    self.variables.assign(parameter, Origin::Unknown);
                } else if let Some(argument) = arguments.given_for(position, parameter) {
                    self.variables.assign(parameter, Origin::of(argument));
                }
            }
        }
        for (function, parameters) in &self.functions {
            if self.variables.is_shared(function) {
                for parameter in parameters {
                    self.variables.assign(parameter, Origin::Unknown);
                }
            }
        }
    }
}
