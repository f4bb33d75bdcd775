//! Calls, and above all those that reach the file system.

use super::library::{self, Member};
use super::tree::{Arguments, Node};
use super::walk::{Demand, Walk};
use super::{FileAccess, Refusal};
use crate::list::has;

/// The keywords of `open` that change neither which file is opened nor by what.
const OPEN_KEYWORDS: &str = "encoding errors mode newline";

impl<'t> Walk<'t> {
    pub(super) fn call(&mut self, call: Node<'t>) -> Result<(), Refusal> {
        let function = call.field("function")?;
        let arguments = Arguments::of(call)?;
        if library::is_observer(function.text()) {
            return self.observer(function.text(), &arguments);
        }
        arguments.values().try_for_each(|value| self.value(value))?;

        if let Some(reference) = self.imports.reference(function) {
            match (reference.member, arguments.plain()) {
                (Member::Harmless | Member::PathClass, _) | (Member::Parses, Some([_])) => {}
                (Member::Lists, Some([path])) => {
                    self.demands.push(Demand::File(FileAccess::List, *path));
                }
                _ => return Err(Refusal::Unsupported),
            }
            return Ok(());
        }
        match function.kind() {
            "identifier" if function.text() == "open" => {
                let path = arguments.positional.first();
                let path = path.ok_or(Refusal::Unsupported)?;
                self.open(*path, &arguments, 1)
            }
            "identifier" => {
                self.calls.push((function.text(), arguments));
                self.observed(function)
            }
            "attribute" => self.method(function, &arguments),
            _ => self.value(function),
        }
    }

    fn observer(&mut self, name: &str, arguments: &Arguments<'t>) -> Result<(), Refusal> {
        for argument in &arguments.positional {
            match name {
                // These hand out the items, and a class has none.
                "enumerate" | "sorted" => self.observed(*argument)?,
                _ => self.shown(*argument)?,
            }
        }
        let mut keywords = arguments.keywords.iter();
        keywords.try_for_each(|(_, value)| self.value(*value))
    }

    /// `open(path, mode)` or `path.open(mode)`, whose mode is the last positional argument.
    fn open(
        &mut self,
        path: Node<'t>,
        arguments: &Arguments<'t>,
        mode_position: usize,
    ) -> Result<(), Refusal> {
        let mut keywords = arguments.keywords.iter();
        let is_plain = keywords.all(|(keyword, _)| has(OPEN_KEYWORDS, keyword))
            && arguments.positional.len() <= mode_position + 1
            && !arguments.has_starred();
        if !is_plain {
            return Err(Refusal::Unsupported);
        }
        self.demands
            .push(match arguments.given_for(mode_position, "mode") {
                Some(mode) => Demand::Open { path, mode },
                None => Demand::File(FileAccess::Read, path),
            });
        Ok(())
    }

    fn method(&mut self, method: Node<'t>, arguments: &Arguments<'t>) -> Result<(), Refusal> {
        let receiver = method.field("object")?;
        let name = method.field("attribute")?.text();
        if let Some(access) = access_of_path_method(name) {
            self.demands.push(Demand::File(access, receiver));
            return self.value(receiver);
        }
        match name {
            "open" => self.open(receiver, arguments, 0)?,
            "format" => self.demands.push(Demand::Template(receiver)),
            "replace" if !could_be_one_target(arguments) => {}
            "copy" if !could_be_one_target(arguments) && arguments.keywords.is_empty() => {}
            "expanduser" => {}
            "items" | "keys" | "values" if self.imports.reference(receiver).is_none() => {
                return self.observed(receiver);
            }
            _ => return self.value(method),
        }
        self.value(receiver)
    }
}

fn access_of_path_method(name: &str) -> Option<FileAccess> {
    match name {
        "read_bytes" | "read_text" => Some(FileAccess::Read),
        "write_bytes" | "write_text" => Some(FileAccess::Write),
        "exists" | "is_dir" | "is_file" | "iterdir" | "stat" => Some(FileAccess::List),
        _ => None,
    }
}

/// Whether these could be the arguments of `Path.replace` or `Path.copy`, which take one target.
/// The methods of that name on text, dates and collections take two arguments, or none.
fn could_be_one_target(arguments: &Arguments) -> bool {
    let mut keywords = arguments.keywords.iter();
    arguments.has_starred()
        || arguments.positional.len() == 1
        || keywords.any(|(keyword, _)| *keyword == "target")
}
