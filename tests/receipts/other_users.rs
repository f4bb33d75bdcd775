//! A call by another user leaves the checkout usable by its owner. Only root can play both.

use std::fs;
use std::os::unix::process::CommandExt;

use scout_testkit::{Ran, Sandbox, binaries, run};
use serde_json::json;

use crate::guarded;

const OWNER: u32 = 54321;
const GUEST: u32 = 54322;

/// Runs a line of shell as this user. With no socket directory to use, the hook starts no daemon.
pub(crate) fn as_user(sandbox: &Sandbox, user: u32, line: &str) -> Ran {
    let event = sandbox.pre_tool_use("Bash", &json!({"command": "make test"}));
    let mut shell = sandbox.command("sh");
    shell
        .args(["-c", line])
        .env(
            "PATH",
            format!("{}/bin:/usr/bin:/bin", sandbox.home.display()),
        )
        .env("FRONTIER_SCOUT_SOCKET_DIR", "/dev/null/none")
        .uid(user)
        .gid(user);
    run(&mut shell, event.to_string())
}

/// Copies the programs to where `as_user` looks, since other users may not reach the build.
pub(crate) fn install_for_everyone(sandbox: &Sandbox) {
    let programs = sandbox.home.join("bin");
    fs::create_dir(&programs).unwrap();
    for name in [
        "frontier-scout",
        "frontier-scout-daemon",
        "frontier-scout-hook",
    ] {
        fs::copy(binaries().join(name), programs.join(name)).unwrap();
    }
}

#[test]
#[ignore = "needs root, to act as other users"]
fn the_owner_goes_on_after_a_call_by_root_or_a_guest() {
    assert!(rustix::process::geteuid().is_root());
    for (visitor, access) in [(0, "a+rX"), (GUEST, "a+rwX")] {
        let sandbox = guarded();
        install_for_everyone(&sandbox);
        let hand_over = format!("chown -R {OWNER}:{OWNER} ~ && chmod -R {access} ~/..");
        as_user(&sandbox, 0, &hand_over).ok();

        for user in [visitor, OWNER, visitor] {
            let reply = as_user(&sandbox, user, "frontier-scout-hook");
            assert_eq!(reply.decision(), "allow", "for user {user}");
        }
        if visitor == 0 {
            let strays = as_user(
                &sandbox,
                0,
                "find ~ -name .frontier-scout-root -prune -o -user 0 -print",
            );
            assert_eq!(strays.ok().stdout, "");
        }
        assert_eq!(
            as_user(&sandbox, OWNER, "git status --porcelain 2>&1")
                .ok()
                .stdout,
            ""
        );
        as_user(&sandbox, OWNER, "frontier-scout verify-pr --base main").ok();
        let listed = as_user(
            &sandbox,
            OWNER,
            "git clean -fdxq && frontier-scout receipts list --json",
        );
        assert_eq!(listed.ok().json().as_array().unwrap().len(), 3);
    }
}
