//! Finds the task's scope in a pull request's description.

/// HTML that holds no words of the author's own: a template's instructions, or the release notes
/// that a bot quotes.
const ASIDES: [(&str, &str); 4] = [
    ("<!--", "-->"),
    ("<details", "</details>"),
    ("<blockquote", "</blockquote>"),
    ("<pre", "</pre>"),
];

/// The globs on the description's `Scope:` lines. Comments, folded sections, code blocks and
/// quotations do not count.
pub(super) fn scope_in(description: &str) -> Vec<String> {
    let mut globs = Vec::new();
    let mut open_fence = None;
    let own_words = ASIDES
        .iter()
        .fold(description.to_owned(), |text, (opening, closing)| {
            without_spans(&text, opening, closing)
        });
    for line in own_words.lines().map(str::trim) {
        let fence = ["```", "~~~"]
            .into_iter()
            .find(|fence| line.starts_with(fence));
        if open_fence.is_none() {
            open_fence = fence;
            globs.extend(after_label(line).into_iter().flat_map(split_globs));
        } else if fence == open_fence {
            open_fence = None;
        }
    }
    globs
}

/// The text without all that lies from an `opening` to its `closing`. An opening that is never
/// closed must not hide a scope, so it stays.
fn without_spans(text: &str, opening: &str, closing: &str) -> String {
    let mut kept = String::new();
    let mut open_at = Vec::new();
    let ends_with = |text: &str, end: &str| {
        let tail = text.as_bytes().get(text.len().saturating_sub(end.len())..);
        tail.is_some_and(|tail| tail.eq_ignore_ascii_case(end.as_bytes()))
    };
    for character in text.chars() {
        kept.push(character);
        if ends_with(&kept, opening) {
            open_at.push(kept.len() - opening.len());
        } else if ends_with(&kept, closing)
            && let Some(start) = open_at.pop()
        {
            kept.truncate(start);
        }
    }
    kept
}

/// What follows `Scope:`, which may be bold, a heading or an item of a list.
fn after_label(line: &str) -> Option<&str> {
    let (label, rest) = line.split_once(':')?;
    let word = label.trim_matches(['#', '-', '*', ' ']);
    if !word.eq_ignore_ascii_case("scope") {
        return None;
    }
    let is_still_bold = label.matches("**").count() == 1;
    match rest.strip_prefix("**") {
        Some(after_bold) if is_still_bold => Some(after_bold),
        _ => Some(rest),
    }
}

/// Splits at spaces and commas, except inside backticks and braces.
fn split_globs(text: &str) -> Vec<String> {
    let mut globs = Vec::new();
    let mut glob = String::new();
    let mut in_backticks = false;
    let mut open_braces = 0_usize;
    for character in text.chars() {
        match character {
            '`' => in_backticks = !in_backticks,
            '{' => open_braces += 1,
            '}' => open_braces = open_braces.saturating_sub(1),
            _ => {}
        }
        let separates =
            (character == ',' || character.is_whitespace()) && !in_backticks && open_braces == 0;
        if separates || character == '`' {
            globs.push(std::mem::take(&mut glob));
        } else {
            glob.push(character);
        }
    }
    globs.push(glob);
    globs.retain(|glob| !glob.is_empty());
    globs
}

#[cfg(test)]
mod tests {
    use super::scope_in;

    #[test]
    fn a_scope_is_found_however_people_write_it() {
        for description in [
            "Scope: billing/** docs/*.{md,txt}",
            "Fixes rounding.\r\n\r\nscope:billing/**, docs/*.{md,txt}\r\n",
            "**Scope:** `billing/**`, `docs/*.{md,txt}`",
            "- **Scope**: billing/** <!-- globs -->\n## Scope: docs/*.{md,txt}",
            "<details>\nscope: a\n</details>\n<details>\nScope: billing/** docs/*.{md,txt}",
            "```\nScope: other/**\n```\n<!-- never closed\nScope: billing/** docs/*.{md,txt}",
        ] {
            assert_eq!(
                scope_in(description),
                ["billing/**", "docs/*.{md,txt}"],
                "{description}"
            );
        }
        assert_eq!(
            scope_in("Scope: **/*.md `my notes/**`"),
            ["**/*.md", "my notes/**"]
        );
    }

    #[test]
    fn other_text_sets_no_scope() {
        for description in [
            "Scope:",
            "Scope: <!-- such as billing/** -->",
            "<!--\nScope: billing/**\n-->",
            "~~~yaml\n```\nscope: billing\n~~~",
            "> Scope: billing/**",
            "<details>\n<summary>Notes</summary>\nscope: new option\n</details>",
            "<DETAILS open><details>a</details>\n- scope: new option\n</DETAILS>",
            "<blockquote>\nscope: new option\n</blockquote>",
            "Out of scope: billing/**",
        ] {
            assert!(scope_in(description).is_empty(), "{description}");
        }
    }
}
