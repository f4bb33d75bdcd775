//! `@path` in a subagent's prompt. The model writes the prompt, and OpenCode then sends it each
//! file so named with no call of `read`.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use scout_proto::call::Action;

/// A read of each file that the prompt names. A name that is no file is plain text to OpenCode too.
pub(super) fn reads(prompt: &str, worktree: &Path) -> Vec<Action> {
    let mut actions = Vec::new();
    for name in mentions(prompt).collect::<BTreeSet<_>>() {
        let file = match name.strip_prefix("~/") {
            Some(rest) => std::env::home_dir()
                .unwrap_or_default()
                .join(rest.trim_start_matches('/')),
            None => worktree.join(name),
        };
        let file = without_dots(&file);
        let path = file.to_string_lossy().into_owned();
        if file.is_dir() {
            actions.push(Action::Search {
                path: Some(path),
                glob: None,
                reads_contents: false,
            });
        } else if file.exists() {
            actions.push(Action::Read { path });
        }
    }
    actions
}

/// OpenCode takes `..` out of a path's text before it looks at the disk.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}

/// The names after each `@` that follows neither a word nor a backtick.
fn mentions(prompt: &str) -> impl Iterator<Item = &str> {
    let mut rest = prompt;
    std::iter::from_fn(move || {
        loop {
            let (before, after) = rest.split_at(rest.find('@')?);
            let read_so_far = prompt.strip_suffix(after).unwrap_or(before);
            let is_attached = read_so_far
                .ends_with(|it: char| it.is_ascii_alphanumeric() || matches!(it, '_' | '`'));
            let after = after.strip_prefix('@')?;
            let length = if is_attached { 0 } else { name_length(after) };
            let name;
            (name, rest) = after.split_at(length);
            if !name.is_empty() {
                return Some(name);
            }
        }
    })
}

/// A name ends at white space, a comma or a backtick, and at a later dot with nothing of a name
/// after it.
fn name_length(text: &str) -> usize {
    // JavaScript's white space has the byte order mark, and lacks the next-line character.
    let is_space = |it: char| it == '\u{feff}' || it.is_whitespace() && it != '\u{85}';
    let is_plain = |it: char| !is_space(it) && !matches!(it, '`' | ',' | '.');
    let mut characters = text.char_indices().peekable();
    while let Some((at, character)) = characters.next() {
        let goes_on = characters.peek().is_some_and(|(_, next)| is_plain(*next));
        let is_inner_dot = character == '.' && (at == 0 || goes_on);
        if !is_plain(character) && !is_inner_dot {
            return at;
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::mentions;

    #[test]
    fn names_are_cut_as_opencode_cuts_them() {
        let prompt = "See @.env, @src/a.rs. Or (@../b) @~/.netrc\u{feff}x me@c `@d` @e/../f @";
        let found: Vec<_> = mentions(prompt).collect();
        assert_eq!(found, [".env", "src/a.rs", "../b)", "~/.netrc", "e/"]);
    }
}
