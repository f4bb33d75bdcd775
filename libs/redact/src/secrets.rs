//! Replaces secrets. A value that is hidden once is hidden wherever else it stands.

use std::borrow::Cow;
use std::ops::Range;

use crate::find::secrets_in;
use crate::show::without_backticks;

/// What stands in a secret's place. It is a plain word, so that a redacted command still parses.
pub const REDACTED: &str = "REDACTED";

/// A shorter value is hidden only where it was found, since it says too little to be known again.
const MIN_REPEATED_BYTES: usize = 3;
/// From this length on, a value that is not a plain word is hidden even inside other words.
const DISTINCTIVE_BYTES: usize = 8;
/// Each value costs one more search of the text.
const MAX_REPEATED_VALUES: usize = 64;

/// The text with each secret replaced by [`REDACTED`]; borrowed exactly when it has none. Takes
/// linear time.
pub fn redact(text: &str) -> Cow<'_, str> {
    Secrets::default().redact(text)
}

/// The secret values of a command, to be hidden in texts that quote parts of it without what gave
/// them away.
#[derive(Default, Clone)]
pub struct Secrets {
    values: Vec<String>,
}

impl Secrets {
    /// The secrets that the redactor finds in this text.
    pub fn of(text: &str) -> Self {
        let mut secrets = Self::default();
        secrets.learn(text, &secrets_in(text).unwrap_or_default());
        secrets
    }

    /// As [`redact`], and these values go too.
    pub fn redact<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let Some(mut places) = secrets_in(text) else {
            return REDACTED.into();
        };
        let mut all = self.clone();
        all.learn(text, &places);
        places.extend(all.places_in(text));
        replaced(text, places)
    }

    /// Hides these values, and looks for no others.
    pub fn hide<'t>(&self, text: &'t str) -> Cow<'t, str> {
        replaced(text, self.places_in(text).collect())
    }

    fn learn(&mut self, text: &str, places: &[Range<usize>]) {
        for value in places.iter().filter_map(|place| text.get(place.clone())) {
            if self.values.len() >= MAX_REPEATED_VALUES {
                return;
            }
            // A reason quotes the value as the shell reads it, and escaped.
            let unquoted = value.replace(['"', '\'', '\\'], "");
            let escaped = without_backticks(&unquoted);
            for spelling in [value.to_owned(), unquoted, escaped] {
                if spelling.len() >= MIN_REPEATED_BYTES && !self.values.contains(&spelling) {
                    self.values.push(spelling);
                }
            }
        }
    }

    fn places_in(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        self.values.iter().flat_map(move |value| {
            let is_distinctive = value.len() >= DISTINCTIVE_BYTES
                && !value.bytes().all(|byte| byte.is_ascii_lowercase());
            text.match_indices(value.as_str())
                .map(|(start, found)| start..start + found.len())
                .filter(move |place| is_distinctive || stands_alone(text, place))
        })
    }
}

/// Whether this is a whole word or the last name of a path. The password `test` leaves
/// `test/a_test.py` readable.
fn stands_alone(text: &str, place: &Range<usize>) -> bool {
    let in_word = |it: char| it.is_alphanumeric() || "_-.".contains(it);
    let before = text.get(..place.start).unwrap_or_default();
    let after = text.get(place.end..).unwrap_or_default();
    !before.ends_with(in_word) && !after.starts_with(in_word) && !after.starts_with(['/', '=', ':'])
}

fn replaced(text: &str, mut places: Vec<Range<usize>>) -> Cow<'_, str> {
    if places.is_empty() {
        return text.into();
    }
    places.sort_unstable_by_key(|place| place.start);
    let mut redacted = String::with_capacity(text.len());
    let mut copied = 0;
    for place in places {
        if place.start >= copied {
            redacted.push_str(text.get(copied..place.start).unwrap_or_default());
            redacted.push_str(REDACTED);
        }
        copied = copied.max(place.end);
    }
    redacted.push_str(text.get(copied..).unwrap_or_default());
    redacted.into()
}
