//! The end-of-turn check on a large repository.

use anyhow::{Result, ensure};
use serde_json::json;

use crate::Subject;
use crate::timing::Samples;

const FILES: usize = 100_000;

pub(crate) fn beside_git_status(ours: &Subject) -> Result<()> {
    let sandbox = &ours.sandbox;
    sandbox.git(&["config", "gc.auto", "0"]);
    for file in 0..FILES {
        sandbox.write(
            format!("src/{}/{}/{file}.txt", file % 50, file % 4999),
            "text",
        );
    }
    // Git must read again any file that is as new as its index, which an older checkout has none of.
    std::thread::sleep(std::time::Duration::from_secs(2));
    sandbox.commit("Add many files");
    let [mut status, mut start, mut end] = [(); 3].map(|()| Samples::default());
    for turn in 0..21 {
        start.time(
            ours.hook(),
            &sandbox.event("UserPromptSubmit", &json!({})).to_string(),
        )?;
        sandbox.write("src/1/1/1.txt", turn.to_string());
        sandbox.write(".claude/stray", turn.to_string());
        let mut git = sandbox.command("git");
        git.arg("status");
        status.time(git, "")?;
        ensure!(
            end.time(ours.hook(), &sandbox.event("Stop", &json!({})).to_string())?
                .contains(".claude/stray")
        );
    }
    println!("| {FILES} files | Median | Over `git status` |\n| --- | ---: | ---: |");
    for (name, samples) in [
        ("`git status`", &status),
        ("start of a turn", &start),
        ("end of a turn", &end),
    ] {
        println!(
            "| {name} | {:.0} ms | {:.2} |",
            samples.median() / 1e3,
            samples.median() / status.median()
        );
    }
    Ok(())
}
