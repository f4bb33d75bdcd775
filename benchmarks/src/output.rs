//! What it costs to look for the repository's secrets in a call's output.

use anyhow::{Result, ensure};
use serde_json::json;

use crate::Subject;
use crate::timing::Samples;

const SECRETS: usize = 20;
const ROUNDS: usize = 51;

pub(crate) fn scanning(ours: &Subject) -> Result<()> {
    let value = |number: usize| format!("v{:x}/Zq", (number + 1) * 0x9e37_79b9_7f4a);
    let settings = (0..SECRETS).map(|number| format!("S{number}_TOKEN={}\n", value(number)));
    ours.sandbox.write(".env", settings.collect::<String>());
    let command = "git status | head";
    let mut usual = Samples::default();
    for _ in 0..1000 {
        usual.time(ours.hook(), &ours.bash_event(command))?;
    }
    println!("| Size of a call's output | Median | Times a usual call |\n| ---: | ---: | ---: |");
    for kilobytes in [1, 32, 256, 1024, 2048] {
        let line = "test src/parser.rs::reads_a_token ... ok\n";
        let output = line.repeat(kilobytes * 1024 / line.len());
        let ended = |stdout: &str| {
            let fields = json!({
                "tool_name": "Bash",
                "tool_input": {"command": command},
                "tool_response": {"stdout": stdout},
            });
            ours.sandbox.event("PostToolUse", &fields).to_string()
        };
        let answer = Samples::default().time(ours.hook(), &ended(&value(0)))?;
        ensure!(answer.contains("masked"), "output is not being scanned");
        let mut samples = Samples::default();
        for _ in 0..ROUNDS {
            samples.time(ours.hook(), &ended(&output))?;
        }
        let (median, usual) = (samples.median(), usual.median());
        println!(
            "| {kilobytes} KB | {:.1} ms | {:.1} |",
            median / 1e3,
            median / usual
        );
    }
    Ok(())
}
