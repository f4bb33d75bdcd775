//! The one matcher that tells the hook, the end-of-turn check and the verifier whether a path is in scope.

use globset::{Candidate, Glob, GlobBuilder, GlobSet};
use unicode_normalization::UnicodeNormalization;

use scout_agents::claude::places::{MANAGED_SETTINGS_FILE, MCP_FILE};
use scout_proto::layout::{LOCK_FILE, POLICY_FILE, STATE_DIR, WORKFLOW_FILE};

/// Protected at any depth and in any letter case, with all that lies beneath them.
const ALWAYS_PROTECTED: [&str; 8] = [
    POLICY_FILE,
    LOCK_FILE,
    ".claude",
    MCP_FILE,
    ".git",
    STATE_DIR,
    WORKFLOW_FILE,
    MANAGED_SETTINGS_FILE,
];

/// Where a path stands, with the glob (as the policy spells it) or the always-protected name that put it there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PathClass<'a> {
    Protected(&'a str),
    Allowed(&'a str),
    OutOfScope,
}

#[derive(Debug, Clone)]
pub struct Scope {
    allowed: Matcher,
    protected: Matcher,
    /// `globset` matches bytes, so on a path that is not ASCII, `?` and classes need a wider reading.
    protected_beyond_ascii: Matcher,
}

impl Scope {
    pub(crate) fn new(allowed: &[String], protected: &[String]) -> Result<Self, String> {
        Ok(Self {
            allowed: Matcher::new("allowed_file_globs", allowed, |glob| {
                Ok(vec![build(&allowed_glob_pattern(glob)?, true)?])
            })?,
            protected: Matcher::new("protected_file_globs", protected, protected_globs)?,
            protected_beyond_ascii: Matcher::new("protected_file_globs", protected, |glob| {
                let widened = rewrite(glob, |token| {
                    (token == "?" || token.starts_with('[')).then(|| "*".to_owned())
                });
                if widened == glob {
                    Ok(Vec::new())
                } else {
                    protected_globs(&widened)
                }
            })?,
        })
    }

    /// Judges the path of a file, relative to the root of the repository.
    pub fn classify(&self, path: impl AsRef<[u8]>) -> PathClass<'_> {
        let path = path.as_ref();
        match Self::always_protected(path).or_else(|| self.protecting_glob(path)) {
            Some(rule) => PathClass::Protected(rule),
            None => self
                .allowed
                .find(path)
                .map_or(PathClass::OutOfScope, PathClass::Allowed),
        }
    }

    /// The name that protects this path whatever the policy says.
    pub fn always_protected(path: impl AsRef<[u8]>) -> Option<&'static str> {
        let folded;
        let mut path = path.as_ref();
        if !path.is_ascii() {
            folded = Self::fold(&String::from_utf8_lossy(path));
            path = folded.as_bytes();
        }
        let is_separator = |byte: &u8| matches!(byte, b'/' | b'\\');
        let starts = path
            .iter()
            .enumerate()
            .filter(|(_, byte)| is_separator(byte))
            .map(|(at, _)| at + 1);
        std::iter::once(0)
            .chain(starts)
            .filter_map(|start| path.get(start..))
            .find_map(|tail| {
                ALWAYS_PROTECTED.into_iter().find(|name| {
                    tail.split_at_checked(name.len())
                        .is_some_and(|(head, rest)| {
                            head.eq_ignore_ascii_case(name.as_bytes())
                                && rest.first().is_none_or(is_separator)
                        })
                })
            })
    }

    /// One spelling for all the names that a file system may take for the same: macOS ignores case, how an accent
    /// is encoded and, on HFS+, some invisible characters.
    pub fn fold(name: &str) -> String {
        if name.is_ascii() {
            return name.to_ascii_lowercase();
        }
        let is_ignored = |character: &char| matches!(character, '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{206a}'..='\u{206f}' | '\u{feff}');
        // Lower case alone would leave `ſ`, `ß` and `ﬁ` apart from `s`, `ss` and `fi`.
        name.nfd()
            .filter(|character| !is_ignored(character))
            .flat_map(char::to_lowercase)
            .flat_map(char::to_uppercase)
            .flat_map(char::to_lowercase)
            .nfc()
            .collect()
    }

    fn protecting_glob(&self, path: &[u8]) -> Option<&str> {
        let find = |path: &[u8]| {
            let beyond_ascii = || {
                self.protected_beyond_ascii
                    .find(path)
                    .filter(|_| !path.is_ascii())
            };
            self.protected.find(path).or_else(beyond_ascii)
        };
        find(path).or_else(|| {
            let folded = Self::fold(&String::from_utf8_lossy(path)).replace('\\', "/");
            if folded.as_bytes() == path {
                None
            } else {
                find(folded.as_bytes())
            }
        })
    }
}

