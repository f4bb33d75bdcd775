//! The receipts.

use scout_testkit::JOURNAL_FILE;

use crate::repository::{RELEASES, parse};

#[test]
fn each_receipt_opens_with_every_field_as_stored() {
    for release in RELEASES {
        let sandbox = release.repository();
        sandbox.write(JOURNAL_FILE, release.text("journal.jsonl"));
        for stored in release.text("journal.jsonl").lines().map(parse) {
            let id = stored["receipt_id"].as_str().unwrap();
            let shown = sandbox.scout(&["receipts", "show", id, "--json"]).ok();
            let shown = shown.json();
            for (field, value) in stored.as_object().unwrap() {
                assert_eq!(shown.get(field), Some(value), "{field} of {id}");
            }
        }
    }
}

#[test]
fn new_receipts_follow_the_stored_ones() {
    for release in RELEASES {
        let sandbox = release.repository();
        sandbox.write(JOURNAL_FILE, release.text("journal.jsonl"));
        assert_eq!(sandbox.bash("rm -rf docs").decision(), "deny");
        assert!(
            sandbox
                .read(JOURNAL_FILE)
                .starts_with(&release.text("journal.jsonl"))
        );

        let denied = sandbox.scout(&["receipts", "list", "--decision", "deny", "--json"]);
        let denied = denied.ok().says("rm -rf src").says("rm -rf docs").json();
        assert_eq!(denied.as_array().unwrap().len(), 2);
    }
}
