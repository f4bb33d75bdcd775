//! Make's variables, and the expansion of text that uses them.

use super::parse::{Assignment, split_outside};
use crate::judge::limits;
use crate::list::has;
use crate::syntax::is_name;
use crate::tasks::read::formats::digest;
use std::collections::{BTreeMap, BTreeSet};

/// How many bytes all expansions together may read and make.
const WORK: usize = 8 << 20;
/// What stands in a command for text that cannot be worked out.
pub(super) const UNKNOWN: &str = "${UNKNOWN}";

/// Expanded text.
#[derive(Debug, Clone, Default)]
pub(super) struct Text {
    pub text: String,
    /// The source of the parts that could not be worked out.
    pub unread: String,
}

impl Text {
    /// All that the text depends on, for comparing.
    pub(super) fn source(&self) -> String {
        format!("{}{}", self.text, self.unread)
    }
}

#[derive(Debug, Clone, Default)]
struct Variable {
    /// Not yet expanded. A value that was expanded as it was set has each `$` doubled.
    value: String,
    /// Text on which it depends in a way that is not followed, not yet expanded.
    doubt: String,
    is_expanded_when_set: bool,
}

/// What expanding text does besides giving a value.
pub(super) enum SideEffect {
    /// `$(shell ...)`.
    Shell(Text),
    /// `$(eval ...)` and its like, with its source.
    Unread(String),
}

#[derive(Default)]
pub(super) struct Variables {
    values: BTreeMap<String, Variable>,
    /// Those that the command line or an `override` sets, which plain assignments leave alone.
    fixed: BTreeSet<String>,
    pub side_effects: Vec<SideEffect>,
    pub is_cut_short: bool,
    work: usize,
    /// The variables that are being expanded.
    open: Vec<String>,
    depth: usize,
}

impl Variables {
    /// Gives a variable exactly this text.
    pub(super) fn set(&mut self, name: &str, text: &str, unread: &str) {
        let variable = Variable {
            value: text.replace('$', "$$"),
            doubt: unread.replace('$', "$$"),
            is_expanded_when_set: true,
        };
        self.values.insert(name.to_owned(), variable);
    }

