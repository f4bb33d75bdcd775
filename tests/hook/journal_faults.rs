//! No call is allowed without its receipt.

use std::fs;
use std::io::Write;

use scout_testkit::JOURNAL_FILE;

use crate::{assert_guards, guarded};

#[test]
fn when_no_receipt_can_be_written_allow_becomes_ask() {
    let sandbox = guarded();
    sandbox.write(".frontier-scout", "a file in the way");
    assert_eq!(sandbox.bash("ls").says("receipt").decision(), "ask");
    assert_eq!(sandbox.bash("rm -rf src").decision(), "deny");
    fs::remove_file(sandbox.path(".frontier-scout")).unwrap();
    assert_guards(&sandbox);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs a user namespace"]
fn a_full_or_read_only_disk_is_named_as_the_cause() {
    let mount = "mount -t tmpfs -o size=16k none .frontier-scout";
    for (spoil, cause) in [
        ("cat /dev/zero > .frontier-scout/fill", "No space"),
        ("mount -o remount,ro .frontier-scout", "Read-only"),
    ] {
        let sandbox = guarded();
        fs::create_dir(sandbox.path(".frontier-scout")).unwrap();
        let isolated = |line: &str| {
            format!("unshare --user --map-current-user --keep-caps --mount sh -c '{line}'")
        };
        crate::through_shell(&sandbox, &isolated(mount), "").ok();
        let line = isolated(&format!(
            "{mount}; {spoil} 2>/dev/null; frontier-scout-hook"
        ));
        assert_eq!(
            crate::through_shell(
                &sandbox,
                &line,
                crate::bash_event(&sandbox, "ls").to_string()
            )
            .says(cause)
            .decision(),
            "ask"
        );
    }
}

#[test]
#[cfg(unix)] // Needs git.
fn a_deleted_journal_comes_back_and_stays_out_of_git() {
    let sandbox = guarded();
    sandbox.commit("Guard");
    assert_guards(&sandbox);
    fs::remove_dir_all(sandbox.path(".frontier-scout")).unwrap();
    assert_guards(&sandbox);
    assert_eq!(sandbox.receipts().len(), 6);
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
}

#[test]
fn rotation_by_another_program_during_writes_loses_nothing() {
    let sandbox = guarded();
    let rotated = |n: usize| sandbox.home.join(format!("rotated-{n}"));
    let mut rotations = 0;
    std::thread::scope(|scope| {
        let caller = scope.spawn(|| (0..30).for_each(|_| assert_guards(&sandbox)));
        while !caller.is_finished() {
            rotations +=
                usize::from(fs::rename(sandbox.path(JOURNAL_FILE), rotated(rotations)).is_ok());
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
    });
    let moved: usize = (0..rotations)
        .map(|n| sandbox.read(rotated(n)).lines().count())
        .sum();
    assert!(rotations > 0);
    assert_eq!(moved + sandbox.receipts().len(), 90);
}

#[test]
fn a_torn_last_line_spoils_no_other() {
    let sandbox = guarded();
    assert_guards(&sandbox);
    fs::File::options()
        .append(true)
        .open(sandbox.path(JOURNAL_FILE))
        .unwrap()
        .write_all(b"{\"receipt_id\":\"to")
        .unwrap();
    assert_guards(&sandbox);
    assert_eq!(
        sandbox
            .scout(&["receipts", "list", "--json"])
            .ok()
            .json()
            .as_array()
            .unwrap()
            .len(),
        6
    );
}
