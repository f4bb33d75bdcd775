//! A stand-in for GitHub's runner: it reads `action.yml`, runs its scripts, and records the actions
//! that it calls.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use scout_testkit::{Sandbox, run};
use serde_json::Value;

type Values = HashMap<String, String>;

pub(crate) struct Runner<'a> {
    pub(crate) sandbox: &'a Sandbox,
    pub(crate) workspace: PathBuf,
    pub(crate) action_path: PathBuf,
    pub(crate) event: (&'static str, Value),
    pub(crate) environment: Vec<(&'static str, String)>,
    /// What the stand-in for `actions/attest` gives as its id.
    pub(crate) attestation_id: &'static str,
}

#[derive(Debug, Default)]
pub(crate) struct Job {
    pub(crate) succeeded: bool,
    pub(crate) log: String,
    pub(crate) outputs: Values,
    /// The inputs of each action that was called, by its name.
    pub(crate) called: HashMap<String, Values>,
}

impl Runner<'_> {
    pub(crate) fn run(&self, inputs: &[(&str, &str)]) -> Job {
        let definition = fs::read_to_string(self.action_path.join("action.yml")).unwrap();
        let (header, steps) = definition.split_once("  steps:\n").unwrap();
        let header = flatten(header);
        let mut context: Values = members(&header, "inputs.", ".default")
            .map(|(k, v)| (format!("inputs.{k}"), v))
            .collect();
        for (name, value) in inputs {
            assert!(
                context
                    .insert(format!("inputs.{name}"), (*value).to_owned())
                    .is_some(),
                "no input {name}"
            );
        }
        let mut job = Job {
            succeeded: true,
            ..Job::default()
        };
        for step in steps
            .split("    - ")
            .skip(1)
            .map(|step| flatten(&format!("      {step}")))
        {
            if job.succeeded
                && step
                    .get("if")
                    .is_none_or(|condition| holds(condition, &context))
            {
                let outputs = self.step(&step, &context, &mut job);
                let id = step.get("id").cloned().unwrap_or_default();
                context.extend(
                    outputs
                        .into_iter()
                        .map(|(name, value)| (format!("steps.{id}.outputs.{name}"), value)),
                );
            }
        }
        job.outputs = members(&header, "outputs.", ".value")
            .map(|(name, value)| (name, expand(&value, &context)))
            .collect();
        job
    }

    fn step(&self, step: &Values, context: &Values, job: &mut Job) -> Values {
        let expanded =
            |prefix| members(step, prefix, "").map(|(name, value)| (name, expand(&value, context)));
        if let Some(action) = step.get("uses") {
            job.called.insert(
                action.split('@').next().unwrap().to_owned(),
                expanded("with.").collect(),
            );
            return Values::from([("attestation-id".to_owned(), self.attestation_id.to_owned())]);
        }
        assert!(
            !step["run"].contains("${{"),
            "an expression is pasted into a script"
        );
        let temporary = self.sandbox.home.join("runner");
        let file = |name: &str, text: &str| -> PathBuf {
            self.sandbox.write(temporary.join(name), text);
            temporary.join(name)
        };
        let outputs = file("output", "");
        let mut command = self.sandbox.command("bash");
        command
            .args([
                "--noprofile",
                "--norc",
                "-eo",
                "pipefail",
                "-c",
                &step["run"],
            ])
            .current_dir(&self.workspace);
        command.envs([
            ("GITHUB_ACTIONS", "true"),
            ("GITHUB_EVENT_NAME", self.event.0),
        ]);
        command.envs::<_, _, &Path>([
            ("GITHUB_ACTION_PATH", self.action_path.as_path()),
            (
                "GITHUB_EVENT_PATH",
                &file("event.json", &self.event.1.to_string()),
            ),
            ("GITHUB_OUTPUT", &outputs),
            ("GITHUB_WORKSPACE", &self.workspace),
            ("RUNNER_TEMP", &temporary),
        ]);
        let ran = run(
            command
                .envs(self.environment.clone())
                .envs(expanded("env.")),
            "",
        );
        job.succeeded = ran.code == 0;
        job.log += &(ran.stdout + &ran.stderr);
        let pair = |line: &str| {
            line.split_once('=')
                .map(|(name, value)| (name.to_owned(), value.to_owned()))
                .unwrap()
        };
        self.sandbox.read(outputs).lines().map(pair).collect()
    }
}

/// Block mappings of one-line values, which is all that `action.yml` uses, by their dotted paths.
fn flatten(yaml: &str) -> Values {
    let (mut values, mut parents) = (Values::new(), Vec::<(usize, &str)>::new());
    for (key, value) in yaml.lines().filter_map(|line| line.split_once(':')) {
        let indent = key.len() - key.trim_start().len();
        parents.retain(|(outer, _)| *outer < indent);
        parents.push((indent, key.trim()));
        let path: Vec<_> = parents.iter().map(|(_, key)| *key).collect();
        let unquoted = value
            .trim()
            .strip_prefix('"')
            .and_then(|value| value.strip_suffix('"'));
        values.insert(path.join("."), unquoted.unwrap_or(value.trim()).to_owned());
    }
    values
}

fn members<'a>(
    values: &'a Values,
    prefix: &'a str,
    suffix: &'a str,
) -> impl Iterator<Item = (String, String)> + 'a {
    values.iter().filter_map(move |(path, value)| {
        Some((
            path.strip_prefix(prefix)?.strip_suffix(suffix)?.into(),
            value.into(),
        ))
    })
}

fn expand(value: &str, context: &Values) -> String {
    let name = value
        .strip_prefix("${{ ")
        .and_then(|value| value.strip_suffix(" }}"));
    name.map_or_else(
        || value.to_owned(),
        |name| context.get(name).cloned().unwrap_or_default(),
    )
}

fn holds(condition: &str, context: &Values) -> bool {
    condition.split(" && ").all(|comparison| {
        let [name, operator, literal] = comparison
            .split(' ')
            .collect::<Vec<_>>()
            .try_into()
            .unwrap();
        (context.get(name).map_or("", String::as_str) == literal.trim_matches('\''))
            == (operator == "==")
    })
}
