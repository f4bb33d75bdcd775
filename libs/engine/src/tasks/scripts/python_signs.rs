//! What the text of a Python script shows, where it cannot be proved.
//!
//! An agent's own check sees inline code, but of a script only its name. So the commands that a
//! script spells out, and signs that it deletes outside the repository, are looked for here. This
//! goes by the text alone, and so only ever adds a question.

use crate::tasks::read::words::quoted;

/// The calls whose first argument is a command, as a list of words or as shell text.
const STARTERS: [&str; 7] = [
    "Popen(",
    "call(",
    "check_output(",
    "getoutput(",
    "popen(",
    "run(",
    "system(",
];
const DELETERS: [&str; 5] = ["os.remove(", "removedirs(", "rmdir(", "rmtree(", "unlink("];
const WAYS_HOME: [&str; 4] = [".home()", "expanduser(", "'HOME'", "\"HOME\""];
/// How much of a call is read for its command.
const ARGUMENT_BYTES: usize = 4096;

fn without_comments(text: &str) -> String {
    let code = text
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'));
    code.collect::<Vec<_>>().join("\n")
}

/// Takes a string literal off the start of a text. What an f-string fills in is unknown.
fn literal(text: &mut &str) -> Option<String> {
    let start = text.trim_start();
    let unprefixed = start.trim_start_matches(['f', 'r']);
    let quote = unprefixed
        .chars()
        .next()
        .filter(|it| matches!(it, '"' | '\''))?;
    let (inside, rest) = unprefixed.get(1..)?.split_once(quote)?;
    *text = rest;
    if !start.starts_with('f') {
        return Some(inside.to_owned());
    }
    let parts = inside
        .split('{')
        .map(|part| part.split_once('}').map_or(part, |it| it.1));
    Some(parts.collect::<Vec<_>>().join("…"))
}

/// The command at the start of a call's arguments, as shell text.
fn command(mut arguments: &str) -> Option<String> {
    let Some(list) = arguments.trim_start().strip_prefix(['[', '(']) else {
        return literal(&mut arguments).map(|text| text.replace('…', "$UNKNOWN"));
    };
    let (mut rest, mut words) = (list, Vec::new());
    while !rest.trim_start().starts_with([']', ')']) {
        words.push(quoted(
            &literal(&mut rest).unwrap_or_else(|| "…".to_owned()),
        ));
        let end = rest.get(rest.find([',', ']', ')'])?..)?;
        rest = end.strip_prefix(',').unwrap_or(end);
    }
    Some(words.join(" "))
}

/// The commands that a script hands to `subprocess` or `os` as literal text.
pub(super) fn commands(text: &str) -> Vec<String> {
    if !["subprocess", "popen(", "system("]
        .iter()
        .any(|sign| text.contains(sign))
    {
        return Vec::new();
    }
    let code = without_comments(text);
    let starts = STARTERS.iter().flat_map(|call| code.match_indices(call));
    let arguments = starts.filter_map(|(at, call)| {
        let rest = code.get(at + call.len()..)?;
        (0..=ARGUMENT_BYTES.min(rest.len()))
            .rev()
            .find_map(|end| rest.get(..end))
    });
    arguments.filter_map(command).collect()
}

/// Whether a script both deletes something and names a place outside the repository. `is_outside`
/// judges a literal path that is absolute or climbs.
pub(super) fn may_delete_outside(text: &str, is_outside: impl Fn(&str) -> bool) -> bool {
    let code = without_comments(text);
    let has_any = |signs: &[&str]| signs.iter().any(|sign| code.contains(sign));
    let mut paths = code
        .split(['"', '\''])
        .filter(|it| it.len() > 1 && (it.starts_with('/') || it.starts_with("../")));
    has_any(&DELETERS) && (has_any(&WAYS_HOME) || paths.any(is_outside))
}
