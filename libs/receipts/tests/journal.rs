//! Writing to the journal, and reading it back.
#![cfg(test)]

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::thread;

use jiff::Timestamp;
use scout_proto::call::Call;
use scout_proto::{Decision, RuleId};
use scout_receipts::{AppendError, Journal, Kind, Receipt, Store};
use scout_repo::Head;
use tempfile::{TempDir, tempdir};

fn allowed(command: &str) -> Receipt {
    let mut receipt = Receipt::new(Kind::AgentAction, Path::new("/repo"), Head::default(), None);
    receipt.note_call(&Call::shell(command), |command, _| command.to_owned());
    receipt.decide(Decision::Allow, RuleId::ShellListed, "It is listed.");
    receipt
}

fn current(root: &TempDir) -> PathBuf {
    root.path().join(".frontier-scout/receipts/receipts.jsonl")
}

/// Oldest first, with `?` for what cannot be read.
fn commands(root: &TempDir) -> Vec<String> {
    let store = Store::open(root.path()).unwrap();
    let entries: Vec<_> = store.journal().unwrap().map(Result::unwrap).collect();
    entries
        .into_iter()
        .rev()
        .map(|entry| entry.map_or("?".into(), |receipt| receipt.command.unwrap()))
        .collect()
}

fn started() -> (TempDir, Journal) {
    let root = tempdir().unwrap();
    let mut journal = Journal::open(root.path());
    journal.append(allowed("first"), None).unwrap();
    (root, journal)
}

#[test]
fn a_secret_that_straddles_the_limit_is_redacted_before_the_cut() {
    let (root, mut journal) = started();
    for padding in [480, 4080] {
        let command = format!(
            "{} ghp_{} {}",
            "x".repeat(padding),
            "Z".repeat(36),
            "é".repeat(4000)
        );
        journal.append(allowed(&command), None).unwrap();
    }
    let stored = fs::read_to_string(current(&root)).unwrap();
    let last = Receipt::parse(stored.lines().last().unwrap().as_bytes()).unwrap();
    assert!(!stored.contains("ZZ"));
    assert!(last.truncated && last.call().is_none());
    assert!((4095..=4096).contains(&last.command.unwrap().len()));
    assert_eq!(last.task_summary.chars().count(), 500);
}

#[test]
fn a_torn_line_spoils_no_other() {
    let (root, mut journal) = started();
    let mut file = File::options().append(true).open(current(&root)).unwrap();
    file.write_all(br#"{"receipt_id":"cut"#).unwrap();
    journal.append(allowed("second"), None).unwrap();
    write!(
        file,
        r#"{{"receipt_id":"cut{}"#,
        serde_json::to_string(&allowed("glued on")).unwrap()
    )
    .unwrap();
    Journal::open(root.path())
        .append(allowed("third"), None)
        .unwrap();
    assert_eq!(
        commands(&root),
        ["first", "?", "second", "glued on", "third"]
    );
}

#[test]
fn a_deleted_moved_or_emptied_journal_starts_again() {
    let mishaps: [fn(&TempDir); 4] = [
        |root| fs::remove_file(current(root)).unwrap(),
        |root| fs::remove_dir_all(root.path().join(".frontier-scout")).unwrap(),
        |root| fs::rename(current(root), root.path().join("elsewhere")).unwrap(),
        |root| fs::write(current(root), "").unwrap(),
    ];
    for mishap in mishaps {
        let (root, mut journal) = started();
        mishap(&root);
        journal.append(allowed("second"), None).unwrap();
        assert_eq!(commands(&root), ["second"]);
        assert_eq!(
            fs::read_to_string(root.path().join(".frontier-scout/.gitignore")).unwrap(),
            "*\n"
        );
    }
}

#[test]
fn a_deleted_checkout_is_not_made_again() {
    let (root, mut journal) = started();
    fs::remove_dir_all(root.path()).unwrap();
    assert!(matches!(
        journal.append(allowed("second"), None),
        Err(AppendError::Journal { .. })
    ));
    assert!(!root.path().exists());
}

#[test]
fn nothing_is_written_or_read_through_what_a_branch_planted() {
    let plants: [fn(&Path, &Path); 3] = [
        |outside, at| symlink(outside, at).unwrap(),
        |outside, at| symlink(outside.join("new"), at).unwrap(),
        |_, at| {
            assert!(
                std::process::Command::new("mkfifo")
                    .arg(at)
                    .status()
                    .unwrap()
                    .success()
            )
        },
    ];
    for place in [
        ".frontier-scout",
        ".frontier-scout/receipts",
        ".frontier-scout/receipts/receipts.jsonl",
    ] {
        for plant in plants {
            let ((root, mut journal), outside) = (started(), tempdir().unwrap());
            fs::rename(root.path().join(place), root.path().join("aside")).unwrap();
            plant(outside.path(), &root.path().join(place));
            let refusal = journal
                .append(allowed("second"), None)
                .unwrap_err()
                .to_string();
            assert!(refusal.ends_with("remove it"), "{refusal}");
            assert!(
                Store::open(root.path())
                    .and_then(|store| store.journal().map(Iterator::count))
                    .is_err()
            );
            assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 0);
        }
    }
}

