//! What a program's imports bind, wherever in it they stand.

use super::Refusal;
use super::library::{self, Member};
use super::tree::Node;
use std::collections::BTreeMap;

/// Each imported name, with the dotted name that it stands for.
#[derive(Default)]
pub(super) struct Imports<'t>(BTreeMap<&'t str, String>);

/// An expression that names something in the standard library.
pub(super) struct Reference {
    pub dotted: String,
    pub member: Member,
}

impl<'t> Imports<'t> {
    pub(super) fn collect(&mut self, node: Node<'t>) -> Result<(), Refusal> {
        let parts = node.parts();
        match (node.kind(), parts.as_slice()) {
            ("import_statement", names) => names.iter().try_for_each(|name| self.add("", *name)),
            ("import_from_statement", [module, names @ ..]) => {
                // `from pathlib.Path import x` fails in Python, so a class passes for a module.
                let prefix = format!("{}.", module.text());
                names.iter().try_for_each(|name| self.add(&prefix, *name))
            }
            ("expression_statement", _) => Ok(()),
            _ => parts.into_iter().try_for_each(|part| self.collect(part)),
        }
    }

    fn add(&mut self, prefix: &str, imported: Node<'t>) -> Result<(), Refusal> {
        let written = imported.optional_field("name").unwrap_or(imported).text();
        let dotted = format!("{prefix}{written}");
        if library::member(&dotted).is_none() {
            return Err(Refusal::Unsupported);
        }
        let (name, meaning) = match (imported.optional_field("alias"), written.split_once('.')) {
            (Some(alias), _) => (alias.text(), dotted),
            (None, Some((package, _))) => (package, format!("{prefix}{package}")),
            (None, None) => (written, dotted),
        };
        // If the import is skipped or comes late, the name must mean nothing at all.
        let is_free = library::may_be_bound(name) || name.ends_with("DecodeError");
        let has_other_meaning = self.0.get(name).is_some_and(|other| *other != meaning);
        if !is_free || library::is_harmless_builtin(name) || has_other_meaning {
            return Err(Refusal::Unsupported);
        }
        self.0.insert(name, meaning);
        Ok(())
    }

    pub(super) fn binds(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// What an expression such as `os.path.join` names, if that is in the subset.
    pub(super) fn reference(&self, expression: Node) -> Option<Reference> {
        let dotted = match expression.kind() {
            "identifier" => self.0.get(expression.text())?.clone(),
            "attribute" => {
                let owner = self.reference(expression.optional_field("object")?)?;
                let name = expression.optional_field("attribute")?.text();
                format!("{}.{name}", owner.dotted)
            }
            _ => return None,
        };
        let member = library::member(&dotted)?;
        Some(Reference { dotted, member })
    }

    pub(super) fn is_arguments(&self, expression: Node) -> bool {
        self.reference(expression)
            .is_some_and(|reference| reference.member == Member::Arguments)
    }
}
