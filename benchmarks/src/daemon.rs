//! What the daemon costs: to start, for large events, and over a long life. The last reads Linux's
//! `/proc`.

use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use scout_proto::Agent;
use scout_proto::environment::{BASELINE_VARIABLE, Environment};
use scout_proto::wire::Request;
use scout_testkit::run;
use serde_json::{Value, json};

use crate::Subject;
use crate::timing::Samples;

const LIFETIME_CALLS: usize = 200_000;
const IDLE: Duration = Duration::from_secs(30);

pub(crate) fn first_call(ours: &Subject) -> Result<()> {
    let (mut floor, mut first) = (Samples::default(), Samples::default());
    for _ in 0..100 {
        ours.scout(&["daemon", "stop"]);
        floor.time(ours.command("/bin/true"), "")?;
        ensure!(
            first
                .time(ours.hook(), &ours.bash_event("git status | head"))?
                .contains("\"allow\"")
        );
    }
    println!(
        "First call, with no daemon: {:.0} µs, {:.1} times `/bin/true`.",
        first.median(),
        first.median() / floor.median()
    );
    Ok(())
}

pub(crate) fn event_size(ours: &Subject) -> Result<()> {
    println!("| Size of a Write event | Median | For each MB |\n| ---: | ---: | ---: |");
    for kilobytes in [64, 256, 1024, 4096, 16_384, 61_440] {
        let content = "fifteen letters\n".repeat(kilobytes * 1024 / 17);
        let mut samples = Samples::default();
        for _ in 0..7 {
            let event = ours.sandbox.pre_tool_use(
                "Write",
                &json!({"file_path": "/tmp/large.txt", "content": content}),
            );
            ensure!(
                samples
                    .time(ours.hook(), &event.to_string())?
                    .contains("\"allow\"")
            );
        }
        let milliseconds = samples.median() / 1e3;
        println!(
            "| {kilobytes} KB | {milliseconds:.1} ms | {:.1} ms |",
            milliseconds * 1024.0 / kilobytes as f64
        );
    }
    Ok(())
}

/// A call's time while another session's 400 KB command is being judged.
pub(crate) fn beside_a_long_command(ours: &Subject) -> Result<()> {
    let short = || ours.bash_event("git status | head");
    let (mut usual, mut beside) = (Samples::default(), Samples::default());
    for _ in 0..1000 {
        usual.time(ours.hook(), &short())?;
    }
    let command: String = (0..25_000)
        .map(|number| format!("cat src/f{number:05}; "))
        .collect();
    let long = ours.bash_event(&command).replace("session-1", "session-2");
    let mut worst_waits = Samples::default();
    for _ in 0..11 {
        let mut round = Samples::default();
        thread::scope(|scope| -> Result<()> {
            let judging = scope.spawn(|| run(&mut ours.hook(), &long));
            while !judging.is_finished() {
                round.time(ours.hook(), &short())?;
            }
            Ok(())
        })?;
        worst_waits.add(round.slowest());
        beside.add(round.median());
    }
    println!(
        "Beside a 400 KB command, a call takes {:.1} times its usual {:.0} µs, and the slowest \
        call {:.1} times.",
        beside.median() / usual.median(),
        usual.median(),
        worst_waits.median() / usual.median()
    );
    Ok(())
}

/// Speaks to the socket itself, since that many processes would take longer and show nothing more.
pub(crate) fn memory(ours: &Subject, commands: &[String]) -> Result<()> {
    ours.scout(&["daemon", "start"]);
    let status: Value = serde_json::from_str(&ours.scout(&["daemon", "status", "--json"]))?;
    let field = |name: &str| {
        status
            .get(name)
            .and_then(Value::as_str)
            .context("the daemon's status lacks a field")
    };
    let (build, socket, pid) = (
        field("build")?,
        field("socket")?,
        status.get("pid").context("no pid")?,
    );
    let python = ours.bash_event("python3 -c 'import json; print(json.dumps([1]))'");
    ensure!(
        run(&mut ours.hook(), python).decision() == "allow",
        "the Python parser is not in use"
    );
    let home = &ours.sandbox.home;
    let baseline = home.join(crate::layers::BASELINE_FILE);
    let environment = Environment::from_pairs([("HOME", home), (BASELINE_VARIABLE, &baseline)]);
    for (done, command) in (1..=LIFETIME_CALLS).zip(commands.iter().cycle()) {
        let event = ours.bash_event(command);
        let request = Request {
            build: build.as_bytes(),
            root: &ours.sandbox.repo,
            agent: Agent::Claude,
            environment: environment.clone(),
            event: Some(event.as_bytes()),
        };
        let (mut stream, mut reply) = (UnixStream::connect(socket)?, Vec::new());
        stream.write_all(&request.encode())?;
        stream.read_to_end(&mut reply)?;
        ensure!(String::from_utf8_lossy(&reply).contains("permissionDecision"));
        if [10_000, 100_000, LIFETIME_CALLS].contains(&done) {
            let status = fs::read_to_string(format!("/proc/{pid}/status"))?;
            let resident = status
                .lines()
                .find_map(|line| line.strip_prefix("VmRSS:"))
                .context("no VmRSS")?;
            println!("Resident after {done} calls: {}.", resident.trim());
        }
    }
    let nanoseconds = || -> Result<u64> {
        let on_cpu = |task: fs::DirEntry| {
            fs::read_to_string(task.path().join("schedstat"))
                .ok()?
                .split(' ')
                .next()?
                .parse::<u64>()
                .ok()
        };
        Ok(fs::read_dir(format!("/proc/{pid}/task"))?
            .flatten()
            .filter_map(on_cpu)
            .sum())
    };
    let before = nanoseconds()?;
    thread::sleep(IDLE);
    println!(
        "Processor time in {} idle seconds: {} µs.",
        IDLE.as_secs(),
        nanoseconds()?.saturating_sub(before) / 1000
    );
    Ok(())
}