    /// Sets a variable as the command line does.
    pub(super) fn fix(&mut self, name: &str, text: &str) {
        self.set(name, text, "");
        self.fixed.insert(name.to_owned());
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &String> {
        self.values.keys()
    }

    /// Makes an assignment, which holds only under `condition` if that is not empty. Returns the
    /// variable's name.
    pub(super) fn assign(&mut self, assignment: &Assignment, condition: &str) -> String {
        let name = self.expand(&assignment.name);
        if !name.unread.is_empty() {
            let source = format!("{}={}", name.source(), assignment.value);
            self.side_effects.push(SideEffect::Unread(source));
        }
        let (name, operator) = (name.text, assignment.operator.as_str());
        let old = self.values.get(&name).cloned();
        let is_kept = operator == "?" && old.as_ref().is_some_and(|it| it.doubt.is_empty());
        let appends_to = old.as_ref().filter(|_| operator == "+");
        let mut new = Variable {
            value: assignment.value.clone(),
            doubt: String::new(),
            is_expanded_when_set: operator.ends_with([':', '!'])
                || appends_to.is_some_and(|it| it.is_expanded_when_set),
        };
        if new.is_expanded_when_set {
            let text = match operator {
                "!" => self.expand(&format!("$(shell {})", new.value)),
                _ => self.expand(&new.value),
            };
            (new.value, new.doubt) = (text.text.replace('$', "$$"), text.unread.replace('$', "$$"));
        }
        if is_kept || (self.fixed.contains(&name) && !assignment.overrides) {
            return name;
        }
        if assignment.overrides && condition.is_empty() {
            self.fixed.insert(name.clone());
        } else if assignment.overrides {
            let value = self.expand(&new.value).source();
            self.side_effects
                .push(SideEffect::Unread(format!("override {name}={value}")));
        }
        if let Some(old) = appends_to {
            new.value = format!("{} {}", old.value, new.value)
                .trim_start()
                .to_owned();
            new.doubt.push_str(&old.doubt);
        } else if let Some(old) = old.filter(|_| !condition.is_empty() || operator == "?") {
            new.doubt.extend([" ", &old.value, " ", &old.doubt]);
        }
        new.doubt.push_str(&condition.replace('$', "$$"));
        if self.spend(new.value.len() + new.doubt.len()) {
            self.values.insert(name.clone(), new);
        }
        name
    }

    fn spend(&mut self, work: usize) -> bool {
        self.work += work + 1;
        self.is_cut_short |= self.work > WORK || self.depth > limits::NESTING;
        !self.is_cut_short
    }

    pub(super) fn expand(&mut self, source: &str) -> Text {
        let (mut expanded, mut rest) = (Text::default(), source);
        self.depth += 1;
        while let Some((before, after)) = rest.split_once('$') {
            expanded.text.push_str(before);
            let (inside, after) = reference(after);
            rest = after;
            let part = match inside {
                "$" => Text {
                    text: "$".to_owned(),
                    unread: String::new(),
                },
                _ if self.spend(inside.len()) => self.resolve(inside),
                _ => break,
            };
            self.spend(part.text.len() + part.unread.len());
            expanded.text.push_str(&part.text);
            expanded.unread.push_str(&part.unread);
        }
        self.depth -= 1;
        self.spend(source.len());
        expanded.text.push_str(rest);
        expanded
    }

    /// The value of what stands inside one `$(...)`.
    fn resolve(&mut self, inside: &str) -> Text {
        let unknown = |unread: String| Text {
            text: UNKNOWN.to_owned(),
            unread,
        };
        let spaced = inside.replacen('\t', " ", 1);
        if let Some((function, arguments)) = split_outside(&spaced, ' ') {
            if has("call value", function) {
                return self.call(arguments);
            }
            let arguments = self.expand(arguments);
            let source = format!("({function} {})", arguments.source());
            match function {
                "error" | "info" | "warning" => return Text::default(),
                "shell" => self.side_effects.push(SideEffect::Shell(arguments)),
                "eval" | "file" | "guile" => {
                    self.side_effects.push(SideEffect::Unread(source.clone()))
                }
                _ => {}
            }
            return unknown(source);
        }
        if let Some((name, substitution)) = split_outside(inside, ':') {
            let (value, substitution) = (self.resolve(name), self.expand(substitution));
            return unknown(format!("({}:{})", value.source(), substitution.source()));
        }
        let name = self.expand(inside);
        if name.text.contains('$') || !name.unread.is_empty() {
            // A name that is computed may be that of any variable.
            let all = format!("{:?}", self.values);
            self.spend(all.len());
            return unknown(name.source() + &digest(&all));
        }
        self.value_of(&name.text)
    }

    pub(super) fn value_of(&mut self, name: &str) -> Text {
        let is_open = self.open.iter().any(|open| open == name);
        let Some(variable) = self.values.get(name).filter(|_| !is_open).cloned() else {
            // The environment may have it, as it would for a command that is typed.
            return match is_name(name) {
                true => Text {
                    text: format!("${{{name}}}"),
                    unread: String::new(),
                },
                false => Text {
                    text: UNKNOWN.to_owned(),
                    unread: format!("({name})"),
                },
            };
        };
        self.open.push(name.to_owned());
        let mut value = self.expand(&variable.value);
        value
            .unread
            .push_str(&self.expand(&variable.doubt).source());
        self.open.pop();
        value
    }

    /// `$(call NAME,first,second)`.
    fn call(&mut self, mut rest: &str) -> Text {
        let mut arguments = Vec::new();
        while let Some((argument, after)) = split_outside(rest, ',') {
            arguments.push(self.expand(argument));
            rest = after;
        }
        arguments.push(self.expand(rest));
        let mut outer = Vec::new();
        for (position, argument) in arguments.iter().enumerate() {
            let name = position.to_string();
            outer.push((name.clone(), self.values.remove(&name)));
            self.set(&name, &argument.text, &argument.unread);
        }
        let value = self.resolve("$(0)");
        for (name, variable) in outer {
            self.values.remove(&name);
            self.values
                .extend(variable.map(|variable| (name, variable)));
        }
        value
    }
}

/// What a `$` refers to, and the text after that.
fn reference(after_sign: &str) -> (&str, &str) {
    let (open, close) = match after_sign.chars().next() {
        Some('(') => ('(', ')'),
        Some('{') => ('{', '}'),
        other => return after_sign.split_at(other.map_or(0, char::len_utf8)),
    };
    let mut depth = 0_usize;
    let end = after_sign.find(|next| {
        depth = (depth + usize::from(next == open)).saturating_sub(usize::from(next == close));
        depth == 0
    });
    let end = end.unwrap_or(after_sign.len());
    let part = |range| after_sign.get(range).unwrap_or_default();
    (part(1..end), part(end + 1..after_sign.len()))
}
