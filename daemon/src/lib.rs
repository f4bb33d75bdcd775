//! Answers hook events for one repository.
//!
//! The `server` accepts a connection, and `dispatch` hands its event to one of the `handlers`.
//! They draw on parts that stand alone: the `guard` (the policy in force), the `session` (what is
//! remembered on disk), the `turn` check, the decision `model`'s client and the `journals`. The
//! decision itself is made in `scout_decide`.

mod dispatch;
mod guard;
mod handlers;
mod journals;
mod log;
mod model;
mod notices;
mod pruning;
mod recent;
mod server;
mod session;
mod state;
mod turn;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use scout_proto::layout::DAEMON_BINARY;
use scout_sys::stamp;

use self::server::{Lifetime, detach};

const USAGE: &str = "The hook starts this program when it needs it. To do so yourself, run \
    `frontier-scout daemon start`.";

/// Runs the daemon's program. `build` must be that of any shim that it serves.
pub fn main(build: &'static str) -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    match run(build, &arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            writeln!(io::stderr(), "{}", scout_redact::shown(error.to_string())).ok();
            ExitCode::FAILURE
        }
    }
}

fn run(build: &'static str, arguments: &[OsString]) -> io::Result<()> {
    let (mode, root, callers_build) = match arguments {
        [mode] if mode == "--once" => return server::answer_once(),
        [mode] if mode == "--version" || mode == "-V" => {
            return writeln!(io::stdout(), "{DAEMON_BINARY} {build}");
        }
        [mode] if mode == "--help" || mode == "-h" => return writeln!(io::stdout(), "{USAGE}"),
        [mode, root, callers_build] => (mode, Path::new(root), callers_build),
        _ => return Err(io::Error::other(USAGE)),
    };
    if callers_build != build {
        return Err(io::Error::other(format!(
            "{DAEMON_BINARY} is of another build; reinstall frontier-scout"
        )));
    }
    match mode.to_str() {
        Some("--on-demand") => detach::spawn("--until-idle", root, build),
        Some("--detach") => detach::spawn("--until-stopped", root, build),
        Some("--until-idle") => server::serve(root, build, Lifetime::UntilIdle),
        Some("--until-stopped") => server::serve(root, build, Lifetime::UntilStopped),
        Some("--foreground") => server::serve(root, build, Lifetime::Foreground),
        _ => Err(io::Error::other(USAGE)),
    }
}
