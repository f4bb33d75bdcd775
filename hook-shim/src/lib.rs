//! Carries a hook event to the daemon, starting it when needed.
//!
//! `relay` finds the checkout and gets the event its answer. It talks to the daemon through
//! `connection`, and runs the daemon's binary through `launch`. [`control`] serves the command
//! line's `daemon` commands.

mod connection;
pub mod control;
mod launch;
mod relay;

use std::io::{self, Read, Write};
use std::process::ExitCode;

use scout_proto::Agent;
use scout_proto::layout::HOOK_BINARY;
use scout_proto::wire::{Answer, MAX_EVENT_BYTES};

const USAGE: &str = "Usage: frontier-scout-hook [--agent NAME] < EVENT\n\n\
    A coding agent runs this for each hook event. `frontier-scout compile` sets that up.\n";

/// Runs the hook. It exits with 0, or with 2 to stop whatever the event announced.
pub fn main(build: &'static str) -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(|it| it.as_encoded_bytes()).collect();
    let arguments = arguments.as_slice();
    let text = |stdout| Answer {
        stdout,
        refusal: None,
    };
    let Answer { stdout, refusal } = match (arguments, named_agent(arguments)) {
        (_, Some(agent)) => relay::answer_in_time(build, agent, read_event()),
        ([b"--version" | b"-V"], _) => text(format!("{HOOK_BINARY} {build}\n")),
        ([b"--help" | b"-h"], _) => text(USAGE.to_owned()),
        _ => Answer {
            stdout: String::new(),
            refusal: Some(USAGE.to_owned()),
        },
    };
    let printed = io::stdout().write_all(stdout.as_bytes());
    match refusal {
        Some(reason) => {
            writeln!(io::stderr(), "{reason}").ok();
            ExitCode::from(2)
        }
        None if printed.is_err() => ExitCode::from(2),
        None => ExitCode::SUCCESS,
    }
}

/// The agent whose hook entry ran us. None when the arguments ask for something else.
fn named_agent(arguments: &[&[u8]]) -> Option<Agent> {
    let name = match arguments {
        [] => return Some(Agent::default()),
        [b"--agent", name] => name,
        [joined] => joined.strip_prefix(b"--agent=")?,
        _ => return None,
    };
    Agent::named(str::from_utf8(name).ok()?)
}

/// None when the event is over the limit. What a failed read leaves is judged like any event that
/// was cut off.
fn read_event() -> Option<Vec<u8>> {
    let mut event = Vec::with_capacity(2048);
    io::stdin()
        .lock()
        .take(MAX_EVENT_BYTES as u64 + 1)
        .read_to_end(&mut event)
        .ok();
    (event.len() <= MAX_EVENT_BYTES).then_some(event)
}
