//! `policy explain`: the policy in force, with the layer that each rule comes from.

use anyhow::Result;
use scout_policy::{Effective, Key, Layer, RuleSource, json_schema};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::args::PolicyArgs;
use crate::output::{self, shown, shown_path};
use crate::style::{self, paint};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    policy: PolicyArgs,
    /// Print it as JSON
    #[arg(long)]
    json: bool,
}

/// One item of a list, or the whole value of any other key.
#[derive(Serialize)]
struct Rule {
    key: Key,
    value: Value,
    /// None for a default.
    #[serde(flatten)]
    place: Option<Place>,
}

#[derive(Serialize)]
struct Place {
    layer: Layer,
    file: String,
    line: Option<usize>,
}

impl Place {
    fn of(source: RuleSource) -> Self {
        Self {
            layer: source.layer,
            file: shown_path(source.file),
            line: source.line(),
        }
    }
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let (_, effective) = args.policy.in_force_or_starter()?;
    let effective = effective.with_personal_allowances().unwrap_or(effective);
    if args.json {
        return output::json(&as_json(&effective));
    }
    if effective.layers().is_empty() {
        say!("The repository's policy is the only layer in force.");
    }
    for file in effective.layers().files() {
        say!(
            "Also in force: {}, {}",
            file.layer.title(),
            shown_path(&file.path)
        );
    }
    if !effective.has_repository_policy() {
        say!("This repository has no policy, so what no rule names is left to the agent.");
    }
    let has_layers = !effective.layers().is_empty();
    let schema = json_schema();
    for key in shown_keys(&effective) {
        let meaning = schema.pointer(&format!("/properties/{key}/description"));
        let meaning = meaning.and_then(Value::as_str).unwrap_or_default();
        say!(
            "{}  {}",
            paint(style::HEADING, key),
            paint(style::FAINT, meaning)
        );
        print_rules(&rules_under(key, &effective), has_layers);
        if key == Key::AllowedFileGlobs && effective.layers().has(Layer::Task) {
            say!("  of which this branch's task may change only:");
            print_rules(&task_rules(&effective), has_layers);
        }
    }
    Ok(())
}

fn shown_keys(effective: &Effective) -> impl Iterator<Item = Key> {
    let has_schema = effective.policy().schema.is_some();
    let keys = Key::ALL.iter().copied();
    keys.filter(move |key| *key != Key::Schema || has_schema)
}

/// Where the repository's file is the only layer, this is itself a policy.
fn as_json(effective: &Effective) -> Map<String, Value> {
    let mut members = Map::new();
    let mut rules = Vec::new();
    for key in shown_keys(effective) {
        members.insert(key.name().to_owned(), effective.policy().value_of(key));
        if !effective.layers().is_empty() {
            rules.extend(rules_under(key, effective));
        }
    }
    rules.retain(|rule| rule.place.is_some());
    rules.extend(task_rules(effective));
    if !effective.layers().is_empty() {
        members.insert("rules".to_owned(), json!(rules));
    }
    members
}

fn rules_under(key: Key, effective: &Effective) -> Vec<Rule> {
    let rule = |value: Value, source: Option<RuleSource>| Rule {
        key,
        value,
        place: source.map(Place::of),
    };
    let items = match effective.policy().value_of(key) {
        Value::Array(items) => items,
        value => return vec![rule(value, effective.source_of_setting(key))],
    };
    let mut rules = Vec::new();
    for item in &items {
        let source = match item.as_str() {
            Some(text) => effective.source_of(key, text),
            None => effective.source_of_setting(key),
        };
        rules.push(rule(item.clone(), source));
    }
    rules
}

fn task_rules(effective: &Effective) -> Vec<Rule> {
    let key = Key::AllowedFileGlobs;
    let mut rules = Vec::new();
    for task in effective.layers().of(Layer::Task) {
        for glob in &task.loaded.policy().allowed_file_globs {
            let place = Place {
                layer: Layer::Task,
                file: shown_path(&task.path),
                line: task.loaded.line_of(key, Some(glob)),
            };
            rules.push(Rule {
                key,
                value: json!(glob),
                place: Some(place),
            });
        }
    }
    rules
}

fn print_rules(rules: &[Rule], names_layers: bool) {
    let mut is_empty = true;
    for rule in rules {
        let layer = rule.place.as_ref().map_or("default", |it| it.layer.name());
        for line in lines(&rule.value) {
            is_empty = false;
            if names_layers {
                say!("  {:40}  {}", shown(line), paint(style::FAINT, layer));
            } else {
                say!("  {}", shown(line));
            }
        }
    }
    if is_empty {
        say!("  (none)");
    }
}

fn lines(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(text) => text.lines().map(str::to_owned).collect(),
        Value::Array(items) => items.iter().flat_map(lines).collect(),
        Value::Object(members) => {
            let mut all = Vec::new();
            for (key, value) in members {
                all.extend(lines(value).iter().map(|line| format!("{key}: {line}")));
            }
            all
        }
        Value::Bool(_) | Value::Number(_) => vec![value.to_string()],
    }
}
