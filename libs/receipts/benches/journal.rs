//! What a receipt costs to write and to read back, and how the redactor's cost grows:
//! `cargo bench -p scout-receipts`.

use std::error::Error;
use std::fs::{self, File};
use std::hint::black_box;
use std::io::Write;
use std::path::Path;
use std::time::Instant;

use scout_proto::call::Call;
use scout_proto::layout::JOURNAL_DIR;
use scout_proto::{Decision, RuleId};
use scout_receipts::{Filter, Journal, Kind, Receipt, Stats, Store};
use scout_redact::redact;
use scout_repo::Head;

const RECEIPTS: usize = 1_000_000;

fn seconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let started = Instant::now();
    let result = black_box(work());
    (started.elapsed().as_secs_f64(), result)
}

fn receipt(number: usize) -> Receipt {
    let head = Head {
        branch: Some("fix/parser".into()),
        commit: Some(format!("{number:040x}")),
    };
    let mut receipt = Receipt::new(
        Kind::AgentAction,
        Path::new("/home/dev/app"),
        head,
        Some("dev"),
    );
    let command = format!("cd src && cargo test --workspace parser_{number} 2>&1 | tail -n 40");
    receipt.note_call(&Call::shell(command), |command, _| command.to_owned());
    let decision = if number.is_multiple_of(10) {
        Decision::Ask
    } else {
        Decision::Allow
    };
    receipt.decide(
        decision,
        RuleId::ShellListed,
        "Running `cargo test` is listed in the policy.",
    );
    receipt.cwd = Some(receipt.repo.clone());
    receipt.session_id = Some("a943d59f-6d07-47bd-9632-a8aa43195e8e".into());
    receipt.tool_use_id = Some(format!("toolu_{number:024}"));
    receipt.policy_hash = Some(format!("{:064x}", u128::MAX));
    receipt
}

fn main() -> Result<(), Box<dyn Error>> {
    println!(
        "first use of the redactor: {:.0} µs",
        seconds(|| redact("ls")).0 * 1e6
    );
    println!("redacting 1 MiB, and 4 MiB as a multiple of that:");
    for unit in [
        "cargo test -p app | tail; ",
        "token",
        "key=",
        "\"TOKEN=`",
        "a://b:",
        "curl -u ",
        "mysql ",
        "sk-",
        "eyJ",
    ] {
        black_box(redact(&unit.repeat(100)));
        let [small, large] = [1 << 20, 4 << 20].map(|bytes| {
            let text = unit.repeat(bytes / unit.len());
            seconds(|| redact(&text)).0
        });
        println!("  {:>8.1} ms {:>5.1}  {unit:?}", small * 1e3, large / small);
    }

    let root = tempfile::tempdir()?;
    let mut journal = Journal::open(root.path());
    let (appending, appended) =
        seconds(|| (0..RECEIPTS).try_for_each(|number| journal.append(receipt(number), None)));
    appended?;
    let line = serde_json::to_vec(&receipt(0).scrubbed())?;
    let mut plain = File::options()
        .append(true)
        .create(true)
        .open(root.path().join("plain"))?;
    let (writing, written) = seconds(|| (0..RECEIPTS).try_for_each(|_| plain.write_all(&line)));
    written?;
    let each = appending * 1e6 / RECEIPTS as f64;
    println!(
        "making and appending a receipt: {each:.1} µs, {:.1} times a bare write",
        appending / writing
    );

    let store = Store::open(root.path())?;
    let (summing, stats) = seconds(|| Stats::of(store.list(&Filter::default())?, 10, None));
    let files = fs::read_dir(root.path().join(JOURNAL_DIR))?.count();
    println!(
        "stats over {} receipts in {files} files: {summing:.1} s",
        stats?.total.calls
    );

    // Every receipt was made just now, so to leave the rotated files behind, ask for tomorrow's.
    let since = Some(jiff::Timestamp::now() + jiff::SignedDuration::from_hours(24));
    let filter = Filter {
        since,
        ..Filter::default()
    };
    let (skipping, stats) = seconds(|| Stats::of(store.list(&filter)?, 10, None));
    stats?;
    println!(
        "the same with a --since that no rotated file meets: {:.3} times as long",
        skipping / summing
    );
    Ok(())
}
