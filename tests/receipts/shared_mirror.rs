//! One mirror for all users of a machine. Only root can play them.

use crate::guarded;
use crate::other_users::{as_user, install_for_everyone};

const FIRST: u32 = 54321;
const SECOND: u32 = 54322;
const STRANGER: u32 = 54323;
const COLLECTOR: u32 = 54324;

#[test]
#[ignore = "needs root, to act as other users"]
fn every_user_can_add_to_a_mirror_that_only_the_collector_can_read_whole() {
    assert!(rustix::process::geteuid().is_root());
    let sandbox = guarded();
    install_for_everyone(&sandbox);
    let set_up = format!("chmod -R a+rwX ~/.. && install -d -m 3777 -g {COLLECTOR} ~/log");
    as_user(&sandbox, 0, &set_up).ok();
    let call = "umask 077; FRONTIER_SCOUT_RECEIPTS_MIRROR=~/log/made frontier-scout-hook";
    as_user(&sandbox, FIRST, call).ok();

    // Names that someone else has taken get none of the second user's receipts.
    let squat = format!(
        "cd ~/log/made; umask 0; touch receipts-u{SECOND}-1.jsonl; ln -s ~/bait receipts-u{SECOND}-2.jsonl"
    );
    as_user(&sandbox, STRANGER, &squat).ok();
    for user in [SECOND, 0, FIRST] {
        let reply = as_user(&sandbox, user, call).ok().stdout;
        assert!(!reply.contains("cannot be copied"), "{reply}");
    }
    let stats = "frontier-scout receipts stats --from ~/log";
    as_user(&sandbox, COLLECTOR, stats).ok().says("4 calls");
    as_user(&sandbox, STRANGER, stats)
        .exits(1)
        .says("Permission denied");
    assert_eq!(
        as_user(&sandbox, STRANGER, "cat ~/log/made/* ~/bait").stdout,
        ""
    );
}
