//! The statements of the subset, and the names that they bind.

use super::tree::Node;
use super::variables::{Origin, Step};
use super::walk::Walk;
use super::{Refusal, library};

impl<'t> Walk<'t> {
    pub(super) fn statement(&mut self, node: Node<'t>) -> Result<(), Refusal> {
        match node.kind() {
            // Imports are checked before the walk, and scopes play no part in the proof.
            "import_statement"
            | "import_from_statement"
            | "global_statement"
            | "nonlocal_statement"
            | "pass_statement"
            | "break_statement"
            | "continue_statement" => Ok(()),
            "module"
            | "block"
            | "expression_statement"
            | "if_statement"
            | "elif_clause"
            | "else_clause"
            | "while_statement"
            | "try_statement"
            | "finally_clause"
            | "with_statement"
            | "with_clause"
            | "with_item"
            | "assert_statement"
            | "raise_statement"
            | "return_statement" => {
                let parts = node.parts();
                parts.into_iter().try_for_each(|part| self.statement(part))
            }
            "assignment" => self.assignment(node),
            "augmented_assignment" => {
                self.assign(node.field("left")?, &Origin::Unknown)?;
                // This reads the name too, but no name that may be bound is a builtin that acts.
                self.value(node.field("right")?)
            }
            "delete_statement" => {
                let targets = node.parts();
                targets
                    .into_iter()
                    .try_for_each(|target| self.assign(target, &Origin::Unknown))
            }
            "for_statement" => {
                self.loop_head(node.field("left")?, node.field("right")?)?;
                let mut blocks = node.parts().into_iter().skip(2);
                blocks.try_for_each(|block| self.statement(block))
            }
            "as_pattern" => {
                let value = self.bind_alias(node)?;
                self.value(value)
            }
            "except_clause" => node
                .parts()
                .into_iter()
                .try_for_each(|part| match part.kind() {
                    "block" => self.statement(part),
                    _ => self.caught(part),
                }),
            "function_definition" => self.function(node),
            _ => self.value(node),
        }
    }

    fn assignment(&mut self, node: Node<'t>) -> Result<(), Refusal> {
        let [target, value] = node.parts()[..] else {
            return Err(Refusal::Unsupported);
        };
        if value.kind() != "assignment" {
            self.assign(target, &Origin::of(value))?;
            return self.value(value);
        }
        // After `a = b = []`, a change through one name shows through the other.
        self.assign(target, &Origin::Unknown)?;
        self.assign(value.field("left")?, &Origin::Unknown)?;
        self.assignment(value)
    }

    pub(super) fn loop_head(&mut self, target: Node<'t>, items: Node<'t>) -> Result<(), Refusal> {
        self.assign(target, &Origin::of(items).then(Step::Each))?;
        self.observed(items)
    }

    /// Binds the name of `value as name`, and returns the value, which is still to be checked.
    fn bind_alias(&mut self, node: Node<'t>) -> Result<Node<'t>, Refusal> {
        let [value, alias] = node.parts()[..] else {
            return Err(Refusal::Syntax);
        };
        let [name] = alias.parts()[..] else {
            return Err(Refusal::Syntax);
        };
        self.assign(name, &Origin::Unknown)?;
        Ok(value)
    }

    /// What an `except` names. A `SyntaxError` may be caught, though not made.
    fn caught(&mut self, node: Node<'t>) -> Result<(), Refusal> {
        match node.kind() {
            "as_pattern" => {
                let classes = self.bind_alias(node)?;
                self.caught(classes)
            }
            "tuple" => node
                .parts()
                .into_iter()
                .try_for_each(|class| self.caught(class)),
            _ if node.text() == "SyntaxError" => Ok(()),
            _ => self.value(node),
        }
    }

    fn function(&mut self, node: Node<'t>) -> Result<(), Refusal> {
        // Any further part is an annotation.
        let [name, parameters, body] = node.parts()[..] else {
            return Err(Refusal::Unsupported);
        };
        let parameters = self.parameters(parameters)?;
        self.define(name, parameters)?;
        self.statement(body)
    }

    /// Declares the parameters, and returns their names in order.
    pub(super) fn parameters(&mut self, list: Node<'t>) -> Result<Vec<&'t str>, Refusal> {
        let mut names = Vec::new();
        for parameter in list.parts() {
            let name = if parameter.kind() == "default_parameter" {
                let name = parameter.field("name")?;
                let default = parameter.field("value")?;
                self.assign(name, &Origin::of(default))?;
                self.value(default)?;
                name
            } else {
                parameter
            };
            self.check_bindable(name)?;
            self.variables.declare(name.text());
            names.push(name.text());
        }
        Ok(names)
    }

    pub(super) fn assign(&mut self, target: Node<'t>, origin: &Origin<'t>) -> Result<(), Refusal> {
        match target.kind() {
            "subscript" => target
                .parts()
                .into_iter()
                .try_for_each(|part| self.value(part)),
            "pattern_list" | "tuple_pattern" | "list_pattern" | "list_splat_pattern"
            | "expression_list" => {
                let parts = target.parts();
                // `(a) = x` unpacks nothing, and a star shifts the places after it.
                let has_fixed_places = parts.len() > 1 && !parts.iter().any(|it| it.is_starred());
                for (place, part) in parts.into_iter().enumerate() {
                    if has_fixed_places {
                        self.assign(part, &origin.then(Step::Nth(place)))?;
                    } else {
                        self.assign(part, &Origin::Unknown)?;
                    }
                }
                Ok(())
            }
            _ => {
                self.check_bindable(target)?;
                self.variables.assign(target.text(), origin.clone());
                Ok(())
            }
        }
    }

    fn check_bindable(&self, name: Node) -> Result<(), Refusal> {
        let is_free = library::may_be_bound(name.text()) && !self.imports.binds(name.text());
        if name.kind() == "identifier" && is_free {
            Ok(())
        } else {
            Err(Refusal::Unsupported)
        }
    }
}