#[test]
fn a_directory_left_open_by_an_older_release_is_closed() {
    let root = tempdir().unwrap();
    let directory = current(&root).parent().unwrap().to_owned();
    fs::create_dir_all(&directory).unwrap();
    fs::set_permissions(&directory, PermissionsExt::from_mode(0o755)).unwrap();
    Journal::open(root.path())
        .append(allowed("first"), None)
        .unwrap();
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(&directory), mode(&current(&root))), (0o700, 0o600));
}

#[test]
fn writers_lose_nothing_to_each_other_to_rotation_or_to_pruning() {
    let (root, _) = started();
    let cutoff = Timestamp::now();
    // A hole stands in for a full file, so that a rotation falls among the appends.
    File::options()
        .write(true)
        .open(current(&root))
        .unwrap()
        .set_len((16 << 20) - 50_000)
        .unwrap();
    thread::scope(|scope| {
        for writer in 0..4 {
            let mut journal = Journal::open(root.path());
            scope.spawn(move || {
                (0..200).for_each(|n| {
                    journal
                        .append(allowed(&format!("{writer} {n}")), None)
                        .unwrap()
                })
            });
        }
        Store::open(root.path())
            .unwrap()
            .prune(cutoff, false)
            .unwrap();
    });
    Store::open(root.path())
        .unwrap()
        .prune(cutoff, false)
        .unwrap();
    let commands: Vec<_> = commands(&root)
        .into_iter()
        .filter(|command| !["?", "first"].contains(&&**command))
        .collect();
    assert_eq!(
        (
            commands.len(),
            commands.iter().collect::<HashSet<_>>().len()
        ),
        (800, 800)
    );
}

#[test]
fn a_full_file_is_rotated_and_kept() {
    let (root, mut journal) = started();
    File::options()
        .write(true)
        .open(current(&root))
        .unwrap()
        .set_len(16 << 20)
        .unwrap();
    journal.append(allowed("second"), None).unwrap();
    assert_eq!(commands(&root), ["first", "?", "second"]);
    assert_eq!(
        fs::read_to_string(current(&root)).unwrap().lines().count(),
        1
    );
}

#[test]
fn the_mirror_gets_what_the_agent_is_told() {
    let ((root, mut journal), mirror) = (started(), tempdir().unwrap());
    let directory = mirror.path().join("made/on/demand");
    journal.append(allowed("second"), Some(&directory)).unwrap();
    let unusable = journal.append(allowed("third"), Some(Path::new("relative")));
    assert!(matches!(unusable, Err(AppendError::Mirror { .. })));
    assert_eq!(commands(&root), ["first", "second", "third"]);

    fs::remove_dir_all(root.path()).unwrap();
    assert!(matches!(
        journal.append(allowed("fourth"), Some(&directory)),
        Err(AppendError::Journal { .. })
    ));
    let copy = fs::read_to_string(directory.join("receipts.jsonl")).unwrap();
    let decisions: Vec<_> = copy
        .lines()
        .map(|line| Receipt::parse(line.as_bytes()).unwrap().decision)
        .collect();
    assert_eq!(decisions, [Some(Decision::Allow), Some(Decision::Ask)]);
}
