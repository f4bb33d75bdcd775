//! The cmdlets that are known. `table` has their names and parameters, and `binding` gives each
//! argument to its parameter. Then `listings`, `reading`, `files`, `objects` or `others` judges
//! what the cmdlet does, by its [`Kind`].

pub(super) mod binding;
mod files;
mod listings;
mod objects;
mod others;
mod reading;
mod table;

use super::PowerShell;
use super::data::Data;
use super::syntax::ast::{Element, Expression, Form};
use crate::programs::CommandLine;
use crate::values::{Argument, Value};
use crate::{Cause, Effect, Span};
use binding::Binding;
#[cfg(test)]
pub(super) use table::{ALIASES, CMDLETS};
pub(super) use table::{find, usual_name};

/// What is known of one cmdlet.
#[derive(Debug)]
pub(super) struct Cmdlet {
    pub name: &'static str,
    kind: Kind,
    /// The parameters that take arguments without a name, in order. One that ends in `*` takes all
    /// the rest.
    positions: &'static str,
    /// Every parameter, as `Name|Alias`. After it, `!` marks a switch, `~` one that the file system
    /// adds, and `?` one whose effects are not judged.
    parameters: &'static str,
}

/// What a cmdlet does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Gives text or numbers, and touches nothing.
    Computes,
    /// Gives objects that describe commands or members.
    Describes,
    /// Gives objects that hold parts of what it is given.
    Rearranges,
    /// Gives some of its input, chosen by properties or script blocks.
    Filters,
    /// Shows its input, by properties or script blocks.
    Formats,
    /// Gives objects that hold its input, by properties or script blocks.
    Groups,
    Selects,
    ForEach,
    Echoes,
    JoinsPath,
    ListsChildren,
    ListsItems,
    /// Looks at a path's name, and gives no file's object.
    TestsPath,
    Reads,
    /// Opens a file, and shows none of it.
    Hashes,
    Searches,
    Writes,
    Creates,
    CreatesDirectory,
    Removes,
    Copies,
    Moves,
    Renames,
    GetsLocation,
    SetsLocation,
    PushesLocation,
    PopsLocation,
    Fetches,
    Evaluates,
    Starts,
}

/// A call of a cmdlet, with the values of its arguments.
struct Call<'c> {
    cmdlet: &'static Cmdlet,
    given: Vec<Given<'c>>,
    /// What the pipeline gives it.
    input: Option<&'c Data>,
    span: Span,
}

/// One parameter of a call.
struct Given<'c> {
    name: &'static str,
    /// None for a switch.
    expression: Option<&'c Expression>,
    value: Data,
}

impl Call<'_> {
    fn get(&self, name: &str) -> Option<&Given<'_>> {
        self.given.iter().find(|given| given.name == name)
    }

    fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    fn value(&self, name: &str) -> Option<&Data> {
        self.get(name).map(|given| &given.value)
    }

    /// The parameter's place, or else the whole call's.
    fn span_of(&self, name: &str) -> Span {
        self.get(name)
            .and_then(|given| given.expression)
            .map_or(self.span, |expression| expression.span)
    }

    /// The objects that it works on.
    fn objects(&self) -> Data {
        let named = self
            .given
            .iter()
            .filter(|given| given.name == "InputObject");
        let all = self
            .input
            .into_iter()
            .chain(named.map(|given| &given.value));
        all.cloned()
            .reduce(|all, next| all.with(&next))
            .unwrap_or(Data::Plain)
    }
}

impl PowerShell<'_, '_> {
    /// Judges a known cmdlet, and gives what it puts out.
    pub(super) fn cmdlet(
        &mut self,
        cmdlet: &'static Cmdlet,
        elements: &[Element],
        input: Option<&Data>,
        span: Span,
    ) -> Data {
        let Binding { bound, unbound } = cmdlet.bind(elements);
        for element in unbound {
            let (word, span) = match element {
                Element::Parameter { name, span, .. } => (format!("-{name}"), *span),
                _ => (
                    Value::unknown().shown(),
                    element.value().map_or(span, |value| value.span),
                ),
            };
            self.judge.note(
                Effect::Run(crate::Invocation::with(cmdlet.name, word)),
                Cause::UnknownFlag,
                span,
            );
            element
                .value()
                .into_iter()
                .for_each(|value| _ = self.value(value));
        }
        let mut call = Call {
            cmdlet,
            given: Vec::new(),
            input,
            span,
        };
        for (name, expression) in bound {
            let value = match expression {
                Some(expression)
                    if !(cmdlet.runs_blocks()
                        && name != "InputObject"
                        && holds_block(expression)) =>
                {
                    self.value(expression)
                }
                _ => Data::Plain,
            };
            call.given.push(Given {
                name,
                expression,
                value,
            });
        }
        self.check_patterns(&call);
        match cmdlet.kind {
            Kind::ListsChildren | Kind::ListsItems | Kind::TestsPath => self.list(&call),
            Kind::Reads | Kind::Hashes | Kind::Searches => self.read_files(&call),
            Kind::Writes => self.write(&call),
            Kind::Creates | Kind::CreatesDirectory => self.create(&call),
            Kind::Removes => self.remove(&call),
            Kind::Copies | Kind::Moves | Kind::Renames => self.transfer(&call),
            Kind::GetsLocation => self.location(),
            Kind::SetsLocation | Kind::PushesLocation | Kind::PopsLocation => {
                self.change_location(&call)
            }
            Kind::Fetches => self.fetch(&call),
            Kind::Evaluates | Kind::Starts => self.launch(&call),
            Kind::Computes
            | Kind::Describes
            | Kind::Rearranges
            | Kind::Filters
            | Kind::Formats
            | Kind::Groups
            | Kind::Selects
            | Kind::ForEach
            | Kind::Echoes
            | Kind::JoinsPath => self.compute(&call),
        }
    }

    /// Matches the call, in its full spelling, against the patterns that block or always ask.
    fn check_patterns(&mut self, call: &Call) {
        let mut words = vec![Value::of(call.cmdlet.name)];
        for given in &call.given {
            match given.expression {
                None => words.push(Value::of(format!("-{}", given.name))),
                Some(_) => words.extend(given.value.words()),
            }
        }
        let words: Vec<_> = words
            .into_iter()
            .map(|word| Argument::new(word, call.span))
            .collect();
        self.judge
            .check_wide_patterns(&CommandLine::of(&words), call.span, |_| false);
    }
}

impl Cmdlet {
    /// Whether it runs the script blocks among its arguments on each object.
    fn runs_blocks(&self) -> bool {
        matches!(
            self.kind,
            Kind::Filters | Kind::Formats | Kind::Groups | Kind::Selects | Kind::ForEach
        )
    }
}

/// Whether the argument is a script block, a calculated property, or a list with one of those.
fn holds_block(expression: &Expression) -> bool {
    match &expression.form {
        Form::ScriptBlock(_) | Form::Table(_) => true,
        Form::List(items) => items.iter().any(holds_block),
        _ => false,
    }
}
