//! Protected globs, rewritten in the smaller language of CODEOWNERS.

use std::collections::HashSet;

use scout_policy::{Policy, guard_files};
use scout_repo::braces;

use super::Owner;

const MAX_ALTERNATIVES: usize = 256;

/// Lines that give every protected path to `owners`. They belong at the end of the file, where they
/// win.
pub fn codeowners_lines(policy: &Policy, owners: &[Owner]) -> Vec<String> {
    let owners = owners
        .iter()
        .map(Owner::to_string)
        .collect::<Vec<_>>()
        .join(" ");
    // No commit holds `.git`.
    let globs = guard_files()
        .iter()
        .copied()
        .filter(|file| *file != ".git")
        .chain(["CODEOWNERS"])
        .chain(policy.protected_file_globs.iter().map(String::as_str));
    let patterns = globs
        .flat_map(|glob| alternatives(&without_classes(glob)))
        .map(|glob| pattern(&glob));
    let mut seen = HashSet::new();
    patterns
        .filter(|pattern| seen.insert(pattern.clone()))
        .map(|pattern| format!("{pattern} {owners}"))
        .collect()
}

/// A class, and any character that would end or comment out the pattern, widens to `?`.
fn without_classes(glob: &str) -> String {
    let (mut plain, mut characters) = (String::new(), glob.chars().peekable());
    while let Some(character) = characters.next() {
        if character == '[' {
            characters.next_if(|next| matches!(next, '!' | '^'));
            characters.next();
            characters.find(|next| *next == ']');
        }
        let awkward = matches!(character, '[' | ']' | '#' | '!') || character.is_control();
        plain.push(if awkward { '?' } else { character });
    }
    plain
}

/// Expands braces. Past the limit, each group widens to `*`.
fn alternatives(glob: &str) -> Vec<String> {
    braces::expand(glob, MAX_ALTERNATIVES).unwrap_or_else(|| vec![braces::widen(glob)])
}

/// A protected glob matches at any depth and its `*` crosses `/`; in CODEOWNERS both must be spelt
/// out.
fn pattern(glob: &str) -> String {
    let names = glob.split('/').filter(|name| !matches!(*name, "" | "."));
    let mut parts = if glob.starts_with('/') {
        vec![""]
    } else {
        vec!["**"]
    };
    for name in names {
        if name.starts_with('*') && parts.last() != Some(&"**") {
            parts.push("**");
        }
        if name != "**" {
            parts.push(name);
        }
    }
    let pattern = match parts.as_slice() {
        ["**"] | ["", "**"] => "*".to_owned(),
        ["**", name] => (*name).to_owned(),
        _ => parts.join("/"),
    };
    pattern.replace(' ', "\\ ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codeowners::CodeOwners;

    #[test]
    fn the_lines_own_what_the_globs_protect_and_little_else() {
        for (glob, protected, ordinary) in [
            ("infra/**", "svc/infra/a/b", "infra2/a"),
            ("/infra/", "infra/a/b", "svc/infra/a"),
            ("./db/*", "db/a/b", "dbs/a"),
            ("src/*.py", "src/a/b.py", "lib/b.py"),
            ("**/*.{pem,k{ey,db}}", "a/b.kdb", "a/b.k"),
            ("key[0-9]", "a/key1", "key12"),
            ("#my notes/**", "#my notes/a", "notes/a"),
            ("**/.env", ".env", ".envrc"),
            ("a\nb", "a\nb", "a"),
            ("x", "pkg/.claude/settings.json", "src/a"),
        ] {
            let policy = Policy {
                protected_file_globs: vec![glob.to_owned()],
                ..Policy::default()
            };
            let lines = codeowners_lines(&policy, &["@org/team".parse().unwrap()]).join("\n");
            let owners = CodeOwners::parse(&lines);
            assert_eq!(
                owners.of(protected.as_bytes()),
                Some("@org/team"),
                "{glob} gave {lines}"
            );
            assert_eq!(owners.of(ordinary.as_bytes()), None, "{glob} gave {lines}");
        }
    }
}
