//! Each guard on the same commands, shuffled and interleaved so that the machine's moods fall on
//! all alike. The commands before which we save copies are timed apart, beside `git status`.

use std::process::Command;

use anyhow::{Context, Result};

use crate::timing::Samples;
use crate::workload::Commands;
use crate::{Args, Subject};

/// Release 2.2.0 is a hundred times slower than the rest, so it gets one command in this many.
const REFERENCE_STEP: usize = 10;

struct Contender<'a> {
    name: &'static str,
    subject: &'a Subject,
    command: Box<dyn Fn() -> Command + 'a>,
    /// It gets one command in this many.
    step: usize,
    samples: Samples,
    answers: usize,
}

impl<'a> Contender<'a> {
    fn new(name: &'static str, subject: &'a Subject, command: impl Fn() -> Command + 'a) -> Self {
        Self {
            name,
            subject,
            command: Box::new(command),
            step: 1,
            samples: Samples::default(),
            answers: 0,
        }
    }
}

pub(crate) fn compare(
    args: &Args,
    installed: &Subject,
    policy: &[u8],
    commands: &[String],
) -> Result<()> {
    let Commands { plain, saving } = Commands::sorted_in(installed, commands)?;
    let released = &Subject::with_every_layer(&args.released, policy)?;
    let reference_binaries = args.reference.parent();
    let reference = &Subject::new(
        reference_binaries.context("--reference names no file")?,
        policy,
    );
    let ours = || {
        [
            Contender::new("our shim, from `cargo install`", installed, || {
                installed.hook()
            }),
            Contender::new("our shim, from the npm package", released, || {
                released.hook()
            }),
        ]
    };

    let [from_cargo, from_npm] = ours();
    let mut contenders = [
        Contender::new("`/bin/true`", installed, || installed.command("/bin/true")),
        from_cargo,
        from_npm,
        Contender::new(
            "as compiled (`sh -c`), from `cargo install`",
            installed,
            as_compiled(installed)?,
        ),
        Contender::new(
            "as compiled (`sh -c`), from the npm package",
            released,
            as_compiled(released)?,
        ),
        Contender::new("rippy 0.2.6", installed, || {
            let mut command = installed.command(&args.rippy);
            command.args(["--mode", "claude"]);
            command
        }),
        Contender {
            step: REFERENCE_STEP,
            ..Contender::new(
                "frontier-scout 2.2.0, as compiled",
                reference,
                as_compiled(reference)?,
            )
        },
    ];
    race(&mut contenders, &plain, "commands that save no copies")?;
    let [_, from_cargo, from_npm, .., rippy, _] = &contenders;
    let over = |ours: &Contender| rippy.samples.median() / ours.samples.median();
    println!(
        "rippy takes {:.2} times as long as our shim from `cargo install`, and {:.2} times as long \
        as that from the npm package.\n",
        over(from_cargo),
        over(from_npm)
    );

    let [from_cargo, from_npm] = ours();
    let status = Contender::new("`git status`", installed, || {
        let mut git = installed.sandbox.command("git");
        git.arg("status");
        git
    });
    race(&mut [status, from_cargo, from_npm], &saving, "that do")?;
    println!(
        "Receipts written: {} and {}.",
        installed.sandbox.receipts().len(),
        released.sandbox.receipts().len()
    );
    Ok(())
}

/// Times each contender on the commands, and prints a table in which the first is the yardstick.
fn race(contenders: &mut [Contender], commands: &[String], title: &str) -> Result<()> {
    let mut calls = Vec::new();
    for (who, contender) in contenders.iter().enumerate() {
        calls.extend(commands.iter().step_by(contender.step).map(|it| (who, it)));
    }
    fastrand::Rng::with_seed(1).shuffle(&mut calls);
    for (who, command) in calls {
        let contender = contenders.get_mut(who).context("no such contender")?;
        let event = contender.subject.bash_event(command);
        let printed = contender.samples.time((contender.command)(), &event)?;
        contender.answers += usize::from(printed.contains("permissionDecision"));
    }

    let yardstick = contenders.first().context("no contenders")?;
    println!(
        "| {} {title} | Median | p99 | Median over {} | p99 over median | Decisions printed |\n\
        | --- | ---: | ---: | ---: | ---: | ---: |",
        commands.len(),
        yardstick.name
    );
    for contender in &*contenders {
        let (median, p99) = (contender.samples.median(), contender.samples.percentile(99));
        println!(
            "| {} | {median:.0} µs | {p99:.0} µs | {:.2} | {:.1} | {} |",
            contender.name,
            median / yardstick.samples.median(),
            p99 / median,
            contender.answers
        );
    }
    println!();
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
