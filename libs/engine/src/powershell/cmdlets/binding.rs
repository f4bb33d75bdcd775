//! Gives each argument of a cmdlet to its parameter, as PowerShell would.

use super::Cmdlet;
use crate::powershell::syntax::ast::{Element, Expression};

/// The parameters that every cmdlet has.
const COMMON: &str = "Debug|db!? ErrorAction|ea ErrorVariable|ev? InformationAction|infa InformationVariable|iv? \
    OutBuffer|ob OutVariable|ov? PipelineVariable|pv? ProgressAction|proga Verbose|vb! WarningAction|wa WarningVariable|wv?";

/// One parameter, as the table writes it.
#[derive(Debug, Clone, Copy)]
pub(in crate::powershell) struct Parameter(&'static str);

impl Parameter {
    /// Its name, and then its aliases.
    pub(in crate::powershell) fn names(self) -> impl Iterator<Item = &'static str> {
        self.0.trim_end_matches(['!', '~', '?']).split('|')
    }

    pub(in crate::powershell) fn name(self) -> &'static str {
        self.names().next().unwrap_or_default()
    }

    pub(in crate::powershell) fn is_switch(self) -> bool {
        self.0.contains('!')
    }

    /// PowerShell binds such a parameter only after all the others, those without a name too.
    pub(in crate::powershell) fn is_dynamic(self) -> bool {
        self.0.contains('~')
    }

    fn is_judged(self) -> bool {
        !self.0.contains('?')
    }
}

/// A cmdlet's arguments, sorted by parameter.
#[derive(Default)]
pub(in crate::powershell) struct Binding<'e> {
    /// Each parameter by its full name. A switch that is on has no expression.
    pub bound: Vec<(&'static str, Option<&'e Expression>)>,
    /// What is not known to go anywhere, or goes to a parameter that is not judged.
    pub unbound: Vec<&'e Element>,
}

impl Cmdlet {
    /// Its own parameters, and then the common ones.
    pub(in crate::powershell) fn parameters(&self) -> impl Iterator<Item = Parameter> {
        self.parameters
            .split_whitespace()
            .chain(COMMON.split(' '))
            .map(Parameter)
    }

    /// The parameter that a name, an alias or the start of either stands for.
    fn parameter(&self, spelt: &str) -> Option<Parameter> {
        let starts = |name: &str| {
            name.get(..spelt.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(spelt))
        };
        for is_dynamic in [false, true] {
            let candidates = self
                .parameters()
                .filter(|it| it.is_dynamic() == is_dynamic && it.names().any(starts));
            let mut candidates: Vec<_> = candidates.collect();
            if let Some(exact) = candidates
                .iter()
                .find(|it| it.names().any(|name| name.eq_ignore_ascii_case(spelt)))
            {
                return Some(*exact);
            }
            if candidates.len() > 1 {
                candidates.retain(|it| !COMMON.split(' ').any(|common| common == it.0));
                return candidates.pop().filter(|_| candidates.is_empty());
            }
            if let Some(only) = candidates.pop() {
                return Some(only);
            }
        }
        None
    }

    /// Whether one of its parameters is given by its whole name, as no program's flag would be.
    pub(in crate::powershell) fn is_spelt_out_in(&self, elements: &[Element]) -> bool {
        elements.iter().any(|element| {
            matches!(element, Element::Parameter { name, .. } if self.parameters().any(|it| it.name().eq_ignore_ascii_case(name)))
        })
    }

    pub(in crate::powershell) fn bind<'e>(&self, elements: &'e [Element]) -> Binding<'e> {
        let mut binding = Binding::default();
        let mut positional = Vec::new();
        let mut late_switch = None;
        let mut elements = elements.iter().peekable();
        while let Some(element) = elements.next() {
            let (name, value) = match element {
                Element::Parameter { name, value, .. } => (name, value.as_ref()),
                Element::Argument(_) => {
                    // A dynamic switch holds back the word after it, which lets later ones overtake it.
                    binding.unbound.extend(
                        late_switch
                            .filter(|(_, before)| positional.len() > *before)
                            .map(|(switch, _)| switch),
                    );
                    positional.push(element);
                    continue;
                }
                Element::EndOfParameters(_) => {
                    binding.unbound.push(element);
                    continue;
                }
            };
            let is_argument = |next: &&Element| matches!(next, Element::Argument(_));
            match (
                self.parameter(name)
                    .filter(|parameter| parameter.is_judged()),
                value,
            ) {
                (Some(switch), None) if switch.is_switch() => {
                    if switch.is_dynamic() && elements.peek().is_some_and(is_argument) {
                        late_switch.get_or_insert((element, positional.len()));
                    }
                    binding.bound.push((switch.name(), None));
                }
                (Some(switch), Some(value)) if switch.is_switch() => {
                    if !value.is_variable("false") {
                        binding.bound.push((switch.name(), None));
                        binding
                            .unbound
                            .extend(Some(element).filter(|_| !value.is_variable("true")));
                    }
                }
                (Some(parameter), _) => {
                    match value.or_else(|| elements.next_if(is_argument)?.value()) {
                        Some(value) => binding.bound.push((parameter.name(), Some(value))),
                        None => binding.unbound.push(element),
                    }
                }
                (None, _) => binding.unbound.push(element),
            }
        }
        self.bind_by_position(positional, &mut binding);
        binding
    }

    fn bind_by_position<'e>(&self, arguments: Vec<&'e Element>, binding: &mut Binding<'e>) {
        let named: Vec<_> = binding.bound.iter().map(|(name, _)| *name).collect();
        let is_taken = |position: &str| {
            named.contains(&position)
                || (matches!(position, "Path" | "FilePath") && named.contains(&"LiteralPath"))
        };
        let mut open = self
            .positions
            .split_whitespace()
            .filter(|position| !is_taken(position))
            .peekable();
        for argument in arguments {
            let rest = open.peek().and_then(|position| position.strip_suffix('*'));
            match rest.or_else(|| open.next()) {
                Some(name) => binding.bound.push((name, argument.value())),
                None => binding.unbound.push(argument),
            }
        }
    }
}
