//! The things that a call can do. Their contents come from the call, and may hold its secrets.

use crate::judge::limits::Limit;
use crate::judge::{Leak, Lost};
use crate::values::Value;
use serde::Serialize;
use std::path::{Path, PathBuf};

/// One thing that a call would do.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Effect {
    /// Starts a program.
    Run(Invocation),
    /// Runs a program in a directory.
    Enter(Target),
    /// Sees the names in a directory.
    List(Target),
    /// Sees the contents of a file.
    Read(Target),
    /// Writes or removes a file.
    Write(Target),
    /// Changes or removes a whole directory.
    Tree(Target),
    /// Destroys work that no commit holds.
    Lose(Lost),
    /// Gives a path to a program whose use of it is not known.
    Pass(Target),
    /// Sets the variable, option or function of this name.
    Set(String),
    /// Shows or passes on a secret that the call does not name as a file.
    Reveal(Secret),
    /// Uses the network.
    Request(Request),
    /// Updates a branch on a remote.
    Push(Push),
    /// Uses the tool of this name.
    Tool(String),
    /// Something that could not be worked out.
    Unknown(Unknown),
}

/// A run of a program.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Invocation {
    /// The program and its subcommands. For an unlisted one, the narrowest pattern that lists it.
    pub words: Vec<String>,
    /// The part of the command line that is at issue.
    pub detail: Option<Detail>,
    /// The real path of the file that holds an unlisted script's code.
    pub script: Option<PathBuf>,
}

/// A part of a command line.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Detail {
    /// A flag or an operand.
    Argument(String),
    /// The name in an operand such as `CC=gcc`.
    Setting(String),
    /// The name of a variable in the program's environment.
    Environment(String),
}

/// The file or files that an effect is on.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Target {
    /// One file or directory.
    Path(Location),
    /// Files of any name in this directory.
    AnyFileIn(Location),
    /// The files that a name or a wildcard picks.
    Pattern(String),
    /// A path that cannot be worked out, as far as it is known.
    Unresolved(String),
}

/// A path that has been worked out.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Location {
    /// The real path, with its symlinks resolved.
    pub absolute: PathBuf,
    /// The path from the root of the session's working tree, if it lies in there.
    pub relative: Option<PathBuf>,
}

/// A secret that the call does not name as a file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Secret {
    /// The environment variable of this name.
    Variable(String),
    /// What this command prints.
    PrintedBy(Invocation),
    /// One that was found by looking into files or at the call's text.
    Leak(Leak),
}

/// A use of the network.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Request {
    /// What makes it.
    pub client: Client,
    /// Where it goes, if it is a GET or HEAD that sends no body, file or secret.
    pub fetch: Option<Fetch>,
}

/// What makes a request, by its name.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Client {
    /// One of the agent's tools.
    Tool(String),
    /// A program, or one of the shell's own devices.
    Shell(String),
}

/// A request that only reads.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Fetch {
    /// How it asks.
    pub method: Method,
    /// In lower case. An IPv6 address is in brackets.
    pub host: String,
    /// The port in the URL, or else its scheme's.
    pub port: u16,
}

/// The HTTP methods that only read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Method {
    /// Fetches a page.
    Get,
    /// Fetches only its headers.
    Head,
}

/// What a push updates.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Push {
    /// None where the remote cannot be worked out.
    pub remote: Option<String>,
    /// The branch on the remote. None where it could be any.
    pub branch: Option<String>,
    /// The push goes from this session's checkout to a remote by its name, keeps the branch's name,
    /// and neither forces, deletes nor has any flag but `-q`, `-u` and `-v`.
    pub is_plain: bool,
}

/// What could not be worked out.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Unknown {
    /// The call has no effect at all.
    Nothing,
    /// The parser refused the text, for this reason.
    Refused(String),
    /// Shell syntax that parses, but is not followed.
    Construct(&'static str),
    /// The tool's input lacks this field.
    MissingField(&'static str),
    /// The call is past this limit.
    PastLimit(Limit),
}

/// The word for an effect in `explain`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EffectKind {
    /// A program is started.
    Run,
    /// A program runs in a directory.
    Enter,
    /// A file or a variable is read.
    Read,
    /// A directory's names are seen.
    List,
    /// A file or a directory is changed.
    Write,
    /// A path is handed to a program.
    Pass,
    /// A variable, option or function is set.
    Set,
    /// A request or a push.
    Network,
    /// A tool is used.
    Tool,
    /// It could not be worked out.
    Unknown,
}

impl Effect {
    pub(crate) fn run(command: impl Into<String>) -> Self {
        Self::Run(Invocation::of(command))
    }

    /// The word for this effect in `explain`.
    pub fn kind(&self) -> EffectKind {
        match self {
            Self::Run(_) | Self::Reveal(Secret::PrintedBy(_)) => EffectKind::Run,
            Self::Reveal(Secret::Leak(leak)) => leak.kind(),
            Self::Enter(_) => EffectKind::Enter,
            Self::List(_) => EffectKind::List,
            Self::Read(_) | Self::Reveal(Secret::Variable(_)) => EffectKind::Read,
            Self::Write(_) | Self::Tree(_) | Self::Lose(_) => EffectKind::Write,
            Self::Pass(_) => EffectKind::Pass,
            Self::Set(_) => EffectKind::Set,
            Self::Request(_) | Self::Push(_) => EffectKind::Network,
            Self::Tool(_) => EffectKind::Tool,
            Self::Unknown(_) => EffectKind::Unknown,
        }
    }

    /// The files that the effect is on, if it is on any.
    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::Enter(target)
            | Self::List(target)
            | Self::Read(target)
            | Self::Write(target)
            | Self::Tree(target)
            | Self::Pass(target) => Some(target),
            _ => None,
        }
    }
}

impl Invocation {
    /// The program.
    pub fn program(&self) -> &str {
        self.words.first().map_or("", String::as_str)
    }

    /// The words as an item of a policy's command lists.
    pub fn pattern(&self) -> String {
        let is_plain = |next: char| next.is_alphanumeric() || "+,-./:=@_".contains(next);
        let quoted = |word: &String| match word.chars().all(is_plain) {
            true => word.clone(),
            false => format!("'{}'", word.replace('\'', r"'\''")),
        };
        self.words.iter().map(quoted).collect::<Vec<_>>().join(" ")
    }

    /// A run by its name, such as `git stash push`.
    pub(crate) fn of(name: impl Into<String>) -> Self {
        Self::of_words(name.into().split(' ').map(str::to_owned).collect())
    }

    pub(crate) fn of_words(words: Vec<String>) -> Self {
        Self {
            words,
            detail: None,
            script: None,
        }
    }

    pub(crate) fn with(command: impl Into<String>, argument: impl Into<String>) -> Self {
        Self {
            detail: Some(Detail::Argument(argument.into())),
            ..Self::of(command)
        }
    }
}

impl Target {
    pub(crate) fn unresolved(path: &Value) -> Self {
        Self::Unresolved(path.shown())
    }
}

impl Location {
    /// The path as a reader knows it: from the working tree's root, where it lies in there.
    pub fn short(&self) -> &Path {
        self.relative.as_ref().unwrap_or(&self.absolute)
    }
}
