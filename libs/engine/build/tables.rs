//! Checks the programs' files, and writes them as Rust.

use crate::Result;
use crate::format::{File, Ordinary, Row, Worded};
use crate::vocabulary::{Role, Stake, Trust};
use serde::de::DeserializeOwned;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

/// The Rust for the files so far.
#[derive(Default)]
pub(crate) struct Tables {
    /// Each `static`, once however many rows or files are alike, with its number.
    statics: BTreeMap<(&'static str, String), usize>,
    /// The entry for each name of a program, in the order that the engine searches.
    names: BTreeMap<String, String>,
}

impl Tables {
    pub(crate) fn add(&mut self, file: &File) -> Result<()> {
        let table = self.file(file)?;
        for name in items(&file.names) {
            let others = file.other_names.get(name).map_or("", String::as_str);
            for spelt in items(others).chain([name]) {
                self.name(spelt, name, &table, false)?;
            }
            for plugin in items(&file.plugins).map(|plugin| format!("{name}-{plugin}")) {
                self.name(&plugin, &plugin, &table, true)?;
            }
        }
        Ok(())
    }

    pub(crate) fn finish(self) -> String {
        let mut rust = String::new();
        for ((kind, value), number) in &self.statics {
            rust += &format!("static TABLE_{number}: {kind} = {value};\n");
        }
        let names = slice(self.names.into_values());
        rust + &format!("static NAMES: &[Name] = {names};\n")
    }

    fn name(&mut self, spelt: &str, usual: &str, table: &str, is_plugin: bool) -> Result<()> {
        let entry = format!(
            "Name {{ spelt: {spelt:?}, usual: {usual:?}, file: {table}, is_plugin: {is_plugin} }}"
        );
        match self.names.insert(spelt.to_owned(), entry) {
            Some(_) => Err(format!("another file describes `{spelt}` too").into()),
            None => Ok(()),
        }
    }

    /// Returns a reference to a `static` with this value.
    fn store(&mut self, kind: &'static str, value: String) -> String {
        let next = self.statics.len();
        format!(
            "&TABLE_{}",
            self.statics.entry((kind, value)).or_insert(next)
        )
    }

    fn file(&mut self, file: &File) -> Result<String> {
        let mut uses = Vec::new();
        for (stake, worded) in &file.stakes.uses {
            let stake: Stake = named(stake)?;
            let groups = match worded {
                Worded::Plain(patterns) => vec![(stake.words(), patterns)],
                Worded::ByWords(groups) => groups.iter().map(|(k, v)| (k.as_str(), v)).collect(),
            };
            for (says, patterns) in groups {
                uses.push(format!(
                    "({}, {})",
                    risk(stake, says),
                    use_patterns(patterns)
                ));
            }
        }
        let aliases = file.aliases.iter().flat_map(|(key, others)| {
            paths(key).into_iter().map(move |path| {
                let (parent, usual) = path.rsplit_once(' ').unwrap_or(("", &path));
                format!("({parent:?}, {usual:?}, {})", list(others))
            })
        });
        let ordinary = |values: &Ordinary| match values {
            Ordinary::Only(values) => format!("Ordinary::Only({})", list(values)),
            Ordinary::Without(parts) => format!("Ordinary::Without({})", list(parts)),
        };
        let git_parts = file.git_parts.iter();
        let pairs = |table: &BTreeMap<String, String>| {
            slice(
                table
                    .iter()
                    .map(|(key, value)| format!("({key:?}, {})", list(value))),
            )
        };
        let fields = [
            ("name_suffix", option("NameSuffix", file.name_suffix)),
            ("short_for", format!("{:?}", file.short_for)),
            ("runs", option("Runs", file.runs)),
            ("prints_usage", list(&file.prints_usage)),
            ("flag_syntax", format!("FlagSyntax::{:?}", file.flag_syntax)),
            ("abbreviates_flags", file.abbreviates_flags.to_string()),
            (
                "abbreviated_subcommands",
                list(&file.abbreviated_subcommands),
            ),
            ("written_in_python", file.written_in_python.to_string()),
            ("windows_executables", list(&file.windows_executables)),
            ("settings_files", list(&file.settings_files)),
            ("steering_variables", list(&file.steering_variables)),
            ("target_variables", list(&file.target_variables)),
            ("partial_check_flags", list(&file.partial_check_flags)),
            ("tidies", use_patterns(&file.tidies)),
            (
                "git_parts",
                slice(
                    git_parts
                        .map(|(part, uses)| format!("(GitPart::{part:?}, {})", use_patterns(uses))),
                ),
            ),
            ("rows", self.rows(&file.commands, file, None)?),
            (
                "queries",
                self.rows(&file.queries, file, Some(Trust::Known))?,
            ),
            ("aliases", slice(aliases)),
            (
                "spellings",
                by_path_and_flags(&file.spellings, |others| list(others)),
            ),
            ("synonyms", pairs(&file.synonyms)),
            (
                "ordinary_values",
                by_path_and_flags(&file.ordinary_values, ordinary),
            ),
            ("kinds", pairs(&file.kinds)),
            ("otherwise", format!("Stake::{:?}", file.stakes.otherwise)),
            (
                "listing_covers_changes",
                file.stakes.listing_covers_changes.to_string(),
            ),
            ("only_shows", use_patterns(&file.stakes.only_shows)),
            ("yes_covers", use_patterns(&file.stakes.yes_covers)),
            ("uses", slice(uses)),
        ];
        Ok(self.store("ProgramFile", structure("ProgramFile", &fields)))
    }

