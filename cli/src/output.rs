//! Everything on its way to the terminal: redacted, inert, and quiet when the reader has gone.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::path::Path;

use anstream::AutoStream;
use scout_policy::PolicyError;
pub(crate) use scout_redact::{count, inert_json, shown};
use scout_redact::{printable, redact};
use serde_json::Value;

use crate::style::{self, paint};

/// `println!`, but a closed pipe leaves the exit code as it is. Pass other people's text through
/// [`shown`].
macro_rules! say {
    () => { say!("") };
    ($($format:tt)+) => { $crate::output::line(format_args!($($format)+)) };
}

/// The end of a command's help, for `#[command(after_help = examples!("scan --json"))]`.
macro_rules! examples {
    ($($arguments:literal),+ $(,)?) => { concat!("\x1b[1;4mExamples:\x1b[0m", $("\n  frontier-scout ", $arguments),+) };
}

/// For output of any length. Return its errors: a closed pipe then ends the run quietly.
pub(crate) fn stdout() -> AutoStream<io::StdoutLock<'static>> {
    anstream::stdout().lock()
}

pub(crate) fn line(text: fmt::Arguments) {
    if let Err(error) = writeln!(stdout(), "{text}")
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        report(&anyhow::Error::new(error).context("cannot write the output"));
        std::process::exit(1);
    }
}

/// A path, relative to the working directory when it lies inside it.
pub(crate) fn shown_path(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let relative = path
        .strip_prefix(here)
        .ok()
        .filter(|relative| !relative.as_os_str().is_empty());
    shown(relative.unwrap_or(path).as_os_str().as_encoded_bytes())
}

/// Prints JSON indented by two, with every string redacted.
pub(crate) fn json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    let mut value = serde_json::to_value(value)?;
    redact_strings(&mut value);
    say!("{}", inert_json(&format!("{value:#}")));
    Ok(())
}

fn redact_strings(value: &mut Value) {
    match value {
        Value::String(text) => *text = redact(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(redact_strings),
        Value::Object(members) => members.values_mut().for_each(redact_strings),
        _ => {}
    }
}

/// The message is redacted and made inert here.
pub(crate) fn warn(message: impl Display) {
    to_stderr(&format!(
        "{} {}",
        paint(style::CAUTION, "warning:"),
        shown(message.to_string())
    ));
}

/// Prints an error with its causes, redacted and inert.
pub(crate) fn report(error: &anyhow::Error) {
    let bare = error
        .chain()
        .find_map(|it| it.downcast_ref::<PolicyError>());
    let bare = bare.map(|error| BadPolicy {
        file: scout_proto::layout::POLICY_FILE.to_owned(),
        error: error.clone(),
    });
    match error.downcast_ref::<BadPolicy>().or(bare.as_ref()) {
        Some(bad) => to_stderr(&bad.rendered()),
        None => to_stderr(&format!(
            "{} {}",
            paint(style::BAD, "error:"),
            shown(format!("{error:#}"))
        )),
    }
}

fn to_stderr(text: &str) {
    let _nowhere_left_to_report = writeln!(anstream::stderr(), "{text}");
}

#[derive(Debug, thiserror::Error)]
#[error("{file}: {error}")]
pub(crate) struct BadPolicy {
    pub(crate) file: String,
    pub(crate) error: PolicyError,
}

impl BadPolicy {
    fn rendered(&self) -> String {
        let plain = self.error.render(&self.file, false);
        let safe = redact(&plain)
            .lines()
            .map(printable)
            .collect::<Vec<_>>()
            .join("\n");
        // Colour codes inside a secret would hide it from the redactor.
        if safe == plain {
            self.error.render(&self.file, true)
        } else {
            safe
        }
    }
}
