//! The text for an effect. It is made last, for people and agents to read, and nothing parses it.

use crate::{
    Cause, Client, Context, Detail, Effect, EffectKind, Fetch, Invocation, JudgedEffect, Location,
    Push, Request, Secret, Target, Unknown,
};
use scout_policy::Key;

use scout_proto::Decision;
use scout_proto::layout::STATE_DIR;
use scout_redact::{in_backticks, printable};
use scout_sys::OsBytes;
use std::fmt;
use std::fmt::{Display, Formatter};
use std::path::PathBuf;

/// A longer subject is cut at a word's end, so that the redactor never sees half a token.
const SUBJECT_BYTES: usize = 400;

/// What the effect is about, in a few words.
pub(super) fn subject(effect: &Effect) -> String {
    let mut text = match effect {
        Effect::Run(invocation) | Effect::Reveal(Secret::PrintedBy(invocation)) => {
            invocation.to_string()
        }
        Effect::Enter(target)
        | Effect::List(target)
        | Effect::Read(target)
        | Effect::Write(target)
        | Effect::Tree(target)
        | Effect::Pass(target) => target.to_string(),
        Effect::Set(name) | Effect::Tool(name) => name.clone(),
        Effect::Reveal(Secret::Variable(name)) => format!("${name}"),
        Effect::Reveal(Secret::Leak(leak)) => leak.subject(),
        Effect::Request(request) => request.to_string(),
        Effect::Lose(lost) => lost.to_string(),
        Effect::Push(push) => push.to_string(),
        Effect::Unknown(unknown) => unknown.to_string(),
    };
    if text.len() > SUBJECT_BYTES {
        let breaks = text.match_indices([' ', '\n']).map(|(at, _)| at);
        let last_break = breaks.take_while(|at| *at < SUBJECT_BYTES).last();
        text.truncate(last_break.unwrap_or(0));
        text.push('…');
    }
    text
}

/// One or two sentences on the effect that decided a call.
pub(super) fn reason(judged: &JudgedEffect) -> String {
    if let Effect::Reveal(Secret::Leak(leak)) = &judged.effect {
        return leak.reason(&judged.subject);
    }
    if let Effect::Lose(lost) = &judged.effect {
        return lost.sentence();
    }
    let subject = in_backticks(&judged.subject);
    let action = match judged.kind {
        EffectKind::Run => format!("Running {subject}"),
        EffectKind::Enter => format!("Running a program in {subject}"),
        EffectKind::Read => format!("Reading {subject}"),
        EffectKind::List => format!("Listing {subject}"),
        EffectKind::Write => format!("Writing {subject}"),
        EffectKind::Pass => format!("Passing {subject} to a program"),
        EffectKind::Set => format!("Setting {subject}"),
        EffectKind::Network if matches!(judged.effect, Effect::Push(_)) => {
            format!("Pushing to {subject}")
        }
        EffectKind::Network => format!("Using the network through {subject}"),
        EffectKind::Tool => format!("Using {subject}"),
        // This subject is a phrase of ours, with backticks of its own.
        EffectKind::Unknown => format!("A call with {}", printable(&judged.subject)),
    };
    let rule = match &judged.rule {
        Some(rule) if rule.value != judged.subject && rule.key != Key::ApprovalGates => {
            format!(" (rule {})", in_backticks(&rule.value))
        }
        _ => String::new(),
    };
    match judged.says {
        Some(says) => format!("{action}{rule} {says}."),
        None => format!("{action}{rule} {}", judged.cause.explanation()),
    }
}

/// A sentence to end the reason with, or nothing.
pub(super) fn warning(
    deciding: &JudgedEffect,
    all: &[JudgedEffect],
    context: &Context,
) -> &'static str {
    match deciding.decision {
        Decision::Deny if deciding.cause == Cause::Unlisted => {
            " Use a listed command or tool, or ask the user to list it."
        }
        Decision::Ask if all.iter().any(|it| would_fail_in_ci(it, context)) => {
            " If the change is committed, CI will fail it until an approver accepts it."
        }
        _ => "",
    }
}

fn would_fail_in_ci(judged: &JudgedEffect, context: &Context) -> bool {
    let (Effect::Write(Target::Path(file)) | Effect::Tree(Target::Path(file))) = &judged.effect
    else {
        return false;
    };
    let is_never_committed =
        |path: &PathBuf| path.starts_with(".git") || path.starts_with(STATE_DIR);
    let can_be_committed = file
        .relative
        .as_ref()
        .is_some_and(|path| !is_never_committed(path));
    can_be_committed
        && matches!(
            judged.cause,
            Cause::OutOfScope | Cause::Protected | Cause::SelfProtection
        )
        && scout_secrets::would_track(context, &file.absolute)
}

impl Display for Invocation {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let command = &self.words.join(" ");
        match &self.detail {
            None => formatter.write_str(command),
            Some(Detail::Argument(word)) => write!(formatter, "{command} {word}"),
            Some(Detail::Setting(name)) => write!(formatter, "{command} {name}=…"),
            Some(Detail::Environment(name)) => write!(formatter, "{name}=… {command}"),
        }
    }
}

impl Display for Request {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let (Client::Tool(client) | Client::Shell(client)) = &self.client;
        match &self.fetch {
            Some(Fetch {
                host,
                port: 80 | 443,
                ..
            }) => write!(formatter, "{client} {host}"),
            Some(Fetch { host, port, .. }) => write!(formatter, "{client} {host}:{port}"),
            None => formatter.write_str(client),
        }
    }
}

impl Display for Push {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let remote = self.remote.as_deref().unwrap_or("…");
        let branch = self.branch.as_deref().unwrap_or("…");
        write!(formatter, "{remote} {branch}")
    }
}

impl Display for Location {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let path = self.short().as_os_str();
        match path.to_str() {
            Some("") => formatter.write_str("."),
            Some(text) => formatter.write_str(text),
            None => formatter.write_str(&printable(path.as_bytes())),
        }
    }
}

impl Display for Target {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match self {
            Self::Path(location) => location.fmt(formatter),
            Self::AnyFileIn(directory) => write!(
                formatter,
                "{}/…",
                directory.to_string().trim_end_matches('/')
            ),
            Self::Pattern(text) | Self::Unresolved(text) => formatter.write_str(text),
        }
    }
}

impl Display for Unknown {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match self {
            Self::Nothing => formatter.write_str("no program and no file"),
            Self::Refused(problem) => write!(formatter, "syntax that is refused ({problem})"),
            Self::Construct(construct) => formatter.write_str(construct),
            Self::MissingField(field) => write!(formatter, "no readable `{field}`"),
            Self::PastLimit(limit) => {
                write!(formatter, "more than the limit of {}", limit.described())
            }
        }
    }
}
