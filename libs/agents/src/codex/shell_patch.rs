//! A shell command that does nothing but apply a patch. Codex applies that itself, without a shell.

/// The parts of `[cd DIRECTORY &&] apply_patch <<'END'`, a patch, and `END`.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct ShellPatch<'a> {
    pub(super) directory: Option<&'a str>,
    pub(super) patch: &'a str,
}

impl<'a> ShellPatch<'a> {
    /// Accepts only a command that would do the same if a shell ran it.
    pub(super) fn of(command: &'a str) -> Option<Self> {
        let (first_line, rest) = command.split_once('\n')?;
        let (program, quoted) = first_line.split_once("<<")?;
        let words: Vec<_> = program.split(' ').filter(|word| !word.is_empty()).collect();
        let directory = match words[..] {
            ["apply_patch"] => None,
            ["cd", directory, "&&", "apply_patch"] if is_plain(directory) => Some(directory),
            _ => return None,
        };
        let end = unquoted(quoted.trim_matches(' ')).filter(|end| is_plain(end))?;
        let (patch, last_line) = rest.trim_end_matches('\n').rsplit_once('\n')?;
        let ends_early = patch.split('\n').any(|line| line == end);
        (last_line == end && !ends_early).then_some(Self { directory, patch })
    }
}

fn unquoted(word: &str) -> Option<&str> {
    ['\'', '"']
        .into_iter()
        .find_map(|quote| word.strip_prefix(quote)?.strip_suffix(quote))
}

/// Whether a shell takes the word as it stands.
fn is_plain(word: &str) -> bool {
    let is_ordinary = |next: char| next.is_ascii_alphanumeric() || "_-./".contains(next);
    !word.is_empty() && !word.starts_with('-') && word.chars().all(is_ordinary)
}

#[cfg(test)]
mod tests {
    use super::ShellPatch;

    #[test]
    fn only_a_command_that_does_nothing_else_is_a_patch() {
        let expected = ShellPatch {
            directory: Some("src"),
            patch: "a\nb",
        };
        let command = "cd src && apply_patch <<'EOF'\na\nb\nEOF\n";
        assert_eq!(ShellPatch::of(command), Some(expected));
        for command in [
            "apply_patch <<EOF\n$(date)\nEOF",
            "apply_patch <<'EOF'; date\na\nEOF",
            "apply_patch <<'EOF' && date #'\na\nEOF",
            "apply_patch <<'EOF'\na\nEOF\ndate",
            "apply_patch <<'EOF'\na\nEOF\ndate\nEOF",
            "cd $HOME && apply_patch <<'EOF'\na\nEOF",
            "true; apply_patch <<'EOF'\na\nEOF",
        ] {
            assert_eq!(ShellPatch::of(command), None, "{command:?}");
        }
    }
}
