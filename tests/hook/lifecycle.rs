//! Starting, stopping, losing and replacing the daemon never costs a decision or a receipt.

use std::fs::{self, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::{PermissionsExt, chown, symlink};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::process::Stdio;
use std::thread;

use rustix::process::Signal;
use scout_proto::wire::ToShim;
use scout_testkit::{Sandbox, binaries, eventually, run};

use crate::{assert_guards, bash_event, daemon_pid, guarded, is_gone, signal, through_shell};

fn status_path(sandbox: &Sandbox, field: &str) -> PathBuf {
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
    eventually("the daemon ended", || is_gone(&sandbox, pid));
    assert_eq!(fs::read_dir(&sandbox.sockets).unwrap().count(), 0);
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
    assert_eq!(
        daemon_pid(&sandbox).unwrap().to_string(),
        daemon.id().to_string()
    );
    signal(daemon_pid(&sandbox).unwrap(), Signal::TERM);
    assert!(daemon.wait().unwrap().success());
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
    let mut kills = 0;
    thread::scope(|scope| {
        let callers: Vec<_> = (0..3)
            .map(|_| scope.spawn(|| (0..20).for_each(|_| assert_guards(&sandbox))))
            .collect();
        while !callers.iter().all(|caller| caller.is_finished()) {
            kills += daemon_pid(&sandbox).map_or(0, |pid| {
                rustix::process::kill_process(pid, Signal::KILL).map_or(0, |()| 1)
            });
        }
    });
    assert!(kills > 0);
    assert_eq!(sandbox.receipts().len(), 3 * 20 * 3);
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
    eventually("the daemon ended", || is_gone(&sandbox, pid));
}

#[test]
fn a_stale_socket_is_replaced() {
    let sandbox = guarded();
    sandbox.scout(&["daemon", "start"]).ok();
    let socket = status_path(&sandbox, "socket");
    sandbox.scout(&["daemon", "stop"]).ok();
    drop(UnixListener::bind(socket).unwrap());
    assert_guards(&sandbox);
    assert!(daemon_pid(&sandbox).is_some());
}

#[track_caller]
fn assert_sockets_unused(sandbox: &Sandbox) {
    assert_guards(sandbox);
    sandbox
        .scout(&["daemon", "start"])
        .exits(1)
        .says("only you can use");
    assert_eq!(fs::read_dir(&sandbox.sockets).unwrap().count(), 0);
}

#[test]
fn a_socket_directory_that_is_not_ours_alone_is_never_used() {
    let sandbox = guarded();
    fs::create_dir(&sandbox.sockets).unwrap();
    fs::set_permissions(&sandbox.sockets, Permissions::from_mode(0o777)).unwrap();
    assert_sockets_unused(&sandbox);

    fs::set_permissions(&sandbox.sockets, Permissions::from_mode(0o700)).unwrap();
    let elsewhere = sandbox.home.join("elsewhere");
    fs::rename(&sandbox.sockets, &elsewhere).unwrap();
    symlink(&elsewhere, &sandbox.sockets).unwrap();
    assert_sockets_unused(&sandbox);
}

#[test]
#[ignore = "needs root, to give a directory away"]
fn another_users_socket_directory_is_never_used() {
    let sandbox = guarded();
    fs::create_dir(&sandbox.sockets).unwrap();
    fs::set_permissions(&sandbox.sockets, Permissions::from_mode(0o700)).unwrap();
    chown(&sandbox.sockets, Some(65534), None).unwrap();
    assert_sockets_unused(&sandbox);
}

#[test]
fn a_daemon_leaves_when_a_shim_of_another_build_calls() {
    let sandbox = guarded();
    sandbox.scout(&["daemon", "start"]).ok();
    let pid = daemon_pid(&sandbox).unwrap();
    let mut stream = UnixStream::connect(status_path(&sandbox, "socket")).unwrap();
    // Every release frames an event's build id, and the reply to another build, in just this way.
    stream.write_all(b"\x0a\0\0\0E\x05\0\0\x003.0.0").unwrap();
    let mut reply = Vec::new();
    stream.read_to_end(&mut reply).unwrap();
    assert_eq!(reply, b"\x01\0\0\0O");
    eventually("the daemon ended", || is_gone(&sandbox, pid));
}

#[test]
fn a_shim_replaces_a_daemon_of_another_build() {
    let sandbox = guarded();
    sandbox.scout(&["daemon", "start"]).ok();
    let socket = status_path(&sandbox, "socket");
    sandbox.scout(&["daemon", "stop"]).ok();
    let outdated = UnixListener::bind(&socket).unwrap();
    thread::scope(|scope| {
        scope.spawn(|| {
            let (mut stream, _) = outdated.accept().unwrap();
            assert!(stream.read(&mut [0; 8192]).unwrap() > 0);
            fs::remove_file(&socket).unwrap();
            stream.write_all(&ToShim::Outdated.encode()).unwrap();
        });
        assert_eq!(sandbox.bash("rm -rf src").ok().decision(), "deny");
    });
    assert!(daemon_pid(&sandbox).is_some());
}

#[test]
fn silent_and_garbled_clients_disturb_no_one() {
    let sandbox = guarded();
    sandbox.scout(&["daemon", "start"]).ok();
    let (pid, socket) = (daemon_pid(&sandbox), status_path(&sandbox, "socket"));
    let _still_connected = [
        &b""[..],
        b"GET / HTTP/1.1\r\n\r\n",
        b"\xff\xff\xff\x03E",
        b"\0\0\0\0",
        b"\x02\0\0\0E\x01",
    ]
    .map(|bytes| {
        let mut stream = UnixStream::connect(&socket).unwrap();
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
fn the_daemon_inherits_neither_descriptors_nor_secrets() {
    let sandbox = guarded();
    // Reading the output to its end would never finish if the daemon held descriptor 3.
    let line = "ANTHROPIC_API_KEY=made-up frontier-scout-hook 3>&1";
    assert_eq!(
        through_shell(&sandbox, line, bash_event(&sandbox, "ls").to_string()).decision(),
        "allow"
    );
    let pid = daemon_pid(&sandbox).unwrap();
    let leader = rustix::process::getsid(Some(pid)).unwrap();
    #[expect(
        unsafe_code,
        reason = "our own session may have the id 0, on which rustix's `getsid` panics"
    )]
    // SAFETY: the call takes a number and touches no memory.
    let ours = unsafe { libc::getsid(0) };
    assert_ne!(leader.as_raw_pid(), ours);
    assert!(is_gone(&sandbox, leader));
    if cfg!(target_os = "linux") {
        let environment = fs::read_to_string(format!("/proc/{pid}/environ")).unwrap();
        assert!(environment.contains("HOME=") && !environment.contains("made-up"));
    }
}

#[test]
#[ignore = "needs a process namespace"]
fn a_shim_that_cannot_see_the_daemons_process_answers_by_itself() {
    let sandbox = guarded();
    let contained = "unshare --map-current-user --pid --fork";
    through_shell(&sandbox, &format!("{contained} echo made"), "").says("made");
    sandbox.scout(&["daemon", "start"]).ok();
    let line = format!("{contained} frontier-scout-hook");
    let decide = |command| {
        through_shell(&sandbox, &line, bash_event(&sandbox, command).to_string())
            .ok()
            .decision()
    };
    assert_eq!(
        ["touch src/a", "touch infra/a", "rm -rf src"].map(decide),
        ["allow", "ask", "deny"]
    );
    assert_eq!(sandbox.receipts().len(), 3);
    assert_eq!(
        sandbox.scout(&["daemon", "status", "--json"]).ok().json()["events"],
        0
    );
}

#[test]
fn a_shim_that_is_run_through_a_link_finds_the_daemon_beside_its_file() {
    let sandbox = guarded();
    let link = sandbox.home.join("frontier-scout-hook");
    symlink(binaries().join("frontier-scout-hook"), &link).unwrap();
    let mut shim = sandbox.command(&link);
    let event = bash_event(&sandbox, "ls").to_string();
    assert_eq!(
        run(shim.env("PATH", &sandbox.home), event).decision(),
        "allow"
    );
}

#[test]
fn a_shim_without_its_daemon_fails_closed() {
    let sandbox = guarded();
    let alone = sandbox.home.join("frontier-scout-hook");
    run(
        sandbox
            .command("cp")
            .arg(binaries().join("frontier-scout-hook"))
            .arg(&alone),
        "",
    )
    .ok();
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
