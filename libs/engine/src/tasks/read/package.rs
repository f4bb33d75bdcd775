//! The scripts of `package.json`, as npm, pnpm, Yarn and Bun run them.

use super::formats::{self, entries, strings};
use super::words::{Words, fits, with_arguments};
use super::{Action, Definition, Definitions, Plan};
use crate::judge::paths::normalise;
use crate::list::has;
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The subcommands that install what the manifests name.
const INSTALLS: &str = "add ci dedupe install install-ci-test install-test link rebuild remove \
    uninstall up update upgrade";
/// The scripts that an install runs, each with its `pre` and `post` scripts.
const INSTALL_SCRIPTS: &str = "install prepublish prepare dependencies pnpm:devPreinstall";
/// Settings that choose how scripts are run, or whose install scripts are, in lower case and
/// without dashes.
const STEERING_SETTINGS: &str = "allowbuilds configdependencies dangerouslyallowallbuilds git \
    globalpnpmfile nodeoptions onlybuiltdependencies plugins pnpmfile preload scriptshell \
    trusteddependencies yarnpath";

/// One `package.json`.
pub(crate) struct Package {
    pub file: PathBuf,
    pub directory: PathBuf,
    pub json: Value,
}

impl Package {
    /// The package in a directory. One that cannot be parsed is a step that is not understood.
    fn at(plan: &mut Plan, directory: &Path) -> Option<Self> {
        let (file, text) = plan.first_in(directory, "package.json")?;
        let json = formats::json(&text).unwrap_or_else(|_| {
            plan.add_unread(&file, &*text);
            Value::Null
        });
        Some(Self {
            file,
            directory: directory.to_owned(),
            json,
        })
    }

    pub(super) fn nearest(plan: &mut Plan, directory: &Path) -> Option<Self> {
        let mut places = plan.upwards(directory).into_iter();
        places.find_map(|place| Self::at(plan, place))
    }

    /// The packages at and above a directory, and the members of their workspaces.
    pub(crate) fn all_around(plan: &mut Plan, directory: &Path) -> Vec<Self> {
        let (mut found, mut members) = (Vec::new(), BTreeSet::new());
        for place in plan.upwards(directory) {
            let package = Self::at(plan, place);
            let pnpm = plan.first_in(place, "pnpm-workspace.yaml");
            let pnpm = pnpm.and_then(|(_, text)| formats::yaml(&text).ok());
            let own = package.as_ref().and_then(|it| it.json.get("workspaces"));
            for list in own.into_iter().chain(&pnpm) {
                for pattern in strings(list.get("packages").or(Some(list))) {
                    members.extend(plan.matching(place, pattern));
                }
            }
            found.extend(package);
        }
        members.retain(|member| found.iter().all(|it| it.directory != *member));
        found.extend(members.iter().filter_map(|member| Self::at(plan, member)));
        found
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.json.get("name")?.as_str()
    }

    fn scripts(&self) -> impl Iterator<Item = (&String, &str)> {
        entries(self.json.get("scripts")).filter_map(|(name, text)| Some((name, text.as_str()?)))
    }

    /// Adds the scripts that fit a pattern, with their `pre` and `post` scripts.
    pub(super) fn run(&self, plan: &mut Plan, pattern: &str, arguments: &[&str]) {
        for (prefix, arguments) in [("pre", &[][..]), ("", arguments), ("post", &[])] {
            let pattern = format!("{prefix}{pattern}");
            for (_, text) in self.scripts().filter(|(name, _)| fits(&pattern, name)) {
                let action = Action::Shell(with_arguments(text, arguments));
                let step = plan.add(&self.file, &self.directory, action);
                if text.contains("npm_package_config") {
                    step.but_for(&self.json.get("config").unwrap_or_default().to_string());
                }
            }
        }
    }
}

pub(super) fn definitions(text: &str) -> Result<Definitions, String> {
    let json = formats::json(text)?;
    let tasks = entries(json.get("scripts")).filter_map(|(name, text)| {
        Some(Definition {
            name: name.clone(),
            needs: vec![format!("pre{name}"), format!("post{name}")],
            text: text.as_str()?.to_owned(),
        })
    });
    Ok(Definitions {
        tasks: tasks.collect(),
        variables: Vec::new(),
    })
}

/// A package manager's command line.
pub(crate) struct Call<'w> {
    pub directory: PathBuf,
    pub installs: bool,
    /// The script that it is told to run, or else the subcommand.
    script: &'w str,
    arguments: Vec<&'w str>,
    /// The workspace members that it names. `*` stands for all.
    members: Vec<&'w str>,
    words: Words<'w>,
}