/// Compiled patterns, each with the policy's glob that it came from.
#[derive(Debug, Clone)]
struct Matcher {
    set: GlobSet,
    origins: Vec<String>,
}

impl Matcher {
    fn new(
        key: &str,
        globs: &[String],
        compile: impl Fn(&str) -> Result<Vec<Glob>, String>,
    ) -> Result<Self, String> {
        let (mut patterns, mut origins) = (Vec::new(), Vec::new());
        for glob in globs {
            patterns.extend(compile(glob)?);
            origins.resize(patterns.len(), glob.clone());
        }
        let set = GlobSet::new(patterns).map_err(|_| too_large(key))?;
        Ok(Self { set, origins })
    }

    fn find(&self, path: &[u8]) -> Option<&str> {
        let first = *self
            .set
            .matches_candidate(&Candidate::from_bytes(path))
            .first()?;
        self.origins.get(first).map(String::as_str)
    }
}

/// Why a list of globs does not compile although each of them is valid.
pub(crate) fn too_large(key: &str) -> String {
    format!("the globs in `{key}` are too many or too long: one list may compile to at most 10 MiB")
}

/// An allowed glob as a pattern over the whole repo-relative path, or why it is no glob.
pub fn allowed_glob_pattern(glob: &str) -> Result<String, String> {
    // A negated class would otherwise match a slash.
    let within_a_name = |token: &str| {
        let set = token
            .strip_prefix("[!")
            .or_else(|| token.strip_prefix("[^"))?
            .strip_suffix(']')?;
        Some(
            set.strip_suffix('-')
                .map_or_else(|| format!("[!{set}/]"), |set| format!("[!{set}/-]")),
        )
    };
    let pattern = rewrite(&normalised(glob)?, within_a_name);
    build(&pattern, true)?;
    Ok(if glob.contains('/') {
        pattern
    } else {
        format!("**/{pattern}")
    })
}

/// Every reading of a protected glob: as typed and folded, with braces as choices and as text, and as a parent.
fn protected_globs(glob: &str) -> Result<Vec<Glob>, String> {
    let typed = normalised(glob)?;
    let literal_braces = rewrite(&typed, |token| {
        matches!(token, "{" | "}").then(|| format!("[{token}]"))
    });
    let mut readings = vec![Scope::fold(&typed), literal_braces, typed];
    readings.sort();
    readings.dedup();
    let depth = if glob.starts_with('/') { "" } else { "**/" };
    let mut globs = Vec::new();
    for reading in readings {
        // Lower-casing can turn a range such as `[Z-a]` around; the reading as typed was checked already.
        let Ok(whole) = build(&format!("{depth}{reading}"), false) else {
            continue;
        };
        globs.push(whole);
        if !reading.ends_with('*') {
            globs.push(build(&format!("{depth}{reading}/**"), false)?);
        }
    }
    Ok(globs)
}

fn normalised(glob: &str) -> Result<String, String> {
    let parts: Vec<_> = glob
        .split('/')
        .filter(|part| !matches!(*part, "" | "."))
        .collect();
    let fault = if glob.is_empty() || glob == "." {
        "it names no file; `**` matches all of them"
    } else if glob.starts_with('!') {
        "`!` does not exclude; list exceptions in `protected_file_globs`"
    } else if glob.contains('\\') {
        "write `/` between directories, and `[*]` for a literal special character"
    } else if glob.trim() != glob {
        "it begins or ends with a space, so it would match nothing"
    } else if parts.contains(&"..") {
        "`..` never matches; write the path from the root of the repository"
    } else {
        let beneath = glob.ends_with('/').then_some("**");
        return Ok(parts
            .into_iter()
            .chain(beneath)
            .collect::<Vec<_>>()
            .join("/"));
    };
    Err(fault.to_owned())
}

fn build(pattern: &str, star_stops_at_slash: bool) -> Result<Glob, String> {
    let mut builder = GlobBuilder::new(pattern);
    builder
        .literal_separator(star_stops_at_slash)
        .empty_alternates(true);
    builder.build().map_err(|error| error.kind().to_string())
}

