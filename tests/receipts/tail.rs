use std::fs::{self, File};
use std::process::Child;

use scout_testkit::{Sandbox, eventually};
use serde_json::{Value, json};

use crate::{append, append_text, gate, rotate};

struct Tail<'a>(Child, &'a Sandbox);

impl<'a> Tail<'a> {
    fn start(sandbox: &'a Sandbox, flags: &[&str]) -> Self {
        let mut command = sandbox.command("frontier-scout");
        command
            .args(["receipts", "tail", "--json"])
            .args(flags)
            .stdout(File::create(sandbox.path("seen")).unwrap());
        Self(command.spawn().unwrap(), sandbox)
    }

    #[track_caller]
    fn has_printed(&self, ids: &str) {
        let printed = || {
            let lines = self.1.read("seen");
            let receipts = lines
                .lines()
                .filter_map(|line| serde_json::from_str::<Value>(line).ok());
            receipts
                .map(|receipt| receipt["receipt_id"].as_str().unwrap().to_owned())
                .collect::<String>()
        };
        eventually(&format!("tail printed {ids}"), || {
            printed().ends_with(ids.chars().last().unwrap())
        });
        assert_eq!(printed(), ids);
    }
}

impl Drop for Tail<'_> {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

fn add(sandbox: &Sandbox, ids: &str, day: u8) {
    append(
        sandbox,
        &ids.chars()
            .map(|id| gate(&id.to_string(), day, "allow", json!({})))
            .collect::<Vec<_>>(),
    );
}

#[test]
fn each_receipt_is_printed_once_across_rotation_pruning_and_deletion() {
    let sandbox = Sandbox::new();
    add(&sandbox, "abc", 1);
    let tail = Tail::start(&sandbox, &["-n", "2"]);
    tail.has_printed("bc");

    for id in ["d", "e", "f"] {
        add(&sandbox, id, 1);
        rotate(&sandbox, id);
    }
    add(&sandbox, "g", 1);
    add(&sandbox, "h", 3);
    tail.has_printed("bcdefgh");

    sandbox
        .scout(&["receipts", "prune", "--older-than", "2026-01-02"])
        .ok();
    add(&sandbox, "i", 3);
    tail.has_printed("bcdefghi");

    fs::remove_dir_all(sandbox.path(".frontier-scout")).unwrap();
    add(&sandbox, "j", 3);
    tail.has_printed("bcdefghij");
}

#[test]
fn it_waits_for_the_journal_and_for_the_rest_of_a_line() {
    let sandbox = Sandbox::new();
    let tail = Tail::start(&sandbox, &["--decision", "deny"]);
    let line = format!("{}\n", gate("c", 1, "deny", json!({})));
    let (head, rest) = line.split_at(40);
    append(
        &sandbox,
        &[
            gate("a", 1, "allow", json!({})),
            gate("b", 1, "deny", json!({})),
        ],
    );
    append_text(&sandbox, head);
    tail.has_printed("b");
    append_text(&sandbox, rest);
    tail.has_printed("bc");
}

#[test]
fn named_directories_are_followed_as_files_grow_appear_and_are_renamed() {
    let sandbox = Sandbox::new();
    add(&sandbox, "a", 1);
    add(&sandbox, "b", 2);
    sandbox.write(
        "../fleet/copy.jsonl",
        format!("{}\n", gate("b", 2, "allow", json!({}))),
    );
    let tail = Tail::start(&sandbox, &["-n", "1", "--from", ".", "../fleet"]);
    tail.has_printed("b");

    add(&sandbox, "c", 3);
    rotate(&sandbox, "c");
    add(&sandbox, "d", 3);
    tail.has_printed("bcd");
    sandbox.write(
        "../fleet/new/host.jsonl",
        format!("{}\n", gate("e", 1, "allow", json!({}))),
    );
    tail.has_printed("bcde");
}
