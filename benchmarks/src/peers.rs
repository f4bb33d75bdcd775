//! Each guard on the same commands, shuffled and interleaved so that the machine's moods fall on
//! all alike.

use std::process::Command;

use anyhow::{Context, Result};

use crate::timing::Samples;
use crate::{Args, Subject};

struct Contender<'a> {
    name: &'static str,
    subject: &'a Subject,
    command: Box<dyn Fn() -> Command + 'a>,
    samples: Samples,
    answers: usize,
}

pub(crate) fn compare(
    args: &Args,
    installed: &Subject,
    policy: &[u8],
    commands: &[String],
) -> Result<()> {
    let released = Subject::with_every_layer(&args.released, policy)?;
    let reference = Subject::new(
        args.reference
            .parent()
            .context("--reference names no file")?,
        policy,
    );
    let contender = |name, subject, command| Contender {
        name,
        subject,
        command,
        samples: Samples::default(),
        answers: 0,
    };
    let rippy = || {
        let mut command = installed.command(&args.rippy);
        command.args(["--mode", "claude"]);
        command
    };
    let mut contenders = [
        contender(
            "`/bin/true`",
            installed,
            Box::new(|| installed.command("/bin/true")),
        ),
        contender(
            "our shim, from `cargo install`",
            installed,
            Box::new(|| installed.hook()),
        ),
        contender(
            "our shim, from the npm package",
            &released,
            Box::new(|| released.hook()),
        ),
        contender(
            "as compiled (`sh -c`), from `cargo install`",
            installed,
            Box::new(as_compiled(installed)?),
        ),
        contender(
            "as compiled (`sh -c`), from the npm package",
            &released,
            Box::new(as_compiled(&released)?),
        ),
        contender("rippy 0.2.6", installed, Box::new(rippy)),
        contender(
            "frontier-scout 2.2.0, as compiled",
            &reference,
            Box::new(as_compiled(&reference)?),
        ),
    ];
    installed.scout(&["daemon", "start"]);
    released.scout(&["daemon", "start"]);

    let mut calls: Vec<_> = commands
        .iter()
        .flat_map(|command| (0..contenders.len()).map(move |who| (who, command)))
        .collect();
    fastrand::Rng::with_seed(1).shuffle(&mut calls);
    for (who, command) in calls {
        let contender = contenders.get_mut(who).context("no such contender")?;
        let printed = contender.samples.time(
            (contender.command)(),
            &contender.subject.bash_event(command),
        )?;
        contender.answers += usize::from(printed.contains("permissionDecision"));
    }

    let floor = contenders[0].samples.median();
    println!(
        "| {} commands | Median | p99 | Median over `/bin/true` | Decisions printed |",
        commands.len()
    );
    println!("| --- | ---: | ---: | ---: | ---: |");
    for Contender {
        name,
        samples,
        answers,
        ..
    } in &contenders
    {
        let (median, p99) = (samples.median(), samples.percentile(99));
        println!(
            "| {name} | {median:.0} µs | {p99:.0} µs | {:.2} | {answers} |",
            median / floor
        );
    }
    let [_, ours, .., rippy, _] = &contenders;
    println!(
        "\nrippy takes {:.2} times as long as our shim from `cargo install`.",
        rippy.samples.median() / ours.samples.median()
    );
    println!(
        "Receipts written: {} and {}.",
        installed.sandbox.receipts().len(),
        released.sandbox.receipts().len()
    );
    Ok(())
}

/// The hook's command line from the settings, with the shell that Claude Code gives it.
fn as_compiled(subject: &Subject) -> Result<impl Fn() -> Command> {
    let settings = subject.sandbox.read_json(".claude/settings.json");
    let line = settings
        .pointer("/hooks/PreToolUse/0/hooks/0/command")
        .and_then(|line| line.as_str());
    let line = line.context("the settings hold no hook")?.to_owned();
    Ok(move || {
        let mut command = subject.command("/bin/sh");
        command.args(["-c", &line]);
        command
    })
}