impl<'w> Call<'w> {
    pub(crate) fn of(words: Words<'w>, directory: &Path) -> Self {
        let is_npm = words.program == "npm";
        let mut words = words.with_values(if is_npm {
            "-C -w --loglevel --prefix --workspace"
        } else {
            "-C -F --cwd --dir --exclude --filter --filter-prod --from --include --jobs \
            --loglevel --reporter --workspace-concurrency"
        });
        let mut members = Vec::new();
        let mut script = words.operand().unwrap_or_default();
        let usual = words.subcommand;
        if words.program == "yarn" && has("workspace workspaces", script) {
            members.extend(
                words
                    .operand()
                    .map(|it| if script == "workspace" { it } else { "*" }),
            );
            script = words.operand().unwrap_or_default();
        }
        let installs = has(INSTALLS, usual) || (words.program == "yarn" && script.is_empty());
        if has("run run-script rum urn", script) {
            script = words.operand().unwrap_or_default();
        } else if words.program == "bun" && has("build test", script) {
            script = "";
        } else if usual == "test" || usual.ends_with("-test") {
            script = "test";
        }
        // npm takes the flags after a script's name for its own.
        let arguments = if is_npm || installs {
            words.operands()
        } else {
            words.rest()
        };
        members.extend(words.values("-F --filter --filter-prod --workspace"));
        if is_npm {
            members.extend(words.values("-w"));
        }
        if words.has("-r -ws --recursive --workspaces --workspace-root")
            || (!is_npm && words.has("-w"))
        {
            members.push("*");
        }
        let moved = words
            .values("-C --cwd --dir --prefix")
            .pop()
            .unwrap_or_default();
        Self {
            directory: normalise(&directory.join(moved)),
            installs,
            script,
            arguments,
            members,
            words,
        }
    }
}

pub(super) fn plan(plan: &mut Plan, words: Words, directory: &Path) {
    let call = Call::of(words, directory);
    if has("audit info ls outdated view why", call.words.subcommand) {
        return;
    }
    let packages = if call.installs || !call.members.is_empty() {
        Package::all_around(plan, &call.directory)
    } else {
        Vec::from_iter(Package::nearest(plan, &call.directory))
    };
    // A filter that is no package's name may pick any of them.
    let is_named = |member: &&str| packages.iter().any(|it| it.name() == Some(member));
    let picks_all = !call.members.iter().all(is_named) || call.members.is_empty();
    // pnpm takes `/^build:/` for a pattern.
    let script = if call.script.starts_with('/') {
        "*"
    } else {
        call.script
    };
    let hooks = match call.words.subcommand {
        _ if call.words.has("--ignore-scripts") => "",
        _ if call.installs => INSTALL_SCRIPTS,
        "pack" | "publish" => "prepublishOnly pack prepare",
        "restart" => "stop start",
        _ => "",
    };
    for package in &packages {
        for hook in hooks.split_whitespace() {
            package.run(plan, hook, &[]);
        }
        let is_picked = picks_all || package.name().is_some_and(|it| call.members.contains(&it));
        if is_picked && !script.is_empty() && (!call.installs || script == "test") {
            package.run(plan, script, &call.arguments);
        }
        if call.installs {
            steering_keys(plan, &package.file, Some(&package.json));
            steering_keys(plan, &package.file, package.json.get("pnpm"));
        }
    }
    // `pnpm turbo test` starts the installed program.
    if has("lerna npm-run-all nx run-p run-s turbo", script) {
        let arguments: Vec<_> = call.arguments.iter().map(|it| (*it).to_owned()).collect();
        if let Some(planner) = super::planner_of(script) {
            planner(plan, Words::new(script, &arguments), &call.directory);
        }
    }
    settings(plan, &call);
}

/// The package manager's settings that can make a task or an install run something else.
fn settings(plan: &mut Plan, call: &Call) {
    for place in plan.upwards(&call.directory) {
        for name in settings_files(call.words.program) {
            // Parsing these would be most of the cost of an unchanged task.
            let found = plan
                .first_in(place, name)
                .filter(|(file, _)| !plan.files.is_teams(file));
            let Some((file, text)) = found else {
                continue;
            };
            if name.ends_with("ml") {
                let parsed = formats::yaml(&text).or_else(|_| formats::toml(&text));
                steering_keys(plan, &file, parsed.ok().as_ref());
                continue;
            }
            for line in text.lines().map(str::trim) {
                if line.split(['=', ' ']).next().is_some_and(is_steering) {
                    plan.add_unread(&file, line);
                }
            }
        }
        if call.installs
            && call.words.program == "pnpm"
            && let Some((file, text)) = plan.first_in(place, ".pnpmfile.cjs")
        {
            plan.add_unread(&file, &*text);
        }
    }
}

/// The files in a project from which a package manager takes its settings.
pub(crate) fn settings_files(program: &str) -> &'static [&'static str] {
    match program {
        "bun" => &[".npmrc", "bunfig.toml"],
        "pnpm" => &[".npmrc", "pnpm-workspace.yaml"],
        "yarn" => &[".npmrc", ".yarnrc", ".yarnrc.yml"],
        _ => &[".npmrc"],
    }
}

fn is_steering(key: &str) -> bool {
    has(
        STEERING_SETTINGS,
        &key.to_lowercase().replace(['-', '"'], ""),
    )
}

fn steering_keys(plan: &mut Plan, file: &Path, settings: Option<&Value>) {
    for (key, value) in entries(settings).filter(|(key, _)| is_steering(key)) {
        plan.add_unread(file, format!("{key}: {value}"));
    }
}
