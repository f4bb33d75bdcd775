//! Running the daemon's binary.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use scout_proto::layout::DAEMON_BINARY;
use scout_proto::socket::DIRECTORY_VARIABLE;
use scout_proto::wire::Answer;
use scout_sys::process;
use scout_sys::transport::Stream;

use crate::connection::Connection;

/// A hook's environment holds the agent's credentials. The daemon gets only what it needs to find
/// git, its log, the proxy and the trust store.
const INHERITED: [&str; 16] = [
    "ALL_PROXY",
    "HOME",
    "HTTPS_PROXY",
    "HTTP_PROXY",
    "NO_PROXY",
    "PATH",
    "SSL_CERT_DIR",
    "SSL_CERT_FILE",
    "USER",
    "XDG_CONFIG_HOME",
    "XDG_STATE_HOME",
    "all_proxy",
    "http_proxy",
    "https_proxy",
    "no_proxy",
    DIRECTORY_VARIABLE,
];

/// The daemon installed beside this program, or else the one on `PATH`.
pub(crate) fn daemon(mode: &str) -> Command {
    let beside = process::own_program()
        .ok()
        .map(|ours| {
            ours.with_file_name(DAEMON_BINARY)
                .with_extension(env::consts::EXE_EXTENSION)
        })
        .filter(|path| path.exists());
    let mut command = Command::new(beside.unwrap_or_else(|| PathBuf::from(DAEMON_BINARY)));
    command.arg(mode).current_dir("/").env_clear();
    command.envs(
        INHERITED
            .into_iter()
            .chain(process::SYSTEM_VARIABLES.iter().copied())
            .filter_map(|name| Some((name, env::var_os(name)?))),
    );
    command
}

/// Returns once some daemon listens for this repository, whoever won the race to start it.
pub(crate) fn detached(mode: &str, main_root: &Path, build: &str) -> io::Result<()> {
    let report = daemon(mode)
        .arg(main_root)
        .arg(build)
        .stdin(Stdio::null())
        .output()
        .map_err(cannot_run)?;
    if report.status.success() {
        return Ok(());
    }
    Err(io::Error::other(
        String::from_utf8_lossy(&report.stderr).trim().to_owned(),
    ))
}

/// Has the daemon's binary answer one event. No deadline applies, so that a slow machine never
/// causes a denial.
pub(crate) fn one_call(request: &[u8]) -> io::Result<Answer> {
    let mut command = daemon("--once");
    command.stderr(Stdio::null());
    let (ours, mut child) = Stream::to_child(command).map_err(cannot_run)?;
    let answer = Connection::over(ours).consult(request);
    let status = child.wait()?;
    answer
        .ok()
        .flatten()
        .ok_or_else(|| io::Error::other(format!("{DAEMON_BINARY} gave no answer ({status})")))
}

fn cannot_run(error: io::Error) -> io::Error {
    io::Error::other(format!("cannot run {DAEMON_BINARY}: {error}"))
}
