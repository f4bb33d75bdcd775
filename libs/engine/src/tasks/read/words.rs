//! A runner's command line, read from left to right, and the shell text that is made of words.

use crate::list::has;
use crate::syntax::is_name;

/// What stands in a word for a part that is not known.
const UNKNOWN: char = '…';

/// The words after a runner's name. Where the runner's own end and the task's begin differs by
/// runner, so its planner takes them one at a time.
#[derive(Clone)]
pub(crate) struct Words<'w> {
    /// The runner's usual name.
    pub program: &'w str,
    /// The usual name of its subcommand, or nothing.
    pub subcommand: &'w str,
    rest: &'w [String],
    /// The flags that take the next word as their value.
    takes_value: &'static str,
    /// The flags that have been passed so far, with their values.
    flags: Vec<(&'w str, &'w str)>,
    has_passed_separator: bool,
}

impl<'w> Words<'w> {
    /// `name` is the program with its subcommands, each by its usual name.
    pub(crate) fn new(name: &'w str, arguments: &'w [String]) -> Self {
        let mut names = name.split(' ');
        Self {
            program: names.next().unwrap_or_default(),
            subcommand: names.next().unwrap_or_default(),
            rest: arguments,
            takes_value: "",
            flags: Vec::new(),
            has_passed_separator: false,
        }
    }

    /// Names the flags that take a value.
    pub(crate) fn with_values(self, takes_value: &'static str) -> Self {
        Self {
            takes_value,
            ..self
        }
    }

    /// Passes over flags, and takes the next operand.
    pub(crate) fn operand(&mut self) -> Option<&'w str> {
        loop {
            let word = self.rest.split_off_first()?.as_str();
            if self.has_passed_separator || !word.starts_with('-') {
                return Some(word);
            }
            self.has_passed_separator = word == "--";
            self.take_flag(word);
        }
    }

    fn take_flag(&mut self, word: &'w str) {
        let joined = match word.split_at_checked(2) {
            Some((name, value)) if !value.is_empty() && has(self.takes_value, name) => {
                Some((name, value.trim_start_matches('=')))
            }
            _ => word.split_once('='),
        };
        // The last letter of a bundle may take a value, as in `make -sC docs`.
        let last_of_bundle = || {
            let letter = word.chars().last().filter(|_| !word.starts_with("--"))?;
            let mut names = self.takes_value.split(' ');
            names.find(|name| name.len() == 2 && name.ends_with(letter))
        };
        let flag = joined.unwrap_or_else(|| {
            match has(self.takes_value, word)
                .then_some(word)
                .or_else(last_of_bundle)
            {
                Some(name) => (name, self.rest.split_off_first().map_or("", String::as_str)),
                None => (word, ""),
            }
        });
        self.flags.push(flag);
    }

    /// Takes all the operands that are left, and the flags among them.
    pub(crate) fn operands(&mut self) -> Vec<&'w str> {
        std::iter::from_fn(|| self.operand()).collect()
    }

    /// The words that are left, as they stand, without a leading `--`.
    pub(crate) fn rest(&self) -> Vec<&'w str> {
        let skipped = usize::from(self.rest.first().is_some_and(|first| first == "--"));
        self.rest.iter().skip(skipped).map(String::as_str).collect()
    }

    /// Whether one of these flags has been passed.
    pub(crate) fn has(&self, names: &str) -> bool {
        self.flags.iter().any(|(name, _)| has(names, name))
    }

    /// The values of those of these flags that have been passed.
    pub(crate) fn values(&self, names: &str) -> Vec<&'w str> {
        let named = self.flags.iter().filter(|(name, _)| has(names, name));
        named.map(|(_, value)| *value).collect()
    }
}

/// Shell text for exactly this word.
pub(crate) fn quoted(word: &str) -> String {
    let is_plain = |next: char| next.is_ascii_alphanumeric() || "+,-./:=@_".contains(next);
    if word.contains(UNKNOWN) {
        "\"$UNKNOWN\"".to_owned()
    } else if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// A command with further words at its end.
pub(super) fn with_arguments(command: &str, arguments: &[&str]) -> String {
    let quoted = arguments.iter().map(|word| format!(" {}", quoted(word)));
    command.to_owned() + &quoted.collect::<String>()
}

/// A command that puts a variable into the environment.
pub(super) fn export(name: &str, value: &str) -> String {
    format!("export {}={}", quoted(name), quoted(value))
}

/// A command, after assignments of those variables of its environment that it uses. So a line whose
/// variable has changed differs too.
pub(super) fn with_environment(command: &str, environment: &[(String, String)]) -> String {
    let is_used = |name: &str| {
        is_name(name)
            && (command.contains(&format!("${name}")) || command.contains(&format!("${{{name}")))
    };
    let used = environment.iter().filter(|(name, _)| is_used(name));
    let assignments = used.map(|(name, value)| format!("{name}={}\n", quoted(value)));
    assignments.collect::<String>() + command
}

/// Whether a task's name fits a pattern in which `*` stands for any text.
pub(super) fn fits(pattern: &str, name: &str) -> bool {
    match (pattern.split_once('*'), pattern.rsplit_once('*')) {
        (Some((start, _)), Some((_, end))) => name.starts_with(start) && name.ends_with(end),
        _ => pattern == name,
    }
}

/// Fills in each `{{ NAME }}` of a template. Returns the text, and the source of what `value` could
/// not work out, for which it gives `Err` with all that the result depends on.
pub(super) fn fill(
    template: &str,
    mut value: impl FnMut(&str) -> Result<String, String>,
) -> (String, String) {
    let (mut text, mut unread, mut rest) = (String::new(), String::new(), template);
    while let Some((before, after)) = rest.split_once("{{") {
        let (inside, after) = after.split_once("}}").unwrap_or((after, ""));
        text.push_str(before);
        match value(inside.trim()) {
            Ok(value) if text.len() < crate::judge::limits::COMMAND_BYTES => text.push_str(&value),
            Ok(source) | Err(source) => {
                text.push_str("${UNKNOWN}");
                unread.extend(["{{", inside, "}}", &super::formats::digest(&source)]);
            }
        }
        rest = after;
    }
    (text + rest, unread)
}
