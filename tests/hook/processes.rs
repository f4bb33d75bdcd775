//! Finds a daemon's process, and tells when it has ended.

use scout_testkit::Sandbox;

pub(crate) fn daemon_pid(sandbox: &Sandbox) -> Option<u32> {
    let status = sandbox.scout(&["daemon", "status", "--json"]).json();
    Some(status["pid"].as_u64()?.try_into().unwrap())
}

/// A process that has ended but is not yet reaped counts as gone.
#[cfg(target_os = "linux")]
pub(crate) fn is_gone(pid: u32) -> bool {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status"));
    status.map_or(true, |status| status.contains("State:\tZ"))
}

#[cfg(all(unix, not(target_os = "linux")))]
pub(crate) fn is_gone(pid: u32) -> bool {
    let mut ps = std::process::Command::new("ps");
    let state = scout_testkit::run(ps.args(["-o", "stat=", "-p", &pid.to_string()]), "").stdout;
    state.trim().is_empty() || state.trim().starts_with('Z')
}

#[cfg(windows)]
pub(crate) fn is_gone(pid: u32) -> bool {
    let mut tasklist = std::process::Command::new("tasklist");
    let listed = scout_testkit::run(tasklist.args(["/fo", "csv"]), "").ok();
    let has = |pid: u32| listed.stdout.contains(&format!(r#".exe","{pid}""#));
    assert!(has(std::process::id()), "{listed:?}");
    !has(pid)
}
