//! What the saved copies cost: before a test run, and for calls that destroy little or nothing.

use std::ops::Range;
use std::path::Path;
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::Subject;
use crate::timing::Samples;

const TRACKED_FILES: usize = 5000;
/// Each step adds to the one before: files that are changed, and then ones that are untracked.
const STEPS: [(&str, Range<usize>); 3] = [
    ("10 changed", 0..10),
    ("1,000 changed", 10..1000),
    ("1,000 untracked too", TRACKED_FILES..TRACKED_FILES + 1000),
];
const ROUNDS: usize = 101;

/// Each call is timed with copies on and off, in turn, so that the difference is theirs alone.
pub(crate) fn beside_git_status(binaries: &Path) -> Result<()> {
    let subjects = [true, false].map(|undo| project(binaries, undo));
    println!(
        "| Of {TRACKED_FILES} files | Call | With copies | Without | `git status` | Difference, over `git status` |\n\
        | --- | --- | ---: | ---: | ---: | ---: |"
    );
    for (dirty, files) in STEPS {
        for (subject, file) in subjects
            .iter()
            .flat_map(|it| files.clone().map(move |file| (it, file)))
        {
            subject
                .sandbox
                .write(name(file), format!("edit {file}\n").repeat(200));
        }
        let calls = [
            ("a test run", "make test"),
            ("a read", "cat src/0/0.txt"),
            ("a new file", "echo text > src/new.txt"),
            ("an overwrite", "echo text > src/0/0.txt"),
        ];
        for (title, command) in calls {
            let [with, without, status] = time(&subjects, command)?.map(|it| it.median());
            println!(
                "| {dirty} | {title} | {with:.0} µs | {without:.0} µs | {status:.0} µs | {:.2} |",
                (with - without) / status
            );
        }
    }
    Ok(())
}

fn project(binaries: &Path, undo: bool) -> Subject {
    let policy = json!({
        "allowed_shell_commands": ["make test"],
        "allowed_file_globs": ["src/**"],
        "undo": undo,
    });
    let subject = Subject::new(binaries, policy.to_string().as_bytes());
    subject.sandbox.git(&["config", "gc.auto", "0"]);
    for file in 0..TRACKED_FILES {
        subject.sandbox.write(name(file), "text\n");
    }
    // Git must read again any file that is as new as its index.
    thread::sleep(Duration::from_secs(2));
    subject.sandbox.commit("Add many files");
    subject
}

fn name(file: usize) -> String {
    format!("src/{}/{file}.txt", file % 100)
}

/// The call with copies, the call without, and `git status`. The first round makes the copies.
fn time([with, without]: &[Subject; 2], command: &str) -> Result<[Samples; 3]> {
    let mut samples = [(); 3].map(|()| Samples::default());
    let [on, off, status] = &mut samples;
    for _ in 0..ROUNDS {
        // A new turn, so that a slow listing is never reused.
        let prompt = with.sandbox.event("UserPromptSubmit", &json!({}));
        scout_testkit::run(&mut with.hook(), prompt.to_string());
        let prompt = without.sandbox.event("UserPromptSubmit", &json!({}));
        scout_testkit::run(&mut without.hook(), prompt.to_string());
        ensure!(
            on.time(with.hook(), &with.bash_event(command))?
                .contains("\"allow\"")
        );
        // Without copies an overwrite asks, and takes git's time to find that out.
        off.time(
            without.hook(),
            &without.bash_event(&command.replace(" > src/0", " >> src/0")),
        )?;
        let mut git = with.sandbox.command("sh");
        git.args(["-c", "exec git status --short >/dev/null"]);
        status.time(git, "")?;
    }
    Ok(samples)
}