/// Replaces the tokens for which `replace` has an answer. A token is one character or one whole `[...]` class.
fn rewrite(glob: &str, replace: impl Fn(&str) -> Option<String>) -> String {
    let (mut rewritten, mut rest) = (String::new(), glob);
    while let Some(first) = rest.chars().next() {
        let first_member = if rest.starts_with("[!") || rest.starts_with("[^") {
            2
        } else {
            1
        };
        let class_end = || {
            rest.match_indices(']')
                .find(|(at, _)| *at > first_member)
                .map(|(at, _)| at + 1)
        };
        let length = if first == '[' {
            class_end().unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        let (token, after) = rest.split_at(length);
        rewritten.push_str(replace(token).as_deref().unwrap_or(token));
        rest = after;
    }
    rewritten
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allows(glob: &str, path: &str) -> bool {
        Scope::new(&[glob.to_owned()], &[]).unwrap().classify(path) == PathClass::Allowed(glob)
    }

    fn protects(glob: &str, path: &str) -> bool {
        Scope::new(&["**".to_owned()], &[glob.to_owned()])
            .unwrap()
            .classify(path)
            == PathClass::Protected(glob)
    }

    #[test]
    fn an_allowed_glob_matches_the_whole_path() {
        for (glob, inside, outside) in [
            ("src/**", "src/a/b.py", "vendor/src/x"),
            ("src/**", "src/a\nb", "evil\\src\\x"),
            ("src/*.py", "src/a.py", "src/a/b/c.py"),
            ("src/", "src/a/b", "x/src/a"),
            ("./src/", "src/a", "src"),
            ("src", "x/src", "src/a"),
            ("*.md", "a/b/c.md", "a.md/b"),
            ("/README.md", "README.md", "docs/README.md"),
            ("{src,lib}/**/*.{c,h}", "lib/a.h", "Lib/a.h"),
            ("docs/*[!x]*", "docs/ab", "docs/a/b"),
        ] {
            assert!(allows(glob, inside) && !allows(glob, outside), "{glob}");
        }
    }

    #[test]
    fn a_protected_glob_matches_every_reading() {
        for (glob, path) in [
            ("infra/**", "svc/infra/x"),
            ("infra/**", "INFRA/x"),
            ("infra/**", "a\\infra\\x"),
            ("/infra/**", "infra/x"),
            ("./infra/**", "infra/x"),
            ("infra/", "infra/a/b"),
            ("infra", "infra/a/b"),
            ("**/*.{pem,key}", "a.key"),
            ("src/**/key.py", "src/key.py"),
            ("src/*.py", "src/a/b.py"),
            ("**/Dockerfile", "a/DOCKERFILE"),
            ("Clés/**", "CLÉS/a"),
            ("clés/**", "cle\u{301}s/a"),
            ("cle\u{301}s/**", "CLÉS/a"),
            ("secrets/**", "ſecretſ/a"),
            ("Dockerfile", "Docker\u{fb01}le"),
            ("straße/**", "STRASSE/a"),
            ("ΟΔΟΣ", "οδοσ"),
            ("cl?s/**", "clés/a"),
            ("cl[éè]s/**", "clés/a"),
            ("{{name}}/**", "{{name}}/a"),
        ] {
            assert!(protects(glob, path), "{glob} on {path}");
        }
        for (glob, path) in [
            ("/infra/**", "svc/infra/x"),
            ("infra/**", "myinfra/x"),
            ("key?", "key12"),
        ] {
            assert!(!protects(glob, path), "{glob} on {path}");
        }
    }

    #[test]
    fn the_guards_own_files_are_protected_under_any_policy() {
        for path in [
            ".claude",
            "a/.Claude/x",
            "a/policy.lock.json",
            ".git/config",
            WORKFLOW_FILE,
            ".mcp.json",
            ".mcp.jſon",
            "policy.loc\u{212a}.json",
            ".g\u{200c}it/config",
        ] {
            assert!(Scope::always_protected(path).is_some(), "{path}");
        }
        for path in [
            ".gitignore",
            ".github/x",
            "my.claude/x",
            "frontier-scout-receipts/a.json",
        ] {
            assert_eq!(Scope::always_protected(path), None);
        }
    }

    #[test]
    fn a_glob_that_could_never_match_is_refused() {
        for glob in ["", "!src/**", "src\\*", " src/**", "../x", "src/[a", "{a,b"] {
            assert!(allowed_glob_pattern(glob).is_err(), "{glob}");
        }
    }
}
