//! What the shell may hold at one point of a command, over all the ways of getting there.

use crate::judge::limits;
use crate::judge::paths::Directory;
use crate::syntax::ast::Command;
use crate::values::Value;
use std::collections::BTreeMap;
use std::rc::Rc;

/// `None` is a directory that is not known.
pub(crate) type Directories = Rc<[Option<Directory>]>;

#[derive(Debug, Clone)]
pub(crate) struct State {
    pub directories: Directories,
    /// Where `cd -` leads.
    pub previous: Option<Directories>,
    /// Where `popd` leads.
    pub pushed: Option<Directories>,
    /// Only what this command has set.
    pub variables: Rc<BTreeMap<Rc<str>, Rc<Value>>>,
    /// `None` is a function that is defined on only some ways here.
    pub functions: Rc<BTreeMap<Rc<str>, Option<Rc<Command>>>>,
    pub arguments: Option<Rc<[Value]>>,
    pub pipefail: bool,
    /// The place, among the switches of branch so far, of one that has succeeded on every way here.
    pub sure_switch: Option<usize>,
}

impl State {
    pub(crate) fn new(directory: Option<Directory>) -> Self {
        Self {
            directories: Rc::new([directory]),
            previous: None,
            pushed: None,
            variables: Rc::default(),
            functions: Rc::default(),
            arguments: None,
            pipefail: false,
            sure_switch: None,
        }
    }

    /// The state of a new shell. Which variables it inherits is not tracked, so all of them are
    /// unknown.
    pub(crate) fn child(&self, directory: Option<&Directory>) -> Self {
        let unknown = Rc::new(Value::unknown());
        let variables = self
            .variables
            .keys()
            .map(|name| (Rc::clone(name), Rc::clone(&unknown)))
            .collect();
        Self {
            variables: Rc::new(variables),
            ..Self::new(directory.cloned())
        }
    }

    pub(crate) fn set(&mut self, name: &str, value: Value) {
        Rc::make_mut(&mut self.variables).insert(name.into(), Rc::new(value));
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Value> {
        self.variables.get(name).map(Rc::as_ref)
    }

    /// The cost of copying or comparing it.
    pub(crate) fn size(&self) -> usize {
        self.variables.len() + self.functions.len() + self.directories.len()
    }

    pub(crate) fn join(mut self, other: &Self) -> Self {
        if !Rc::ptr_eq(&self.directories, &other.directories)
            && !other
                .directories
                .iter()
                .all(|directory| self.directories.contains(directory))
        {
            let added = other
                .directories
                .iter()
                .filter(|directory| !self.directories.contains(directory));
            self.directories = self
                .directories
                .iter()
                .chain(added)
                .take(limits::DIRECTORIES + 1)
                .cloned()
                .collect();
        }
        self.previous = self
            .previous
            .filter(|previous| Some(previous) == other.previous.as_ref());
        self.pushed = self
            .pushed
            .filter(|pushed| Some(pushed) == other.pushed.as_ref());
        self.arguments = self.arguments.filter(|own| {
            other
                .arguments
                .as_ref()
                .is_some_and(|theirs| Rc::ptr_eq(own, theirs))
        });
        self.sure_switch = self
            .sure_switch
            .filter(|own| Some(*own) == other.sure_switch);
        self.pipefail &= other.pipefail;
        merge(
            &mut self.variables,
            &other.variables,
            |own, theirs| match (own, theirs) {
                (Some(own), Some(theirs)) if Rc::ptr_eq(own, theirs) => Rc::clone(own),
                (Some(own), Some(theirs)) => Rc::new(own.or(theirs)),
                _ => Rc::new(Value::unknown()),
            },
        );
        merge(
            &mut self.functions,
            &other.functions,
            |own, theirs| match (own, theirs) {
                (Some(Some(own)), Some(Some(theirs))) if Rc::ptr_eq(own, theirs) => {
                    Some(Rc::clone(own))
                }
                _ => None,
            },
        );
        self
    }

    /// Whether a join that started from `earlier` added nothing to it.
    pub(crate) fn is_same_as(&self, earlier: &Self) -> bool {
        let outline = |state: &Self| {
            let defined = state.functions.values().flatten().count();
            let optional = [
                state.previous.is_some(),
                state.pushed.is_some(),
                state.arguments.is_some(),
            ];
            (
                state.directories.len(),
                state.functions.len(),
                defined,
                optional,
            )
        };
        outline(self) == outline(earlier) && self.variables == earlier.variables
    }
}

fn merge<T>(
    own: &mut Rc<BTreeMap<Rc<str>, T>>,
    other: &Rc<BTreeMap<Rc<str>, T>>,
    both: impl Fn(Option<&T>, Option<&T>) -> T,
) {
    if !Rc::ptr_eq(own, other) {
        let names = own
            .keys()
            .chain(other.keys().filter(|name| !own.contains_key(*name)));
        *own = Rc::new(
            names
                .map(|name| (Rc::clone(name), both(own.get(name), other.get(name))))
                .collect(),
        );
    }
}
