//! Times the installed hook beside its peers. `scripts/benchmark.sh` builds what this needs and
//! runs it.

mod daemon;
mod layers;
mod output;
mod peers;
mod timing;
mod turn;
mod undo;
mod workload;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};
use scout_testkit::{POLICY_FILE, Sandbox, run};
use serde_json::{Value, json};

#[derive(Parser)]
struct Args {
    /// Shell commands to judge, one `{"command": ...}` a line. None is ever run
    corpus: PathBuf,
    /// The policy [default: NAME.policy.json beside the corpus NAME.jsonl]
    #[arg(long)]
    policy: Option<PathBuf>,
    /// The binaries from `cargo install`
    #[arg(long)]
    installed: PathBuf,
    /// The binaries from the npm package
    #[arg(long)]
    released: PathBuf,
    /// The Python frontier-scout 2.2.0
    #[arg(long)]
    reference: PathBuf,
    #[arg(long)]
    rippy: PathBuf,
    /// Run just these parts
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Peers,
    FirstCall,
    EventSize,
    Output,
    Neighbour,
    Memory,
    Turn,
    Undo,
}

/// A throwaway repository, guarded by one installation.
struct Subject {
    sandbox: Sandbox,
    binaries: PathBuf,
}

impl Subject {
    fn new(binaries: &Path, policy: &[u8]) -> Self {
        let subject = Self {
            sandbox: Sandbox::new(),
            binaries: binaries.to_owned(),
        };
        subject.sandbox.write(POLICY_FILE, policy);
        subject.scout(&["agent", "compile"]);
        subject.sandbox.commit("Guard");
        subject
    }

    /// The same for this release, in the middle of a task, with a baseline, personal rules and
    /// grants in force.
    fn with_every_layer(binaries: &Path, policy: &[u8]) -> Result<Self> {
        let subject = Self::new(binaries, &layers::switched_on(policy)?);
        workload::start_work(&subject);
        layers::put_in_force(&subject)?;
        Ok(subject)
    }

    fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = self.sandbox.command(self.binaries.join(program));
        command.env("PATH", format!("{}:/usr/bin:/bin", self.binaries.display()));
        layers::name_baseline(self, &mut command);
        command
    }

    fn scout(&self, args: &[&str]) -> String {
        run(self.command("frontier-scout").args(args), "")
            .ok()
            .stdout
    }

    fn hook(&self) -> Command {
        self.command("frontier-scout-hook")
    }

    /// A corpus's command, moved to this subject's home.
    fn at_home(&self, command: &str) -> String {
        command.replace("/home/dev", &self.sandbox.home.to_string_lossy())
    }

    fn bash_event(&self, command: &str) -> String {
        self.sandbox
            .pre_tool_use("Bash", &json!({"command": self.at_home(command)}))
            .to_string()
    }
}

impl Drop for Subject {
    fn drop(&mut self) {
        run(self.command("frontier-scout").args(["daemon", "stop"]), "");
    }
}

fn main() -> Result<()> {
    let args = Args::parse();
    let policy = args
        .policy
        .clone()
        .unwrap_or_else(|| args.corpus.with_extension("policy.json"));
    let policy = fs::read(&policy)
        .with_context(|| format!("cannot read {}; give --policy", policy.display()))?;
    let commands = commands_in(&args.corpus)?;
    for part in Part::value_variants()
        .iter()
        .filter(|part| args.only.is_empty() || args.only.contains(part))
    {
        let ours = Subject::with_every_layer(&args.installed, &policy)?;
        match part {
            Part::Peers => peers::compare(&args, &ours, &policy, &commands),
            Part::FirstCall => daemon::first_call(&ours),
            Part::EventSize => daemon::event_size(&ours),
            Part::Output => output::scanning(&ours),
            Part::Neighbour => daemon::beside_a_long_command(&ours),
            Part::Memory => daemon::memory(&ours, &commands),
            Part::Undo => undo::beside_git_status(&args.installed),
            Part::Turn => turn::beside_git_status(&ours),
        }?;
        println!();
    }
    Ok(())
}

fn commands_in(corpus: &Path) -> Result<Vec<String>> {
    let text =
        fs::read_to_string(corpus).with_context(|| format!("cannot read {}", corpus.display()))?;
    let rows = serde_json::Deserializer::from_str(&text)
        .into_iter()
        .collect::<Result<Vec<Value>, _>>()?;
    let command = |row: &Value| {
        Some(
            row.get("command")
                .or(row.pointer("/input/command"))?
                .as_str()?
                .to_owned(),
        )
    };
    Some(rows.iter().filter_map(command).collect::<Vec<_>>())
        .filter(|it| !it.is_empty())
        .context("the corpus holds no command")
}
