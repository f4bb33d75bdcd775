//! What a program's file may hold. A `String` that is a list has spaces between its items.
//!
//! A *path* is the subcommands after the program's name, such as `stash push`. In a key, `a|b`
//! stands for both words, and a comma parts several paths.

use crate::Result;
use crate::vocabulary::{FlagSyntax, GitPart, Handler, NameSuffix, Role, Runs, Stake, Trust};
use serde::Deserialize;
use std::collections::BTreeMap;

/// One file of `programs/`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct File {
    /// The programs that it describes.
    pub names: String,
    /// By one of `names`, further names for that same program.
    pub other_names: BTreeMap<String, String>,
    pub name_suffix: Option<NameSuffix>,
    /// Subcommands that are also programs, as `docker-compose` is.
    pub plugins: String,
    /// The command of another program that this one stands for, as `npx` does for `npm exec`.
    pub short_for: Option<String>,
    pub runs: Option<Runs>,
    /// Arguments with which, alone, it only prints its version or usage.
    pub prints_usage: String,
    pub flag_syntax: FlagSyntax,
    /// Whether a blocked pattern matches the start of a long flag that no row names.
    pub abbreviates_flags: bool,
    /// All of its subcommands, if it takes any start of one that fits no other.
    pub abbreviated_subcommands: String,
    /// Whether a directory in `PYTHONPATH` could replace its own modules.
    pub written_in_python: bool,
    /// Those of its names that are never a batch file on Windows.
    pub windows_executables: String,
    /// The files with which a project can make it run a program.
    pub settings_files: String,
    /// How the variables begin that switch off its checks or send it elsewhere.
    pub steering_variables: String,
    /// Variables that only pick a profile or a context.
    pub target_variables: String,
    /// Flags with which a required check runs only in part.
    pub partial_check_flags: String,
    /// Patterns for the uses that only format files, or put them away and back.
    pub tidies: Vec<String>,
    /// Patterns for the uses that are there to change a part of git's own directory.
    pub git_parts: BTreeMap<GitPart, Vec<String>>,
    /// Rows by path. `**` is for each subcommand that has none.
    pub commands: BTreeMap<String, Row>,
    /// Known rows by path, which apply only where they account for every flag.
    pub queries: BTreeMap<String, Row>,
    /// By path, other names for its last word.
    pub aliases: BTreeMap<String, String>,
    /// By a path and the usual flags, the spellings that mean all of those flags.
    pub spellings: BTreeMap<String, String>,
    /// The usual command for one that does the same. `_` is any word, and `*` repeats the last.
    pub synonyms: BTreeMap<String, String>,
    /// By a path and flags, the values with which those flags need not be spelt.
    pub ordinary_values: BTreeMap<String, Ordinary>,
    /// Kinds of resource as in `pods,svc/web`, each with its other names besides a plural in `s`.
    pub kinds: BTreeMap<String, String>,
    pub stakes: Stakes,
    /// The keys that are left, which are the program's own row, and `examples`.
    #[serde(flatten)]
    rest: toml::Table,
}

impl File {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let mut file: Self = toml::from_str(text)?;
        file.rest.remove("examples");
        if !file.rest.is_empty() {
            let row = toml::Value::Table(file.rest.clone()).try_into()?;
            file.commands.insert(String::new(), row);
        }
        Ok(file)
    }
}

/// How to read the words of a program, or of one subcommand.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Row {
    pub trust: Trust,
    /// Roles by position. The last one repeats.
    pub operands: String,
    /// Flags, and the operands' roles when one of them is given. The first match wins.
    pub modes: Vec<(String, String)>,
    /// What stands in when there are too few operands to reach the last role.
    pub default_operand: Option<String>,
    /// Flags of which one must be given for `default_operand` to apply.
    pub default_needs: String,
    /// With no operand, it acts as if it had one in this role.
    pub when_bare: Option<Role>,
    /// For a query: it applies only with a flag from each of these lists.
    pub needs: Vec<String>,
    /// Whether a subcommand that has no row may be a program, as in `pnpm tsc`.
    pub runs_other_names: bool,
    /// Whether a flag that the row does not name asks.
    pub strict: bool,
    /// Whether `-abc` is one flag rather than three.
    pub long_single_dash: bool,
    /// Whether its flags may also follow its subcommands.
    pub inherited: bool,
    pub handler: Option<Handler>,
    /// A list by role, or a table of lists by stake.
    pub flags: BTreeMap<String, Worded<String>>,
}

/// Something alone, or several by the words that a prompt has for each.
#[derive(Deserialize)]
#[serde(untagged)]
pub(crate) enum Worded<T> {
    Plain(T),
    ByWords(BTreeMap<String, T>),
}

/// The values with which a flag stays ordinary.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ordinary {
    /// One of these, in upper case.
    Only(String),
    /// Any that holds none of these, in lower case.
    Without(String),
}

/// What the program's uses put at stake, as patterns.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Stakes {
    /// The stake of a use that no pattern matches.
    pub otherwise: Stake,
    /// Whether a shorter listed pattern covers its `changes`.
    pub listing_covers_changes: bool,
    /// Help and dry runs, which read whatever else matches.
    pub only_shows: Vec<String>,
    /// The `changes` for which a yes covers the subcommand on that target.
    pub yes_covers: Vec<String>,
    #[serde(flatten)]
    pub uses: BTreeMap<String, Worded<Vec<String>>>,
}
