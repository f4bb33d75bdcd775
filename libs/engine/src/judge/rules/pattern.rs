//! Reads one entry of a policy's command lists.

use crate::syntax::ast::{Command, Form, Part, Redirect, Target, Word};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Pattern {
    /// The words of one command, or of each stage of a pipeline.
    Stages(Vec<Vec<String>>),
    /// `> file`
    Write(String),
    /// `:(){`
    ForkBomb,
}

impl Pattern {
    /// `None` for text that can match no command.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        if text.replace(' ', "").starts_with(":(){") {
            return Some(Self::ForkBomb);
        }
        // A no-break space or a carriage return looks like a gap between words, and is none.
        if text.contains(|next: char| {
            (next.is_whitespace() || next.is_control()) && !matches!(next, ' ' | '\t')
        }) {
            return None;
        }
        let script = crate::syntax::parse(text);
        let ([chain], None) = (script.body.as_slice(), script.refusal) else {
            return None;
        };
        if !chain.rest.is_empty() || chain.background {
            return None;
        }
        if let [
            Command {
                form: Form::Simple(simple),
                redirects,
                ..
            },
        ] = chain.first.stages.as_slice()
            && let (
                [],
                [
                    Redirect {
                        target: Target::Write(file),
                        ..
                    },
                ],
            ) = (simple.words.as_slice(), redirects.as_slice())
        {
            return spelling(file, text).map(Self::Write);
        }
        chain
            .first
            .stages
            .iter()
            .map(|stage| words_of(stage, text))
            .collect::<Option<_>>()
            .map(Self::Stages)
    }

    /// The words of an entry that is a single command.
    pub(crate) fn words(text: &str) -> Option<Vec<String>> {
        match Self::parse(text)? {
            Self::Stages(stages) => <[_; 1]>::try_from(stages).ok().map(|[words]| words),
            Self::Write(_) | Self::ForkBomb => None,
        }
    }
}

fn words_of(stage: &Command, text: &str) -> Option<Vec<String>> {
    let Form::Simple(simple) = &stage.form else {
        return None;
    };
    let plain =
        stage.redirects.is_empty() && simple.assignments.is_empty() && simple.declared.is_empty();
    simple
        .words
        .iter()
        .map(|word| spelling(word, text))
        .collect::<Option<_>>()
        .filter(|_| plain)
}

/// A pattern is not expanded, but `$HOME` is another way to write `~`.
fn spelling(word: &Word, text: &str) -> Option<String> {
    if !word
        .parts
        .iter()
        .any(|part| matches!(part, Part::Expansion { .. }))
    {
        return word.literal();
    }
    let written = text.get(word.span.start..word.span.end)?.replace('"', "");
    let rest = written
        .strip_prefix("$HOME")
        .or(written.strip_prefix("${HOME}"))?;
    (!rest.contains(['$', '`'])).then(|| format!("~{rest}"))
}

/// Whether a pattern is plain words from the start of a command, which is all that a native
/// permission rule can match.
pub fn is_plain_prefix(pattern: &str) -> bool {
    let is_plain = |word: &String| {
        !word.ends_with('=')
            && word
                .chars()
                .all(|next| next.is_alphanumeric() || "+,-./:=@_".contains(next))
    };
    Pattern::words(pattern)
        .is_some_and(|words| words.iter().all(is_plain) && words.join(" ") == pattern)
}
