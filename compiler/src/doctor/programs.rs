//! Checks that the hook and its daemon are installed.

use std::path::{Path, PathBuf};
use std::process::Command;

use scout_agents::setup::health::{Diagnosis, REINSTALL, fail, pass, shell, stdout};
use scout_agents::setup::hook_command;
use scout_proto::layout::{DAEMON_BINARY, HOOK_BINARY};

/// Looks for the binaries as the hook's command and then the hook itself would.
pub(super) fn same_build(build: &str) -> Diagnosis {
    let sets_path = hook_command::path_assignment();
    let find = |name| {
        stdout(&mut shell(&format!("{sets_path}; command -v {name}")), "")
            .ok()
            .map(Into::into)
    };
    let hook = find(HOOK_BINARY);
    let beside = |hook: &Path| {
        Some(hook.canonicalize().ok()?.with_file_name(DAEMON_BINARY)).filter(|it| it.exists())
    };
    let daemon = hook
        .as_ref()
        .and_then(|hook: &PathBuf| beside(hook))
        .or_else(|| find(DAEMON_BINARY));
    for (name, path) in [(HOOK_BINARY, hook), (DAEMON_BINARY, daemon)] {
        let Some(path) = path else {
            return fail(format!("{name} is not installed on PATH"), REINSTALL);
        };
        let version = stdout(Command::new(&path).arg("--version"), "").unwrap_or_default();
        if version != format!("{name} {build}") {
            return fail(
                format!(
                    "`{}` is not of this program's build, {build}",
                    path.display()
                ),
                REINSTALL,
            );
        }
    }
    pass(format!("the hook and the daemon are of build {build}"))
}
