//! Carries a hook event to the daemon, starting it when needed.

mod connection;
pub mod control;
mod eager;
mod launch;
mod relay;

use std::ffi::CStr;
use std::io::{self, Read, Write};

use scout_proto::Agent;
use scout_proto::layout::HOOK_BINARY;
use scout_proto::wire::{Answer, MAX_EVENT_BYTES};

const USAGE: &str = "Usage: frontier-scout-hook [--version] < EVENT\n\n\
    Claude Code runs this for each hook event. `frontier-scout compile` sets that up.\n";

/// Most events fit, and so take one read.
const USUAL_EVENT_BYTES: usize = 16 << 10;

/// Gives the exit status: 0, or 2 to stop whatever the event announced.
pub fn main(build: &str, argument: Option<&CStr>) -> u8 {
    #[expect(
        unsafe_code,
        reason = "a daemon that dies mid-request must give us an error, not a signal"
    )]
    // SAFETY: ignoring a signal installs no handler. Rust's own start-up, which would do this, is skipped for speed.
    unsafe {
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
    }
    let Answer { stdout, refusal } = match argument.map(CStr::to_bytes) {
        None => relay::answer(build, Agent::default(), read_event().as_deref()),
        Some(b"--version" | b"-V") => Answer {
            stdout: format!("{HOOK_BINARY} {build}\n"),
            refusal: None,
        },
        Some(b"--help" | b"-h") => Answer {
            stdout: USAGE.to_owned(),
            refusal: None,
        },
        Some(_) => Answer {
            stdout: String::new(),
            refusal: Some(USAGE.to_owned()),
        },
    };
    let printed = io::stdout().write_all(stdout.as_bytes());
    match refusal {
        Some(reason) => {
            writeln!(io::stderr(), "{reason}").ok();
            2
        }
        None if printed.is_err() => 2,
        None => 0,
    }
}

/// None when the event is over the limit. What a failed read leaves is judged like any event that was cut off.
fn read_event() -> Option<Vec<u8>> {
    let mut event = Vec::with_capacity(USUAL_EVENT_BYTES);
    io::stdin()
        .lock()
        .take(MAX_EVENT_BYTES as u64 + 1)
        .read_to_end(&mut event)
        .ok();
    (event.len() <= MAX_EVENT_BYTES).then_some(event)
}
