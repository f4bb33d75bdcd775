//! Times one decision, file-system look-ups included, over a corpus of real commands.
//!
//!     cargo bench -p scout-engine -- CORPUS.jsonl POLICY.json
//!
//! Each line of the corpus is `{"command": ...}`, written as if the home directory were `/home/dev`
//! and the repository `/home/dev/app`. The commands are judged, never run.

use scout_engine::{Context, Engine};
use scout_policy::{Effective, LoadedPolicy};
use scout_proto::Decision;
use scout_repo::Checkout;
use serde_json::Value;
use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};
use std::{env, fs};

const ROUNDS: usize = 9;
const MANY_RULES: usize = 1000;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let arguments: Vec<_> = env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with("--"))
        .collect();
    let [corpus, policy] = arguments.as_slice() else {
        println!("usage: cargo bench -p scout-engine -- CORPUS.jsonl POLICY.json (absolute paths)");
        return Ok(());
    };
    let scratch = tempfile::tempdir()?;
    let home = scratch.path().canonicalize()?;
    fs::create_dir_all(home.join("app/.git"))?;
    let checkout = Checkout::discover(&home.join("app"))?;
    let context = Context {
        home: Some(home.clone()),
        ..Context::bare(checkout)
    };
    let commands =
        commands(&fs::read_to_string(corpus)?.replace("/home/dev", &home.to_string_lossy()))?;
    let policy: Value = serde_json::from_slice(&fs::read(policy)?)?;
    let engines = [engine(&policy)?, engine(&with_many_rules(policy))?];

    // Rounds alternate between the policies, and a command's time is its median over the rounds.
    let mut samples = [(); 2].map(|()| vec![Vec::new(); commands.len()]);
    for _ in 0..ROUNDS {
        for (engine, samples) in engines.iter().zip(&mut samples) {
            commands
                .iter()
                .zip(samples)
                .for_each(|(command, times)| times.push(time(engine, command, &context)));
        }
    }
    let [usual, many] = samples.map(|samples| {
        samples
            .into_iter()
            .map(|times| percentile(times, 50))
            .collect::<Vec<_>>()
    });
    let [engine, _] = &engines;
    let allowed = commands
        .iter()
        .filter(|it| engine.judge_command(it, &context).decision == Decision::Allow)
        .count();
    println!(
        "{} commands, {:.1}% allowed",
        commands.len(),
        allowed as f64 * 100.0 / commands.len() as f64
    );
    for (name, times) in [("the policy", &usual), ("with 1,000 more rules", &many)] {
        println!(
            "{name:24} p50 {:>8.1?}  p99 {:>8.1?}",
            percentile(times.clone(), 50),
            percentile(times.clone(), 99)
        );
    }
    let total = |times: &[Duration]| times.iter().sum::<Duration>();
    println!(
        "1,000 more rules cost {:.2} times as much",
        total(&many).div_duration_f64(total(&usual))
    );
    report_growth(engine, &context);
    Ok(())
}

fn commands(corpus: &str) -> Outcome<Vec<String>> {
    let command = |line| {
        let row: Value = serde_json::from_str(line)?;
        Ok(row
            .get("command")
            .and_then(Value::as_str)
            .ok_or("a line of the corpus has no `command`")?
            .to_owned())
    };
    corpus.lines().map(command).collect()
}

fn engine(policy: &Value) -> Outcome<Engine> {
    let loaded = LoadedPolicy::parse(policy.to_string().as_bytes())?;
    Ok(Engine::new(&Effective::of(loaded))?)
}

/// Most of the rules are for programs that the corpus uses, which is the costly case.
fn with_many_rules(mut policy: Value) -> Value {
    let kinds = [
        (
            "allowed_shell_commands",
            ["git task#", "npm run task#", "tool# build"],
        ),
        (
            "blocked_shell_commands",
            ["git drop#", "grep --flag#", "tool# wipe"],
        ),
        (
            "allowed_file_globs",
            ["package#/**", "docs/page#.md", "**/*.ext#"],
        ),
        (
            "protected_file_globs",
            ["deploy#/**", "**/file#.yml", "**/*.key#"],
        ),
    ];
    for (key, shapes) in kinds {
        let numbered = shapes.iter().cycle().zip(0..MANY_RULES / kinds.len());
        let rules =
            numbered.map(|(shape, number)| Value::from(shape.replace('#', &number.to_string())));
        let list = policy
            .as_object_mut()
            .map(|policy| policy.entry(key).or_insert(Value::Array(Vec::new())));
        if let Some(Value::Array(list)) = list {
            list.extend(rules);
        }
    }
    policy
}

/// Sixteen times the text should cost about sixteen times as much.
fn report_growth(engine: &Engine, context: &Context) {
    for (start, unit) in [
        ("", "cat a/b.txt | head; "),
        ("ls ", "-l a "),
        ("echo ", "$a\"b\""),
        ("cat <<A\n", "$(pwd) text\n"),
    ] {
        let cost = |bytes: usize| {
            time(
                engine,
                &(start.to_owned() + &unit.repeat(bytes / unit.len() - 2)),
                context,
            )
        };
        let (small, large) = (cost(1 << 16), cost(1 << 20));
        println!(
            "1 MiB of {:24} {large:>8.1?}, {:.0} times 64 KiB",
            format!("{unit:?}"),
            large.div_duration_f64(small)
        );
    }
}

fn time(engine: &Engine, command: &str, context: &Context) -> Duration {
    let start = Instant::now();
    drop(black_box(engine.judge_command(black_box(command), context)));
    start.elapsed()
}

fn percentile(mut times: Vec<Duration>, percent: usize) -> Duration {
    times.sort();
    times
        .get(times.len() * percent / 100)
        .copied()
        .unwrap_or_default()
}
