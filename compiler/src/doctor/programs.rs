//! Checks that an agent finds the hook and its daemon.

use std::env::consts::EXE_EXTENSION;
use std::path::{Path, PathBuf};
use std::process::Command;

use scout_agents::setup::health::{Diagnosis, REINSTALL, fail, pass, shell, stdout, warn};
use scout_agents::setup::hook_command;
use scout_proto::layout::{DAEMON_BINARY, HOOK_BINARY};
use scout_sys::PathExt;

use crate::hook_link;

const LINK: &str = "run `frontier-scout install --user`, which links it into ~/.local/bin";

/// Looks for the binaries as the hook's command and then the hook itself would.
pub(super) fn same_build(build: &str) -> Diagnosis {
    let Some(hook) = find(HOOK_BINARY) else {
        let is_elsewhere = hook_link::own_hook().is_some();
        let fix = if is_elsewhere { LINK } else { REINSTALL };
        return fail(format!("{HOOK_BINARY} is not installed on PATH"), fix);
    };
    let real_hook = hook.canonical().unwrap_or_else(|_| hook.clone());
    let beside = Some(
        real_hook
            .with_file_name(DAEMON_BINARY)
            .with_extension(EXE_EXTENSION),
    )
    .filter(|daemon| daemon.exists());
    let Some(daemon) = beside.or_else(|| find(DAEMON_BINARY)) else {
        return fail(
            format!("{DAEMON_BINARY} is not installed on PATH"),
            REINSTALL,
        );
    };
    for (name, path) in [(HOOK_BINARY, hook), (DAEMON_BINARY, daemon)] {
        if !is_of_build(&path, name, build) {
            return fail(of_another_build(&path, build), REINSTALL);
        }
    }
    pass(format!("the hook and the daemon are of build {build}"))
}

/// Whether an agent that lacks this shell's `PATH` finds the hook too.
pub(super) fn found_by_any_agent(build: &str) -> Diagnosis {
    if cfg!(windows) {
        return pass("on Windows, every agent gets your PATH");
    }
    match hook_link::found_without_path() {
        Some(hook) if is_of_build(&hook, HOOK_BINARY, build) => pass(format!(
            "an agent finds `{}` whatever its PATH",
            hook.display()
        )),
        Some(hook) => warn(
            format!(
                "an agent without this shell's PATH runs another hook: {}",
                of_another_build(&hook, build)
            ),
            "remove that one, and run `frontier-scout install --user`",
        ),
        None => warn(
            "an agent without this shell's PATH, such as an editor's, finds no hook and blocks \
            every call",
            LINK,
        ),
    }
}

fn find(name: &str) -> Option<PathBuf> {
    if cfg!(windows) {
        return scout_repo::process::on_path(name);
    }
    let script = format!("{}; command -v {name}", hook_command::path_assignment());
    stdout(&mut shell(&script), "").ok().map(PathBuf::from)
}

fn is_of_build(program: &Path, name: &str, build: &str) -> bool {
    let version = stdout(Command::new(program).arg("--version"), "");
    version.is_ok_and(|version| version == format!("{name} {build}"))
}

fn of_another_build(program: &Path, build: &str) -> String {
    format!(
        "`{}` is not of this program's build, {build}",
        program.display()
    )
}
