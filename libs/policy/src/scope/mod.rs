//! The one matcher that tells the hook, the end-of-turn check, `check` and the verifier where a
//! path stands.

mod globs;

use std::sync::LazyLock;

use scout_proto::layout::{
    APPROVALS_DIR, CODEOWNERS_FILES, LOCK_FILE, POLICY_FILE, STATE_DIR, WORKFLOW_FILE,
};

pub use self::globs::allowed_glob_pattern;
use self::globs::{Matcher, build, protected_globs, rewrite};
use crate::{Key, Policy};

/// The guard's files, and those that control any agent. They are protected under every policy,
/// at any depth and in any letter case, with all that lies beneath them.
pub fn guard_files() -> &'static [&'static str] {
    static FILES: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let mut files = vec![POLICY_FILE, LOCK_FILE];
        for file in scout_agents::adapters().flat_map(|adapter| adapter.control_files()) {
            if !files.contains(file) {
                files.push(file);
            }
        }
        files.extend([".git", STATE_DIR, WORKFLOW_FILE]);
        files
    });
    &FILES
}

/// Where a path stands, with the glob (as the policy spells it) or the always-protected name that
/// put it there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PathClass<'a> {
    /// A change needs a person's approval, by this glob.
    Protected(&'a str),
    /// It may be changed, by this glob.
    Allowed(&'a str),
    /// No glob names it.
    OutOfScope,
}

/// The compiled globs that say which paths may change.
#[derive(Debug, Clone)]
pub struct Scope {
    allowed: Matcher,
    protected: Matcher,
    /// `globset` matches bytes, so on a path that is not ASCII, `?` and classes need a wider
    /// reading.
    protected_beyond_ascii: Matcher,
    /// The scope of each task. A path is allowed only inside all of them.
    tasks: Vec<Matcher>,
    protects_codeowners: bool,
}

impl Scope {
    pub(crate) fn of(policy: &Policy) -> Result<Self, String> {
        let protected = &policy.protected_file_globs;
        Ok(Self {
            allowed: allowed_matcher(&policy.allowed_file_globs)?,
            protected: Matcher::new(Key::ProtectedFileGlobs, protected, protected_globs)?,
            protected_beyond_ascii: Matcher::new(Key::ProtectedFileGlobs, protected, |glob| {
                let widened = rewrite(glob, |token| {
                    (token == "?" || token.starts_with('[')).then(|| "*".to_owned())
                });
                if widened == glob {
                    Ok(Vec::new())
                } else {
                    protected_globs(&widened)
                }
            })?,
            tasks: Vec::new(),
            protects_codeowners: policy.codeowners_review,
        })
    }

    pub(crate) fn narrow_to(&mut self, task: &[String]) -> Result<(), String> {
        self.tasks.push(allowed_matcher(task)?);
        Ok(())
    }

    /// Classes the path of a file, relative to the root of the repository.
    pub fn classify(&self, path: impl AsRef<[u8]>) -> PathClass<'_> {
        let path = path.as_ref();
        if let Some(rule) = self.protecting_rule(path) {
            return PathClass::Protected(rule);
        }
        if Self::is_reserved(path) || self.is_outside_task(path) {
            return PathClass::OutOfScope;
        }
        match self.allowed.find(path) {
            Some(glob) => PathClass::Allowed(glob),
            None => PathClass::OutOfScope,
        }
    }

    /// Classes a symlink or a submodule, which supplies all that lies beneath its name.
    pub fn classify_link(&self, path: impl AsRef<[u8]>) -> PathClass<'_> {
        let path = path.as_ref();
        let rule = self.protecting_rule(path);
        match rule.or_else(|| self.protecting_contents(path)) {
            Some(rule) => PathClass::Protected(rule),
            None => self.classify(path),
        }
    }

    /// The rule that protects any file in this directory, whatever its name.
    pub fn protecting_contents(&self, directory: &[u8]) -> Option<&str> {
        self.protecting_rule(&[directory, b"/\x01"].concat())
    }

    /// Whether a task's scope is set and leaves this path out, whatever else is true of the path.
    pub fn is_outside_task(&self, path: impl AsRef<[u8]>) -> bool {
        let path = path.as_ref();
        self.tasks.iter().any(|task| task.find(path).is_none())
    }

    /// Whether the path lies where only approvers' statements belong. No glob allows it.
    pub fn is_reserved(path: &[u8]) -> bool {
        let top = path.split(|byte| *byte == b'/').next();
        top.is_some_and(|top| top.eq_ignore_ascii_case(APPROVALS_DIR.as_bytes()))
    }

    fn protecting_rule(&self, path: &[u8]) -> Option<&str> {
        if let Some(rule) = Self::always_protected(path).or_else(|| self.protecting_glob(path)) {
            return Some(rule);
        }
        if let Some(rule) = self.protecting_dotenv_beside(path) {
            return Some(rule);
        }
        // Whoever edits CODEOWNERS picks the reviewers of every later change.
        let is_codeowners = |file: &&str| path.eq_ignore_ascii_case(file.as_bytes());
        (self.protects_codeowners && CODEOWNERS_FILES.iter().any(is_codeowners))
            .then_some(Key::CodeownersReview.name())
    }

    /// A glob cannot say "all but the templates", so one that protects `.env` also protects each
    /// `.env.NAME` beside it that is taken for a secret.
    fn protecting_dotenv_beside(&self, path: &[u8]) -> Option<&str> {
        let name = path.rsplit(|byte| *byte == b'/').next()?;
        let is_variant = name.get(..5)?.eq_ignore_ascii_case(b".env.")
            && scout_redact::is_secret_name(&*String::from_utf8_lossy(name));
        let plain = path.get(..path.len() - name.len() + ".env".len())?;
        is_variant.then(|| self.protecting_glob(plain))?
    }

    /// Whether an agent makes its own worktrees in this directory of a checkout.
    pub fn holds_agents_worktrees(directory: &std::path::Path) -> bool {
        let mut places = scout_agents::adapters().filter_map(|it| it.worktrees_directory());
        places.any(|place| directory == std::path::Path::new(place))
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
                guard_files().iter().copied().find(|name| {
                    tail.split_at_checked(name.len())
                        .is_some_and(|(head, rest)| {
                            rest.first().is_none_or(is_separator)
                                && head.eq_ignore_ascii_case(name.as_bytes())
                        })
                })
            })
    }

    /// One spelling for all the names that a file system may take for the same: macOS ignores case,
    /// how an accent is encoded and, on HFS+, some invisible characters.
    pub fn fold(name: &str) -> String {
        scout_redact::folded(name)
    }

    /// Whether it is plain to see that [`fold`](Self::fold) would leave this path as it is.
    pub fn is_folded(path: &[u8]) -> bool {
        (path.iter()).all(|byte| byte.is_ascii() && !matches!(byte, b'A'..=b'Z' | b'\\'))
    }

    fn protecting_glob(&self, path: &[u8]) -> Option<&str> {
        let find = |path: &[u8]| {
            let beyond_ascii = || match path.is_ascii() {
                true => None,
                false => self.protected_beyond_ascii.find(path),
            };
            self.protected.find(path).or_else(beyond_ascii)
        };
        find(path).or_else(|| {
            if Self::is_folded(path) {
                return None;
            }
            let folded = Self::fold(&String::from_utf8_lossy(path)).replace('\\', "/");
            find(folded.as_bytes())
        })
    }
}

fn allowed_matcher(globs: &[String]) -> Result<Matcher, String> {
    Matcher::new(Key::AllowedFileGlobs, globs, |glob| {
        Ok(vec![build(&allowed_glob_pattern(glob)?, true)?])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scope(allowed: &[&str], protected: &[&str]) -> Scope {
        let owned = |globs: &[&str]| globs.iter().map(|glob| (*glob).to_owned()).collect();
        let policy = Policy {
            allowed_file_globs: owned(allowed),
            protected_file_globs: owned(protected),
            ..Policy::default()
        };
        Scope::of(&policy).unwrap()
    }

    fn allows(glob: &str, path: &str) -> bool {
        scope(&[glob], &[]).classify(path) == PathClass::Allowed(glob)
    }

    fn protects(glob: &str, path: &str) -> bool {
        scope(&["**"], &[glob]).classify(path) == PathClass::Protected(glob)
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
