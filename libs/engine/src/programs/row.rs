//! The vocabulary of the program tables. Lists of names and flags are strings with spaces between
//! the items.

use crate::list::has;

/// What a flag or an operand means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// A harmless flag that takes no separate value.
    Switch,
    /// A harmless flag whose value, if any, is the rest of its word, as in `-U5`.
    Attached,
    /// A flag that changes nothing in a dry run, so that no blocked pattern matches by it.
    Moot,
    /// A flag that makes a search follow symlinks.
    Follows,
    /// A flag or operand that takes a known program past its known effects, so that it must be
    /// listed.
    NeedsListing,
    /// A flag that runs, writes or discards something unchecked. It asks unless the listed pattern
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
            Switch | Attached | Moot | Follows | NeedsListing | Risky | Inline | Reveals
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
                | Self::Directory
                | Self::Project
                | Self::Read
                | Self::Setting
        )
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trust {
    /// No argument can make it do harm, so even unknown values are fine.
    Inert,
    /// Its row describes all of its effects.
    Known,
    /// It runs only when the policy lists it. Its row names the arguments that are judged even
    /// then.
    Listed,
}

/// Code for what a row cannot say.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Handler {
    Awk,
    Copy,
    Date,
    Dd,
    Env,
    Find,
    Flock,
    GitConfig,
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
    Printf,
    /// A tool that follows the project's settings.
    ProjectTool,
    Ps,
    Remove,
    Sed,
    Shell,
    Tar,
    Test,
    TmuxList,
    Unzip,
    Xargs,
    Yq,
}

#[derive(Debug)]
pub(crate) struct Program {
    /// The words before `names`, such as `git stash`, with commas between several. Empty for a
    /// program.
    pub parents: &'static str,
    pub names: &'static str,
    pub trust: Trust,
    pub flags: &'static [(Role, &'static str)],
    /// By position; the last one repeats.
    pub operands: &'static [Role],
    /// Other operand roles that apply when one of these flags is given. The first match wins.
    pub modes: &'static [(&'static str, &'static [Role])],
    /// What stands in when there are too few operands to reach the last role.
    pub default_operand: Option<&'static str>,
    /// The role of that operand, if it is not the last of `operands`.
    pub default_role: Option<Role>,
    /// If not empty, the default applies only with one of these flags.
    pub default_needs: &'static str,
    /// For a query: the row applies only with a flag from each of these lists.
    pub needed_flags: &'static [&'static str],
    /// Whether a subcommand that it does not know may be a program, as in `pnpm tsc`.
    pub runs_other_names: bool,
    /// Whether a flag that the row does not name asks.
    pub strict: bool,
    /// Whether `-abc` is one flag rather than three.
    pub long_single_dash: bool,
    /// Whether its flags may also follow its subcommands.
    pub flags_inherited: bool,
    pub handler: Option<Handler>,
}

const fn row(names: &'static str, trust: Trust, operands: &'static [Role]) -> Program {
    Program {
        parents: "",
        names,
        trust,
        flags: &[],
        operands,
        modes: &[],
        default_operand: None,
        default_role: None,
        default_needs: "",
        needed_flags: &[],
        runs_other_names: false,
        strict: false,
        long_single_dash: false,
        flags_inherited: false,
        handler: None,
    }
}

pub(super) const fn inert(names: &'static str) -> Program {
    row(names, Trust::Inert, &[Role::Text])
}

pub(super) const fn known(names: &'static str, operands: &'static [Role]) -> Program {
    row(names, Trust::Known, operands)
}

pub(super) const fn listed(names: &'static str, operands: &'static [Role]) -> Program {
    row(names, Trust::Listed, operands)
}

impl Program {
    pub(super) const fn of(self, parents: &'static str) -> Self {
        Self { parents, ..self }
    }

    pub(super) const fn flags(self, flags: &'static [(Role, &'static str)]) -> Self {
        Self { flags, ..self }
    }

    pub(super) const fn modes(self, modes: &'static [(&'static str, &'static [Role])]) -> Self {
        Self { modes, ..self }
    }

    pub(super) const fn or_else(self, operand: &'static str) -> Self {
        Self {
            default_operand: Some(operand),
            ..self
        }
    }

    /// With no operand, the program acts as if it had one in this role.
    pub(super) const fn when_bare(self, role: Role) -> Self {
        Self {
            default_operand: Some(""),
            default_role: Some(role),
            ..self
        }
    }

    pub(super) const fn only_with(self, flags: &'static str) -> Self {
        Self {
            default_needs: flags,
            ..self
        }
    }

    pub(super) const fn when(self, needed_flags: &'static [&'static str]) -> Self {
        Self {
            needed_flags,
            ..self
        }
    }

    pub(super) const fn runs_other_names(self) -> Self {
        Self {
            runs_other_names: true,
            ..self
        }
    }

    pub(super) const fn strict(self) -> Self {
        Self {
            strict: true,
            ..self
        }
    }

    pub(super) const fn long_single_dash(self) -> Self {
        Self {
            long_single_dash: true,
            ..self
        }
    }

    pub(super) const fn inherited(self) -> Self {
        Self {
            flags_inherited: true,
            ..self
        }
    }

    pub(super) const fn handler(self, handler: Handler) -> Self {
        Self {
            handler: Some(handler),
            ..self
        }
    }

    pub(crate) fn role_of(&self, flag: &str) -> Option<Role> {
        self.flags
            .iter()
            .find(|(_, names)| has(names, flag))
            .map(|(role, _)| *role)
    }

    /// The long flags that begin with `prefix`, which most programs accept for them.
    pub(super) fn completions(&self, prefix: &str) -> impl Iterator<Item = (Role, &'static str)> {
        let flags = self
            .flags
            .iter()
            .flat_map(|(role, names)| names.split(' ').map(move |name| (*role, name)));
        flags.filter(move |(_, name)| name.starts_with(prefix))
    }
}
