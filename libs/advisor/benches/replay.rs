//! How fast transcripts stream through a replay: `cargo bench -p scout-compiler --bench replay`.

use std::error::Error;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use scout_advisor::replay::{History, replay};
use scout_policy::{Effective, LoadedPolicy};
use scout_repo::Checkout;
use serde_json::json;

const TRANSCRIPT_BYTES: usize = 200_000_000;
const POLICY: &str = r#"{"allowed_shell_commands": ["cargo test"], "blocked_shell_commands": ["rm -rf"],
    "allowed_file_globs": ["src/**"], "protected_file_globs": ["infra/**"], "approval_gates": ["credential"]}"#;

/// No two calls are alike, so each is judged. Gives the number of bytes written.
fn write_transcript(path: &Path, root: &Path, output_bytes: usize) -> io::Result<usize> {
    let mut file = BufWriter::new(File::create(path)?);
    let output = "    let name = \"value\"; // a line of code\n".repeat(output_bytes / 42);
    let (mut bytes, mut number) = (0, 0);
    while bytes < TRANSCRIPT_BYTES {
        let (name, input) = match number % 5 {
            0 => (
                "Read",
                json!({"file_path": root.join(format!("src/file{number}.rs"))}),
            ),
            1 => (
                "Edit",
                json!({"file_path": format!("src/file{number}.rs"), "old_string": "a", "new_string": "b"}),
            ),
            2 => (
                "Bash",
                json!({"command": format!("cargo test case_{number} 2>&1 | tail -n 20")}),
            ),
            3 => (
                "Bash",
                json!({"command": format!("git log --oneline -n 5 && grep -rn name_{number} src | head")}),
            ),
            _ => (
                "Bash",
                json!({"command": format!("frobnicate check --seed {number}")}),
            ),
        };
        let id = format!("toolu_{number:024}");
        for (kind, block) in [
            (
                "assistant",
                json!({"type": "tool_use", "id": id, "name": name, "input": input}),
            ),
            (
                "user",
                json!({"type": "tool_result", "tool_use_id": id, "content": output}),
            ),
        ] {
            let uuid = "a943d59f-6d07-47bd-9632-a8aa43195e8e";
            let line = json!({
                "parentUuid": uuid, "isSidechain": false, "message": {"role": kind, "content": [block]}, "type": kind,
                "uuid": uuid, "timestamp": "2026-01-02T03:04:05.678Z", "cwd": root, "sessionId": uuid, "gitBranch": "main",
            });
            let line = format!("{line}\n");
            file.write_all(line.as_bytes())?;
            bytes += line.len();
        }
        number += 1;
    }
    file.flush()?;
    Ok(bytes)
}

fn main() -> Result<(), Box<dyn Error>> {
    let scratch = tempfile::tempdir()?;
    let (checkout, policy) = (
        Checkout::discover(scratch.path())?,
        Effective::of(LoadedPolicy::parse(POLICY.as_bytes())?),
    );
    let path = scratch.path().join("session.jsonl");
    for output_bytes in [0, 1000, 8000] {
        let megabytes = write_transcript(&path, &checkout.root, output_bytes)? as f64 / 1e6;
        let started = Instant::now();
        io::copy(&mut File::open(&path)?, &mut io::sink())?;
        let (reading, started) = (started.elapsed().as_secs_f64(), Instant::now());
        let report = replay(
            &History::named(&checkout, std::slice::from_ref(&path))?,
            &policy,
            None,
            |_| {},
        )?;
        let seconds = started.elapsed().as_secs_f64();
        println!(
            "{output_bytes:>5} bytes of output a call: {:>4.0} MB/s, {:>7.0} calls/s, {:.1} times a bare read",
            megabytes / seconds,
            report.shares.calls as f64 / seconds,
            seconds / reading,
        );
    }
    Ok(())
}