    /// The rows, sorted by path.
    fn rows(
        &mut self,
        rows: &BTreeMap<String, Row>,
        file: &File,
        trust: Option<Trust>,
    ) -> Result<String> {
        let leads_on = |parent: &str| {
            file.commands.iter().any(|(key, row)| {
                row.operands == "subcommand" && paths(key).iter().any(|path| path == parent)
            })
        };
        let mut by_path = BTreeMap::new();
        for (key, row) in rows {
            let table = self
                .row(row, trust.unwrap_or(row.trust))
                .map_err(|error| format!("in the row `{key}`: {error}"))?;
            for path in paths(key) {
                let parent = path.rsplit_once(' ').map_or("", |(parent, _)| parent);
                if !path.is_empty() && !leads_on(parent) {
                    let advice = "give the row above it `operands = \"subcommand\"`";
                    return Err(format!("the row `{path}` cannot be reached: {advice}").into());
                }
                if by_path.insert(path.clone(), table.clone()).is_some() {
                    return Err(format!("`{path}` has two rows").into());
                }
            }
        }
        Ok(slice(
            by_path
                .iter()
                .map(|(path, table)| format!("({path:?}, {table})")),
        ))
    }

    fn row(&mut self, row: &Row, trust: Trust) -> Result<String> {
        if row.operands.is_empty() {
            return Err("`operands` is missing".into());
        }
        let mut modes = Vec::new();
        for (flags, operands) in &row.modes {
            modes.push(format!("({}, {})", list(flags), roles(operands)?));
        }
        let (flags, risks) = flags(row)?;
        let default_operand = row.when_bare.map(|_| "").or(row.default_operand.as_deref());
        let fields = [
            ("trust", format!("Trust::{trust:?}")),
            ("flags", flags),
            ("risks", risks),
            ("operands", roles(&row.operands)?),
            ("modes", slice(modes)),
            ("default_operand", format!("{default_operand:?}")),
            ("default_role", option("Role", row.when_bare)),
            ("default_needs", list(&row.default_needs)),
            (
                "needed_flags",
                slice(row.needs.iter().map(|flags| list(flags))),
            ),
            ("runs_other_names", row.runs_other_names.to_string()),
            ("strict", row.strict.to_string()),
            ("long_single_dash", row.long_single_dash.to_string()),
            ("flags_inherited", row.inherited.to_string()),
            ("handler", option("Handler", row.handler)),
        ];
        Ok(self.store("Program", structure("Program", &fields)))
    }
}

/// A row's flags by role, and those with a stake by their risk.
fn flags(row: &Row) -> Result<(String, String)> {
    let (mut by_role, mut risks) = (BTreeMap::<Role, Vec<&str>>::new(), Vec::new());
    for (key, worded) in &row.flags {
        match worded {
            Worded::Plain(names) => by_role.entry(named(key)?).or_default().extend(items(names)),
            Worded::ByWords(groups) => {
                for (says, names) in groups {
                    let stake = risk(named(key)?, says);
                    risks.push(format!("({stake}, {})", list(&names.replace('=', ""))));
                    for name in items(names) {
                        let (role, name) = match name.strip_suffix('=') {
                            Some(name) => (Role::RiskyWithValue, name),
                            None => (Role::Risky, name),
                        };
                        by_role.entry(role).or_default().push(name);
                    }
                }
            }
        }
    }
    let mut seen = BTreeSet::new();
    let mut names = by_role.values().flatten();
    if let Some(name) = names.find(|name| !name.starts_with('-') || !seen.insert(**name)) {
        return Err(format!("`{name}` is no flag, or has two roles").into());
    }
    let by_role = by_role.iter();
    let flags = by_role.map(|(role, names)| format!("(Role::{role:?}, {:?})", names.join(" ")));
    Ok((slice(flags), slice(risks)))
}

fn risk(stake: Stake, says: &str) -> String {
    format!("Risk {{ stake: Stake::{stake:?}, says: {says:?} }}")
}

fn use_patterns(patterns: &[String]) -> String {
    slice(patterns.iter().map(|pattern| {
        let (flags, words): (Vec<_>, Vec<_>) =
            items(pattern).partition(|it| it.starts_with(['-', '!']));
        let flags = slice(flags.iter().map(|test| {
            let is_given = !test.starts_with('!');
            let test = test.trim_start_matches('!');
            let (names, values) = test
                .split_once('=')
                .map_or((test, None), |(a, b)| (a, Some(b)));
            format!("FlagTest {{ names: {names:?}, values: {values:?}, is_given: {is_given} }}")
        }));
        format!("UsePattern {{ words: &{words:?}, flags: {flags} }}")
    }))
}

/// Writes a table whose keys are such as `branch|tag -d -f` as (path, flags, value).
fn by_path_and_flags<T>(table: &BTreeMap<String, T>, write: impl Fn(&T) -> String) -> String {
    slice(table.iter().flat_map(|(key, value)| {
        let (flags, words): (Vec<_>, Vec<_>) = items(key).partition(|word| word.starts_with('-'));
        let (flags, value) = (flags.join(" "), write(value));
        let paths = paths(&words.join(" ")).into_iter();
        paths.map(move |path| format!("({path:?}, {flags:?}, {value})"))
    }))
}

/// Each path that a key such as `a|b c, d` stands for.
fn paths(key: &str) -> Vec<String> {
    let expand = |alternatives: &str| {
        items(alternatives).fold(vec![String::new()], |starts, word| {
            let longer = |start| word.split('|').map(move |name| format!("{start} {name}"));
            let paths = starts.into_iter().flat_map(longer);
            paths.map(|path| path.trim_start().to_owned()).collect()
        })
    };
    key.split(',').flat_map(expand).collect()
}

fn roles(names: &str) -> Result<String> {
    let roles = items(names).map(|name| Ok(format!("Role::{:?}", named::<Role>(name)?)));
    Ok(slice(roles.collect::<Result<Vec<_>>>()?))
}

/// The variant with this name.
fn named<T: DeserializeOwned>(name: &str) -> Result<T> {
    Ok(toml::Value::from(name).try_into()?)
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split_whitespace()
}

fn list(text: &str) -> String {
    format!("{:?}", items(text).collect::<Vec<_>>().join(" "))
}

fn slice(items: impl IntoIterator<Item = String>) -> String {
    format!("&[{}]", Vec::from_iter(items).join(", "))
}

fn option(kind: &str, variant: Option<impl Debug>) -> String {
    variant.map_or("None".to_owned(), |it| format!("Some({kind}::{it:?})"))
}

fn structure(kind: &str, fields: &[(&str, String)]) -> String {
    let fields = fields
        .iter()
        .map(|(name, value)| format!("{name}: {value},"));
    format!("{kind} {{ {} }}", String::from_iter(fields))
}
