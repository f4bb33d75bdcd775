//! The daemon's Unix socket: stale, in an unsafe place, or with a stranger at either end.

use std::fs::{self, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::{PermissionsExt, chown, symlink};
use std::os::unix::net::UnixListener;
use std::thread;

use scout_proto::wire::ToShim;
use scout_testkit::Sandbox;

use crate::lifecycle::status_path;
use crate::processes::daemon_pid;
use crate::{assert_guards, bash_event, guarded, through_shell};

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
fn a_stale_socket_is_replaced() {
    let sandbox = guarded();
    sandbox.scout(&["daemon", "start"]).ok();
    let socket = status_path(&sandbox, "socket");
    sandbox.scout(&["daemon", "stop"]).ok();
    drop(UnixListener::bind(socket).unwrap());
    assert_guards(&sandbox);
    assert!(daemon_pid(&sandbox).is_some());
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
