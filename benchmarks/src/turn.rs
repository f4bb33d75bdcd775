//! The end-of-turn check on large working trees.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::Subject;
use crate::timing::Samples;

const FILES: usize = 100_000;
const TURNS: usize = 21;

pub(crate) fn beside_git_status(ours: &Subject) -> Result<()> {
    let sandbox = &ours.sandbox;
    sandbox.git(&["config", "gc.auto", "0"]);
    for file in 0..FILES {
        sandbox.write(
            format!("src/{}/{}/{file}.txt", file % 50, file % 1000),
            "text",
        );
    }
    time_turns(ours, "untracked")?;
    report_footprint(ours)?;
    // Git must read again any file that is as new as its index, which an older checkout has none
    // of.
    std::thread::sleep(std::time::Duration::from_secs(2));
    sandbox.commit("Add many files");
    time_turns(ours, "tracked")
}

fn time_turns(ours: &Subject, kind: &str) -> Result<()> {
    let sandbox = &ours.sandbox;
    let event = |name| {
        sandbox
            .event(name, &json!({"session_id": kind}))
            .to_string()
    };
    let [mut status, mut start, mut end] = [(); 3].map(|()| Samples::default());
    for turn in 0..TURNS {
        start.time(ours.hook(), &event("UserPromptSubmit"))?;
        sandbox.write("src/1/1/1.txt", turn.to_string());
        sandbox.write(".claude/stray", format!("{kind} {turn}"));
        // Without the flag, git names an untracked directory and does not look inside it.
        let mut git = sandbox.command("sh");
        git.args([
            "-c",
            "exec git status --short --untracked-files=all >/dev/null",
        ]);
        status.time(git, "")?;
        ensure!(
            end.time(ours.hook(), &event("Stop"))?
                .contains(".claude/stray")
        );
    }
    println!("| {FILES} {kind} files | Median | Over `git status` |\n| --- | ---: | ---: |");
    for (name, samples) in [
        ("`git status`", &status),
        ("start of a turn", &start),
        ("end of a turn", &end),
    ] {
        let (milliseconds, ratio) = (samples.median() / 1e3, samples.median() / status.median());
        println!("| {name} | {milliseconds:.0} ms | {ratio:.2} |");
    }
    Ok(())
}

/// What the turns so far have left in the daemon's memory and on disk.
fn report_footprint(ours: &Subject) -> Result<()> {
    let status: Value = serde_json::from_str(&ours.scout(&["daemon", "status", "--json"]))?;
    let pid = status.get("pid").context("no pid")?;
    let status = fs::read_to_string(format!("/proc/{pid}/status"))?;
    let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
    let mut stored = 0;
    for entry in fs::read_dir(ours.sandbox.home.join(".local/state/frontier-scout/turns"))? {
        stored += entry?.metadata()?.len();
    }
    println!(
        "\nResident: {}. Stored: {} kB.\n",
        resident.context("no VmRSS")?.trim(),
        stored / 1000
    );
    Ok(())
}
