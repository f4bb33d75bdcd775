//! Takes secrets out of text. One pass looks for cue words, and most text has none; only a cue sets a rule to work.

mod named;
mod shapes;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, BuildError};

use self::shapes::SHAPES;

/// What stands in a secret's place. It is a plain word, so that a redacted command still parses.
pub const REDACTED: &str = "REDACTED";

struct Cues {
    finder: AhoCorasick,
    /// For each of the finder's patterns, its index in [`SHAPES`]; none for a word that may be part of a name.
    shape_of: Vec<Option<usize>>,
}

static CUES: LazyLock<Result<Cues, BuildError>> = LazyLock::new(|| {
    let of_shapes = SHAPES
        .iter()
        .enumerate()
        .flat_map(|(index, it)| it.cues.iter().map(move |cue| (cue, Some(index))));
    let (cues, shape_of): (Vec<&str>, _) = named::CUES
        .iter()
        .map(|cue| (cue, None))
        .chain(of_shapes)
        .unzip();
    let finder = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        // Far smaller than a DFA, which counts for more on cold caches than its slower steps.
        .kind(Some(AhoCorasickKind::ContiguousNFA))
        .prefilter(false)
        .build(cues)?;
    Ok(Cues { finder, shape_of })
});

/// The text with each secret replaced by [`REDACTED`]; borrowed exactly when it has none. Takes linear time.
pub fn redact(text: &str) -> Cow<'_, str> {
    let Some(mut secrets) = secrets_in(text) else {
        return REDACTED.into();
    };
    secrets.retain(|secret| text.get(secret.clone()) != Some(REDACTED));
    if secrets.is_empty() {
        return text.into();
    }
    secrets.sort_unstable_by_key(|secret| secret.start);
    let mut redacted = String::with_capacity(text.len());
    let mut copied = 0;
    for secret in secrets {
        if secret.start >= copied {
            redacted.push_str(text.get(copied..secret.start).unwrap_or_default());
            redacted.push_str(REDACTED);
        }
        copied = copied.max(secret.end);
    }
    redacted.push_str(text.get(copied..).unwrap_or_default());
    redacted.into()
}

/// None if a rule could not be built, in which case nothing is known to be safe.
fn secrets_in(text: &str) -> Option<Vec<Range<usize>>> {
    let cues = CUES.as_ref().ok()?;
    let mut secrets = Vec::new();
    let mut tried = [false; SHAPES.len()];
    let mut names_read_to = 0;
    for cue in cues.finder.find_overlapping_iter(text) {
        match *cues.shape_of.get(cue.pattern().as_usize())? {
            Some(index) if !std::mem::replace(tried.get_mut(index)?, true) => {
                secrets.extend(SHAPES.get(index)?.secrets_in(text)?);
            }
            None if cue.start() >= names_read_to => {
                let name = named::name_around(text, cue.range());
                let secret = named::secret_after(text, name.clone());
                names_read_to = secret.as_ref().map_or(name.end, |secret| secret.end);
                secrets.extend(secret);
            }
            _ => {}
        }
    }
    Some(secrets)
}

/// Whether a value only refers to a secret that is kept elsewhere, as `$TOKEN` and `$(cat file)` do.
fn is_reference(value: &str) -> bool {
    let Some(rest) = value.strip_prefix('$') else {
        return value.starts_with('`');
    };
    let variable = rest
        .strip_prefix('{')
        .and_then(|rest| rest.strip_suffix('}'))
        .unwrap_or(rest);
    let is_all = |case: fn(&u8) -> bool| {
        variable
            .bytes()
            .all(|it| case(&it) || it.is_ascii_digit() || it == b'_')
    };
    rest.starts_with('(')
        || rest.starts_with("{{")
        || is_all(u8::is_ascii_uppercase)
        || is_all(u8::is_ascii_lowercase)
}
