//! The expressions of the subset.

use super::Refusal;
use super::library::{self, Member};
use super::tree::{Arguments, Node};
use super::variables::Origin;
use super::walk::Walk;

impl<'t> Walk<'t> {
    /// Checks an expression whose value may go anywhere.
    pub(super) fn value(&mut self, node: Node<'t>) -> Result<(), Refusal> {
        if let Some(reference) = self.imports.reference(node) {
            return match reference.member {
                Member::Harmless => Ok(()),
                _ => Err(Refusal::Unsupported),
            };
        }
        let parts = node.parts();
        match (node.kind(), parts.as_slice()) {
            ("integer" | "float" | "true" | "false" | "none" | "ellipsis", _) => Ok(()),
            ("identifier", _) => {
                self.variables.share(node.text());
                self.observed(node)
            }
            (
                "binary_operator"
                | "boolean_operator"
                | "unary_operator"
                | "not_operator"
                | "conditional_expression"
                | "parenthesized_expression"
                | "concatenated_string"
                | "list"
                | "tuple"
                | "set"
                | "dictionary"
                | "pair"
                | "expression_list"
                | "slice"
                | "list_splat"
                | "dictionary_splat"
                | "list_comprehension"
                | "set_comprehension"
                | "dictionary_comprehension"
                | "generator_expression"
                | "if_clause"
                | "yield",
                parts,
            ) => parts.iter().try_for_each(|part| self.value(*part)),
            ("comparison_operator", operands) => {
                operands.iter().try_for_each(|operand| self.shown(*operand))
            }
            ("subscript", [collection, keys @ ..]) => {
                self.observed(*collection)?;
                keys.iter().try_for_each(|key| self.value(*key))
            }
            ("for_in_clause", [target, items]) if !node.text().ends_with(',') => {
                self.loop_head(*target, *items)
            }
            ("named_expression", [name, value]) => {
                self.assign(*name, &Origin::Unknown)?;
                self.value(*value)
            }
            ("string", _) => self.fields_of(node),
            ("lambda", _) => self.lambda(node),
            ("attribute", [object, name]) => self.attribute(*object, name.text()),
            ("call", _) => self.call(node),
            _ => Err(Refusal::Unsupported),
        }
    }

    /// Checks an expression whose value is looked at, but neither changed nor kept.
    pub(super) fn observed(&mut self, node: Node<'t>) -> Result<(), Refusal> {
        if self.imports.is_arguments(node) {
            return Ok(());
        }
        if node.kind() != "identifier" || self.imports.binds(node.text()) {
            return self.value(node);
        }
        if node.text() != "__name__" {
            self.names_read.push(node);
        }
        Ok(())
    }

    /// Checks an expression that is only printed or compared. Here alone may `type(x)` stand,
    /// since the class of a path or a file could act.
    pub(super) fn shown(&mut self, node: Node<'t>) -> Result<(), Refusal> {
        let function = node.optional_field("function");
        if function.is_some_and(|function| function.text() == "type")
            && let Some([subject]) = Arguments::of(node)?.plain()
        {
            return self.value(*subject);
        }
        self.observed(node)
    }

    fn attribute(&mut self, object: Node<'t>, name: &str) -> Result<(), Refusal> {
        let owner = self.imports.reference(object);
        if owner.is_some_and(|owner| owner.member != Member::Harmless) {
            return Err(Refusal::Unsupported);
        }
        if name == "__name__" {
            return self.shown(object);
        }
        self.value(object)?;
        if library::is_harmless_attribute(name) {
            Ok(())
        } else {
            Err(Refusal::Unsupported)
        }
    }

    /// Checks the `{...}` fields of an f-string or of a format inside one.
    fn fields_of(&mut self, node: Node<'t>) -> Result<(), Refusal> {
        for field in node.parts() {
            if matches!(field.kind(), "interpolation" | "format_expression") {
                self.shown(field.field("expression")?)?;
                if let Some(format) = field.optional_field("format_specifier") {
                    self.fields_of(format)?;
                }
            }
        }
        Ok(())
    }

    fn lambda(&mut self, node: Node<'t>) -> Result<(), Refusal> {
        if let Some(parameters) = node.optional_field("parameters") {
            for name in self.parameters(parameters)? {
                self.variables.assign(name, Origin::Unknown);
            }
        }
        self.value(node.field("body")?)
    }
}
