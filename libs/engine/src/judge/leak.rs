//! The ways in which a call passes on a secret that it does not name, and the words for each.

use scout_redact::in_backticks;

use crate::{Cause, Effect, EffectKind, Location, Secret, Stake, Verdict};

/// A secret that was found by looking, and what the call would do with it. It holds no value.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Leak {
    /// A search would print from a secret file.
    Searched {
        /// The first such file.
        file: Location,
        /// What searches, which decides how the file can be left out.
        searcher: Searcher,
    },
    /// `git add` would start to track this secret file.
    Staged(Location),
    /// This command would print one of git's settings that holds a login.
    GitSetting(String),
    /// A live key would be written where git will find it.
    KeyWritten {
        /// The key's prefix or kind.
        key: String,
        /// The file that would hold it.
        file: Location,
    },
    /// A live key would go to a service, or to a program that is not followed.
    KeySent {
        /// The key's prefix or kind.
        key: String,
    },
    /// A mask that we put in some output would be written in place of the real value.
    MaskWritten {
        /// None where code that is not followed does the writing.
        file: Option<Location>,
    },
}

/// What makes a search.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Searcher {
    /// `grep` or `diff`, which take `--exclude`.
    Grep,
    /// `rg`.
    Ripgrep,
    /// `git grep`.
    GitGrep,
    /// An agent's own tool, or any other program.
    Tool,
}

impl Verdict {
    /// Whether the call is objected to because it may show the model a secret. Staging or sending
    /// one shows it nothing new.
    pub fn may_show_secret(&self) -> bool {
        self.objections().any(|judged| match &judged.effect {
            Effect::Reveal(Secret::Leak(leak)) => {
                matches!(leak, Leak::Searched { .. } | Leak::GitSetting(_))
            }
            _ => judged.cause == Cause::Secret || judged.stake == Some(Stake::ShowsSecret),
        })
    }
}

impl Leak {
    pub(super) fn kind(&self) -> EffectKind {
        match self {
            Self::Searched { .. } | Self::Staged(_) => EffectKind::Read,
            Self::GitSetting(_) => EffectKind::Run,
            Self::KeyWritten { .. } | Self::MaskWritten { .. } => EffectKind::Write,
            Self::KeySent { .. } => EffectKind::Network,
        }
    }

    pub(super) fn subject(&self) -> String {
        match self {
            Self::Searched { file, .. }
            | Self::Staged(file)
            | Self::KeyWritten { file, .. }
            | Self::MaskWritten { file: Some(file) } => file.to_string(),
            Self::GitSetting(text) | Self::KeySent { key: text } => text.clone(),
            Self::MaskWritten { file: None } => "a file".to_owned(),
        }
    }

    /// What is at stake, and how to do without.
    pub(super) fn reason(&self, subject: &str) -> String {
        let subject = in_backticks(subject);
        match self {
            Self::Searched { file, searcher } => format!(
                "This search may print lines of {subject}, and so reveal a secret to the agent. \
                To search without that file, {}.",
                searcher.way_around(file)
            ),
            Self::Staged(_) => format!(
                "This would stage {subject}, a secret file, for the next commit. Stage the other \
                files by name, or have git ignore it."
            ),
            Self::GitSetting(_) => format!(
                "Running {subject} would print a password or token from git's settings, and so \
                reveal a secret to the agent."
            ),
            Self::KeyWritten { key, .. } => format!(
                "Writing {subject} would put what looks like a live secret ({}) where git will \
                commit it. Read it from the environment or from an ignored file instead.",
                in_backticks(key)
            ),
            Self::KeySent { .. } => format!(
                "This call would pass on what looks like a live secret ({subject}) as text. Leave \
                it out, or let the program read it from its own settings."
            ),
            Self::MaskWritten { .. } => format!(
                "Writing {subject} would put a mask where a secret's real value belongs. Leave \
                that line as it is."
            ),
        }
    }
}

impl Searcher {
    fn way_around(self, file: &Location) -> String {
        let name = file
            .absolute
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let flag = match self {
            Self::Grep => format!("--exclude='{name}'"),
            Self::Ripgrep => format!("-g '!{name}'"),
            Self::GitGrep => format!("-- ':!*{name}'"),
            Self::Tool => return "give a narrower path or glob".to_owned(),
        };
        format!(
            "name the directories to search, or add {}",
            in_backticks(&flag)
        )
    }
}
