//! The words that the programs' files are written in. The build reads the files by these same types.

use serde::{Deserialize, Serialize};

/// What a use of a program risks. Stakes compare by their gravity.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stake {
    /// Only looks, here or elsewhere.
    Reads,
    /// Builds, tests, formats or commits in the repository.
    Works,
    /// Nothing is known of it.
    #[default]
    Unknown,
    /// Talks to another machine, with effects that are not known.
    Connects,
    /// Can remove or overwrite things on this machine, in its ordinary use.
    Discards,
    /// Does more than the program's ordinary use.
    Acts,
    /// Changes something on another machine.
    Changes,
    /// Runs whatever code its arguments pick.
    RunsAnything,
    /// Switches off a hook, a signature or another safeguard. This stake and all below are grave.
    SkipsCheck,
    /// Acts as another user, or widens who may do what.
    RaisesPrivilege,
    /// Prints a password, a key or a token.
    ShowsSecret,
    /// Publishes, merges or deploys.
    Publishes,
    /// Deletes what cannot be brought back.
    Destroys,
}

impl Stake {
    /// Whether a person must decide each time, unless the policy spells the use.
    pub fn is_grave(self) -> bool {
        self >= Self::SkipsCheck
    }

    /// What a use with this stake does, where its file has no words of its own.
    pub fn words(self) -> &'static str {
        match self {
            Self::Reads => "only reads",
            Self::Works => "works in the repository",
            Self::Unknown => "has effects that are not known",
            Self::Connects => "talks to another machine",
            Self::Discards => "can remove or overwrite things",
            Self::Acts => "does more than the plain command does",
            Self::Changes => "can change something on another machine",
            Self::RunsAnything => "can run any code",
            Self::SkipsCheck => "skips a check",
            Self::RaisesPrivilege => "raises privileges",
            Self::ShowsSecret => "can print a secret",
            Self::Publishes => "publishes or deploys",
            Self::Destroys => "deletes something for good",
        }
    }
}

/// What a flag or an operand means.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    /// A harmless flag that takes no separate value.
    Switch,
    /// A harmless flag whose value, if any, is the rest of its word, as in `-U5`.
    Attached,
    /// A flag that changes nothing in a dry run, so that no blocked pattern matches by it.
    IgnoredInDryRun,
    /// A flag that makes a search follow symlinks.
    Follows,
    /// A flag or operand that takes a known program past its known effects, so that it must be
    /// listed.
    NeedsListing,
    /// A flag with a stake of its own, or an operand that acts. It asks unless the listed pattern
    /// spells it.
    Risky,
    /// A flag that gives an interpreter code to run.
    Inline,
    /// A flag or operand that makes the program print secrets.
    Reveals,
    /// Like `Risky`, with a value. This role and all below it take one.
    RiskyWithValue,
    /// Like `NeedsListing`, with a value.
    NeedsListingWithValue,
    /// A value that is only data.
    Text,
    /// A profile, context, database or repository to work on.
    Target,
    /// A machine to connect to. It asks unless the listed pattern spells it.
    Host,
    /// Text for a database, which the program's handler judges.
    Sql,
    /// A file that is read.
    Read,
    /// A file that is read, or a directory that is read recursively.
    Search,
    /// A directory whose names are shown.
    List,
    /// A wildcard that picks the files to read.
    Filter,
    /// A file that is written or removed.
    Write,
    /// A directory that is made or filled.
    Populate,
    /// A file that is written, if the value looks like a path: `--output json` is none.
    Output,
    /// A file that is written, or a directory that is filled.
    Builds,
    /// A git setting, which is harmless only for a few keys.
    Setting,
    /// Options for a linker, which can name another program to link with.
    Linker,
    /// An operand that starts a command which runs elsewhere, or may be none. It is only checked
    /// for blocked commands.
    Remote,
    /// A jq filter.
    Query,
    /// A file that is rewritten, or a directory in which the program picks its own files, as a
    /// formatter does.
    Formats,
    /// A directory that the program changes to.
    Directory,
    /// A file or directory that holds code or settings to run by, which must be in the repository.
    Project,
    /// Shell text that is run.
    Script,
    /// A git revision or pathspec whose contents may be shown.
    Revision,
    /// A git revision, or a pathspec whose files are overwritten.
    Checkout,
    /// A git pathspec whose files are overwritten or removed.
    Pathspec,
    /// A git remote, which is ordinary only by its name.
    Repository,
    /// A git refspec, which can force or delete.
    Refspec,
    /// A value that may hold paths among other things, as in `type=local,dest=out`.
    Locations,
    /// The name of an environment variable that is printed.
    Variable,
    /// Anything, with a use that is not known.
    Mention,
    /// An operand that picks another row.
    Subcommand,
    /// An operand that starts a nested command.
    Command,
}

impl Role {
    pub(crate) fn takes_value(self) -> bool {
        use Role::*;
        !matches!(
            self,
            Switch | Attached | IgnoredInDryRun | Follows | NeedsListing | Risky | Inline | Reveals
        )
    }

    /// Whether a listed pattern still matches with this option in the middle of it. Its value is
    /// judged all the same.
    pub(crate) fn is_harmless(self) -> bool {
        matches!(
            self,
            Self::Switch
                | Self::Attached
                | Self::Text
                | Self::Target
                | Self::Directory
                | Self::Project
                | Self::Read
                | Self::Setting
        )
    }
}

/// How much of a program's effects its row describes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Trust {
    /// No argument can make it do harm, so even unknown values are fine.
    Inert,
    /// Its row describes all of its effects.
    Known,
    /// It runs only when the policy lists it. Its row names the arguments that are judged even
    /// then.
    #[default]
    Listed,
}

/// Code for what a row cannot say.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Handler {
    Awk,
    BigQuery,
    Copy,
    Date,
    Dd,
    Env,
    Find,
    Flock,
    GitConfig,
    #[serde(rename = "github_api")]
    GitHubApi,
    Guard,
    Interpreter,
    Jq,
    /// Joins its operands and runs them as shell text.
    JoinsScript,
    Kill,
    Link,
    Make,
    Mode,
    Move,
    Mysql,
    Printf,
    /// A tool that follows the project's settings.
    ProjectTool,
    Ps,
    Psql,
    Remove,
    Sed,
    Shell,
    Sqlite,
    Tar,
    Test,
    TmuxList,
    Unzip,
    Wrangler,
    Xargs,
    Yq,
}

impl Handler {
    /// Whether the program reads no flags after its first operand.
    pub(crate) fn stops_at_operand(self) -> bool {
        matches!(
            self,
            Self::Awk | Self::GitConfig | Self::Interpreter | Self::JoinsScript | Self::Shell
        )
    }
}

/// How a program reads its flags.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum FlagSyntax {
    /// It takes a long flag by its start.
    #[default]
    Getopt,
    /// The same, and it reads `-o=x` as `-o x`.
    Argparse,
    /// It takes no long flag by its start, and reads `-o=x` as `-o x`.
    Exact,
    /// It takes a long flag by its start, and with one dash too.
    Loose,
}

/// What may follow a program's name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum NameSuffix {
    /// As in `python3.12`.
    Version,
    /// As in `mkfs.ext4`.
    Type,
}

/// Why listing a program whole would leave it to the agent what is run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Runs {
    /// Any use of it can run code, as with an interpreter or an agent.
    Code,
    /// It is safe to list with one subcommand, script or target, but not with all of them.
    Tasks,
}

/// A part of git's own directory that a command is there to change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GitPart {
    /// What the config says of other repositories.
    Remotes,
    /// Anything in the config.
    Config,
    /// The hooks.
    Hooks,
}
