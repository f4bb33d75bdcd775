//! The items of collections that are written out in the program.

use super::{Contents, Resolver, Values};
use crate::code::python::tree::{Arguments, Node};
use crate::code::python::variables::Step;

impl<'t> Resolver<'_, 't> {
    pub(super) fn items(
        &mut self,
        node: Node<'t>,
        steps: &[Step],
        contents: Contents,
    ) -> Option<Values> {
        let (step, further) = steps.split_first()?;
        let kind = node.kind();
        if contents == Contents::MayHaveChanged && !matches!(kind, "tuple" | "expression_list") {
            return None;
        }
        let parts = node.parts();
        if parts.iter().any(|part| part.is_starred()) {
            return None;
        }
        let items = match (kind, *step) {
            ("tuple" | "expression_list" | "list" | "set", Step::Each) => parts,
            ("tuple" | "expression_list" | "list", Step::Nth(place)) => vec![*parts.get(place)?],
            ("dictionary", Step::Each) => fields(&parts, "key")?,
            ("dictionary", Step::EachValue) => fields(&parts, "value")?,
            ("call", Step::Each) => return self.items_of_call(node, further),
            ("subscript", _) if further.is_empty() => return self.later_arguments(node, *step),
            _ => return None,
        };
        // A loop may have handed out a list among the items, to be changed under another name.
        self.within_any(&items, further, Contents::MayHaveChanged)
    }

    /// The items of `sorted(x)`, `enumerate(x)`, `x.items()` and their kin.
    fn items_of_call(&mut self, call: Node<'t>, steps: &[Step]) -> Option<Values> {
        let function = call.optional_field("function")?;
        let (name, collection) = match function.optional_field("attribute") {
            Some(method) => (
                format!(".{}", method.text()),
                function.optional_field("object")?,
            ),
            None => {
                let arguments = Arguments::of(call).ok()?;
                (function.text().to_owned(), *arguments.positional.first()?)
            }
        };
        let (step, further) = match (name.as_str(), steps) {
            ("sorted" | ".keys", further)
            | ("enumerate", [Step::Nth(1), further @ ..])
            | (".items", [Step::Nth(0), further @ ..]) => (Step::Each, further),
            (".values", further) | (".items", [Step::Nth(1), further @ ..]) => {
                (Step::EachValue, further)
            }
            _ => return None,
        };
        self.within(
            collection,
            &[&[step], further].concat(),
            Contents::AsWritten,
        )
    }

    /// `sys.argv[1]`.
    pub(super) fn argument(&self, subscript: Node<'t>) -> Option<Values> {
        let place: usize = self.index_into_arguments(subscript)?.parse().ok()?;
        let argument = self.surroundings.arguments?.get(place)?;
        Some(Values::from([argument.clone()]))
    }

    /// The items of `sys.argv[1:]`.
    fn later_arguments(&self, subscript: Node<'t>, step: Step) -> Option<Values> {
        let slice = self.index_into_arguments(subscript)?;
        let first: usize = slice.strip_suffix(':')?.parse().ok()?;
        let later = self.surroundings.arguments?.get(first..)?;
        let chosen = match step {
            Step::Each => later,
            Step::Nth(place) => later.get(place..=place)?,
            Step::EachValue => return None,
        };
        Some(chosen.iter().cloned().collect())
    }

    fn index_into_arguments(&self, subscript: Node<'t>) -> Option<&'t str> {
        let [collection, index] = subscript.parts()[..] else {
            return None;
        };
        self.walk
            .imports
            .is_arguments(collection)
            .then(|| index.text())
    }
}

fn fields<'t>(pairs: &[Node<'t>], name: &str) -> Option<Vec<Node<'t>>> {
    pairs.iter().map(|pair| pair.optional_field(name)).collect()
}
