//! The expressions that build text and paths.

use super::{Resolver, Values};
use crate::code::python::paths;
use crate::code::python::strings::{self, Piece};
use crate::code::python::tree::{Arguments, Node};

impl<'t> Resolver<'_, 't> {
    pub(super) fn text_or_path(&mut self, node: Node<'t>) -> Option<Values> {
        match (node.kind(), node.parts().as_slice()) {
            ("string", _) => self.string(node),
            ("concatenated_string", parts) => self.fold(text(""), parts, concatenate),
            ("binary_operator", [left, right]) => {
                let left = self.values(*left)?;
                match node.optional_field("operator")?.text() {
                    "+" => self.fold(left, &[*right], concatenate),
                    "/" => self.fold(left, &[*right], join_as_path),
                    _ => None,
                }
            }
            ("attribute", [object, name]) if name.text() == "parent" => {
                let values = self.values(*object)?;
                map(&values, |value| Some(paths::parent(value).to_owned()))
            }
            ("subscript", _) => self.argument(node),
            ("call", _) => self.result_of(node),
            _ => None,
        }
    }

    fn string(&mut self, string: Node<'t>) -> Option<Values> {
        let mut values = text("");
        for piece in strings::pieces(string).ok()? {
            let next = match piece {
                Piece::Text(plain) => text(&plain),
                // Anything but the two braces and an expression changes how the value is shown.
                Piece::Field(field) => match field.children()[..] {
                    [_, expression, _] => self.values(expression)?,
                    _ => return None,
                },
                Piece::Opaque => return None,
            };
            values = self.combine(&values, &next, concatenate)?;
        }
        Some(values)
    }

    fn result_of(&mut self, call: Node<'t>) -> Option<Values> {
        let function = call.optional_field("function")?;
        let arguments = Arguments::of(call).ok()?;
        let arguments = arguments.plain()?;
        let home = self.surroundings.home;
        let expand = |text: &str| paths::expand_user(text, home);

        if let Some(reference) = self.walk.imports.reference(function) {
            return match (reference.dotted.as_str(), arguments) {
                ("pathlib.Path", parts) => self.fold(text("."), parts, join_as_path),
                ("pathlib.Path.home", []) => Some(text(&paths::tidy(&expand("~")?)?)),
                ("os.path.join", parts) => self.fold(text(""), parts, join_as_text),
                ("os.path.expanduser", [only]) => {
                    let values = self.values(*only)?;
                    map(&values, expand)
                }
                _ => None,
            };
        }
        if let ("str", [_]) = (function.text(), arguments) {
            return self.fold(text(""), arguments, concatenate);
        }
        let receiver = self.values(function.optional_field("object")?)?;
        match function.optional_field("attribute")?.text() {
            "joinpath" => self.fold(receiver, arguments, join_as_path),
            "expanduser" => map(&receiver, |value| paths::tidy(&expand(value)?)),
            _ => None,
        }
    }

    /// Applies the operation to `values` and each operand in turn.
    fn fold(
        &mut self,
        mut values: Values,
        operands: &[Node<'t>],
        operation: Operation,
    ) -> Option<Values> {
        for operand in operands {
            let next = self.values(*operand)?;
            values = self.combine(&values, &next, operation)?;
        }
        Some(values)
    }

    fn combine(&mut self, lefts: &Values, rights: &Values, operation: Operation) -> Option<Values> {
        let mut results = Values::new();
        for left in lefts {
            for right in rights {
                self.spend(left.len() + right.len())?;
                results.insert(operation(left, right)?);
            }
        }
        Some(results)
    }
}

type Operation = fn(&str, &str) -> Option<String>;

fn concatenate(left: &str, right: &str) -> Option<String> {
    Some(format!("{left}{right}"))
}

fn join_as_text(left: &str, right: &str) -> Option<String> {
    Some(paths::join(left, right))
}

fn join_as_path(left: &str, right: &str) -> Option<String> {
    paths::tidy(&paths::join(left, right))
}

fn text(text: &str) -> Values {
    Values::from([text.to_owned()])
}

fn map(values: &Values, change: impl Fn(&str) -> Option<String>) -> Option<Values> {
    values.iter().map(|value| change(value)).collect()
}
