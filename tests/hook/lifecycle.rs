//! Starting, stopping, losing and replacing the daemon never costs a decision or a receipt.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};

use scout_sys::transport::Stream;
use scout_testkit::{Sandbox, binaries, eventually, run};

use crate::processes::{daemon_pid, is_gone};
use crate::{assert_guards, bash_event, guarded};

/// Connects to the daemon as something other than our shim.
fn connect(sandbox: &Sandbox) -> Stream {
    let endpoint = status_path(sandbox, "socket");
    let stream = Stream::connect(&endpoint, Duration::from_secs(60));
    stream.unwrap().unwrap()
}

pub(crate) fn status_path(sandbox: &Sandbox, field: &str) -> PathBuf {
    sandbox.scout(&["daemon", "status", "--json"]).ok().json()[field]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn start_status_and_stop() {
    let sandbox = guarded();
    sandbox.scout(&["daemon", "status"]).exits(1);
    sandbox.scout(&["daemon", "start"]).ok();
    let pid = daemon_pid(&sandbox).unwrap();
    sandbox.scout(&["daemon", "start"]).ok();
    assert_guards(&sandbox);
    assert_eq!(daemon_pid(&sandbox), Some(pid));
    sandbox.scout(&["daemon", "stop"]).ok().says("Stopped");
    sandbox.scout(&["daemon", "status", "--json"]).exits(1);
    sandbox.scout(&["daemon", "stop"]).ok().says("No daemon");
    eventually("the daemon ended", || is_gone(pid));
    assert_eq!(fs::read_dir(&sandbox.sockets).unwrap().count(), 0);
}

#[test]
fn many_first_calls_at_once_yield_one_daemon() {
    let sandbox = guarded();
    thread::scope(|scope| {
        for _ in 0..32 {
            scope.spawn(|| assert_eq!(sandbox.bash("ls").decision(), "allow"));
        }
    });
    assert_eq!(sandbox.receipts().len(), 32);
    let log = fs::read_to_string(status_path(&sandbox, "log")).unwrap();
    assert_eq!(log.matches("is guarding").count(), 1, "{log}");
}

#[test]
fn killing_the_daemon_under_load_loses_and_repeats_nothing() {
    let sandbox = guarded();
    // Wine is slow to start a process.
    let rounds = if cfg!(windows) { 4 } else { 20 };
    let mut kills = 0;
    thread::scope(|scope| {
        let callers: Vec<_> = (0..3)
            .map(|_| scope.spawn(|| (0..rounds).for_each(|_| assert_guards(&sandbox))))
            .collect();
        while !callers.iter().all(|caller| caller.is_finished()) {
            kills += daemon_pid(&sandbox)
                .map_or(0, |pid| scout_sys::process::kill(pid).map_or(0, |()| 1));
        }
    });
    assert!(kills > 0);
    assert_eq!(sandbox.receipts().len(), 3 * rounds * 3);
}

#[test]
fn a_daemon_leaves_when_a_shim_of_another_build_calls() {
    let sandbox = guarded();
    sandbox.scout(&["daemon", "start"]).ok();
    let pid = daemon_pid(&sandbox).unwrap();
    let mut stream = connect(&sandbox);
    // Every release frames an event's build id, and the reply to another build, in just this way.
    stream.write_all(b"\x0a\0\0\0E\x05\0\0\x003.0.0").unwrap();
    let mut reply = Vec::new();
    stream.read_to_end(&mut reply).unwrap();
    assert_eq!(reply, b"\x01\0\0\0O");
    eventually("the daemon ended", || is_gone(pid));
}

#[test]
fn silent_and_garbled_clients_disturb_no_one() {
    let sandbox = guarded();
    sandbox.scout(&["daemon", "start"]).ok();
    let pid = daemon_pid(&sandbox);
    let _still_connected = [
        &b""[..],
        b"GET / HTTP/1.1\r\n\r\n",
        b"\xff\xff\xff\x03E",
        b"\0\0\0\0",
        b"\x02\0\0\0E\x01",
    ]
    .map(|bytes| {
        let mut stream = connect(&sandbox);
        stream.write_all(bytes).unwrap();
        stream
    });
    assert_guards(&sandbox);
    assert_eq!(daemon_pid(&sandbox), pid);
    assert_eq!(
        sandbox.scout(&["daemon", "status", "--json"]).json()["events"],
        3
    );
}

#[test]
#[cfg(unix)] // Needs symlinks.
fn a_shim_that_is_run_through_a_link_finds_the_daemon_beside_its_file() {
    let sandbox = guarded();
    let link = sandbox.home.join("frontier-scout-hook");
    scout_sys::files::symlink(binaries().join("frontier-scout-hook"), &link).unwrap();
    let mut shim = sandbox.command(&link);
    let event = bash_event(&sandbox, "ls").to_string();
    assert_eq!(
        run(shim.env("PATH", &sandbox.home), event).decision(),
        "allow"
    );
}

fn copy_program(from: &Path, to: &Path) {
    if cfg!(unix) {
        // Another test's child could inherit a copy that we held open, and so keep it from running.
        run(Command::new("cp").args([from, to]), "").ok();
    } else {
        fs::copy(from, to).unwrap();
    }
}

#[test]
fn a_shim_without_its_daemon_fails_closed() {
    let sandbox = guarded();
    let name = format!("frontier-scout-hook{}", env::consts::EXE_SUFFIX);
    let alone = sandbox.home.join(&name);
    copy_program(&binaries().join(name), &alone);
    let send = |event: serde_json::Value| {
        run(
            sandbox.command(&alone).env("PATH", &sandbox.home),
            event.to_string(),
        )
    };
    assert_eq!(
        send(bash_event(&sandbox, "ls"))
            .says("cannot run frontier-scout-daemon")
            .decision(),
        "deny"
    );
    assert_eq!(
        send(sandbox.event("Stop", &serde_json::json!({})))
            .ok()
            .stdout,
        ""
    );
    sandbox.write_policy(&serde_json::json!({"mode": "observe"}));
    assert_eq!(send(bash_event(&sandbox, "ls")).decision(), "none");
}
