//! The daemon as a Unix process: signals, its session and what it inherits.

use std::fs;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use scout_testkit::eventually;

use crate::processes::{daemon_pid, is_gone};
use crate::{assert_guards, bash_event, guarded, through_shell};

fn unix_pid(pid: u32) -> Pid {
    Pid::from_raw(pid.try_into().unwrap()).unwrap()
}

fn signal(pid: u32, signal: Signal) {
    kill_process(unix_pid(pid), signal).unwrap();
}

#[test]
fn a_foreground_daemon_serves_until_it_is_terminated() {
    let sandbox = guarded();
    let mut command = sandbox.command("frontier-scout");
    let mut daemon = command
        .args(["daemon", "start", "--foreground"])
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    eventually("the daemon answered", || daemon_pid(&sandbox).is_some());
    assert_guards(&sandbox);
    assert_eq!(daemon_pid(&sandbox), Some(daemon.id()));
    signal(daemon.id(), Signal::TERM);
    assert!(daemon.wait().unwrap().success());
}

#[test]
fn a_frozen_daemon_is_bypassed_and_records_nothing_twice_when_it_thaws() {
    let sandbox = guarded();
    sandbox.scout(&["daemon", "start"]).ok();
    assert_guards(&sandbox);
    let pid = daemon_pid(&sandbox).unwrap();
    signal(pid, Signal::STOP);
    let decision = sandbox.bash("touch src/a").decision();
    signal(pid, Signal::CONT);
    assert_eq!(decision, "allow");
    assert_guards(&sandbox);
    assert_eq!(sandbox.receipts().len(), 7);
}

#[test]
fn a_frozen_daemon_can_be_stopped() {
    let sandbox = guarded();
    sandbox.scout(&["daemon", "start"]).ok();
    let pid = daemon_pid(&sandbox).unwrap();
    signal(pid, Signal::STOP);
    sandbox.scout(&["daemon", "stop"]).ok();
    eventually("the daemon ended", || is_gone(pid));
}

#[test]
fn the_daemon_inherits_neither_descriptors_nor_secrets() {
    let sandbox = guarded();
    // Reading the output to its end would never finish if the daemon held descriptor 3.
    let line = "ANTHROPIC_API_KEY=made-up frontier-scout-hook 3>&1";
    assert_eq!(
        through_shell(&sandbox, line, bash_event(&sandbox, "ls").to_string()).decision(),
        "allow"
    );
    let pid = daemon_pid(&sandbox).unwrap();
    let leader = rustix::process::getsid(Some(unix_pid(pid))).unwrap();
    #[expect(
        unsafe_code,
        reason = "our own session may have the id 0, on which rustix's `getsid` panics"
    )]
    // SAFETY: the call takes a number and touches no memory.
    let ours = unsafe { libc::getsid(0) };
    assert_ne!(leader.as_raw_pid(), ours);
    assert!(is_gone(leader.as_raw_pid().unsigned_abs()));
    if cfg!(target_os = "linux") {
        let environment = fs::read_to_string(format!("/proc/{pid}/environ")).unwrap();
        assert!(environment.contains("HOME=") && !environment.contains("made-up"));
    }
}
