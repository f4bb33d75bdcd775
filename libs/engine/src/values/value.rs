//! What is known about a piece of text before the command runs.

use std::borrow::Cow;
use std::ops::Range;

/// How an unknown part is shown.
const ELLIPSIS: &str = "…";

/// From most to least known.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Known {
    Exact,
    /// Exact but for numbers, such as an exit status.
    Number,
    /// Exact but for names that hold no space or wildcard and are no flag, such as a commit id.
    Name,
    /// Some of the lines of the text, which are paths, in any order.
    Listing,
    /// Any one word.
    Word,
    /// Any number of words.
    Words,
}

/// A piece of text, of which parts may be unknown.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Value {
    /// A sample, with filler of the right kind for each unknown part. Only `gaps` says where those
    /// are.
    pub text: String,
    pub known: Known,
    gaps: Cow<'static, [Gap]>,
}

/// An unknown part of a value.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Gap {
    bytes: Range<usize>,
    holds: Unknown,
}

/// What an unknown part of a value may be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Unknown {
    NumberOrName,
    AnyText,
    /// The directory that `go env GOPATH` prints.
    GoPath,
    /// The directory that `go env GOMODCACHE` prints.
    GoModules,
    /// A file that a search will find, though it is not there yet.
    FutureFile,
}

impl Value {
    /// A name of this kind, with `sample` as its filler.
    pub(super) fn name_of_kind(holds: Unknown, sample: &str) -> Self {
        let gap = Gap {
            bytes: 0..sample.len(),
            holds,
        };
        Self {
            text: sample.to_owned(),
            known: Known::Name,
            gaps: vec![gap].into(),
        }
    }

    /// The text before and after the first unknown part, if that part is of this kind.
    pub(super) fn around_first(&self, holds: Unknown) -> Option<(&str, &str)> {
        let gap = self.gaps.first().filter(|gap| gap.holds == holds)?;
        let before = self.text.get(..gap.bytes.start)?;
        Some((before, self.text.get(gap.bytes.end..)?))
    }

    /// Whether any part is unknown. Even without one, a listing is not exact.
    pub(super) fn has_gaps(&self) -> bool {
        !self.gaps.is_empty()
    }

    /// Text that is known exactly.
    pub(crate) fn of(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            known: Known::Exact,
            gaps: Cow::Borrowed(&[]),
        }
    }

    /// A value of which only the kind is known.
    pub(crate) fn some(known: Known) -> Self {
        const NUMBER: &[Gap] = &[Gap {
            bytes: 0..1,
            holds: Unknown::NumberOrName,
        }];
        const TEXT: &[Gap] = &[Gap {
            bytes: 0..ELLIPSIS.len(),
            holds: Unknown::AnyText,
        }];
        let (filler, gaps) = if known <= Known::Name {
            ("0", NUMBER)
        } else {
            (ELLIPSIS, TEXT)
        };
        Self {
            text: filler.to_owned(),
            known,
            gaps: Cow::Borrowed(gaps),
        }
    }

    pub(crate) fn unknown() -> Self {
        Self::some(Known::Word)
    }

    pub(crate) fn exact(&self) -> Option<&str> {
        (self.known == Known::Exact).then_some(&self.text)
    }

    pub(crate) fn is_numeric(&self) -> bool {
        let digits = self.text.trim().trim_start_matches('-');
        self.known <= Known::Number && digits.bytes().all(|byte| byte.is_ascii_digit())
    }

    pub(crate) fn may_split(&self) -> bool {
        self.known == Known::Words
    }

    /// Whether the unknown part could begin a flag or lie in a flag's name.
    pub(crate) fn may_hide_flag(&self) -> bool {
        match self.known {
            Known::Exact | Known::Number => false,
            Known::Name => self.text.starts_with('-') && !self.text.contains('='),
            Known::Listing | Known::Words => true,
            Known::Word => {
                let first_gap = self.gaps.iter().find(|gap| gap.holds == Unknown::AnyText);
                let start = first_gap
                    .and_then(|gap| self.text.get(..gap.bytes.start))
                    .unwrap_or(&self.text);
                start.is_empty()
                    || (start.starts_with('-') && !(start.starts_with("--") && start.contains('=')))
            }
        }
    }

    /// Whether it is a lone number or name, which a command that failed would leave empty.
    pub(crate) fn may_be_empty(&self) -> bool {
        matches!(self.known, Known::Number | Known::Name) && !self.has_known_text()
    }

    pub(crate) fn append(&mut self, next: &Self) {
        if self.known == Known::Exact && self.text.is_empty() {
            return self.clone_from(next);
        }
        if next.text.is_empty() {
            return;
        }
        if self.known == Known::Listing || (next.text.starts_with('-') && self.may_be_empty()) {
            *self = Self::unknown();
        }
        if next.known == Known::Listing {
            return self.append(&Self::unknown());
        }
        self.push(next);
    }

    /// Appends `next` as it is, whatever the two may do to each other in a shell.
    pub(super) fn push(&mut self, next: &Self) {
        let shift = self.text.len();
        for gap in next.gaps.iter() {
            let bytes = gap.bytes.start + shift..gap.bytes.end + shift;
            self.gaps.to_mut().push(Gap { bytes, ..*gap });
        }
        self.text.push_str(&next.text);
        self.known = self.known.max(next.known);
    }

    /// A value that covers both.
    pub(crate) fn or(&self, other: &Self) -> Self {
        let is_name = |value: &Self| {
            let plain = |next: char| next.is_ascii_alphanumeric() || "_-".contains(next);
            value.known <= Known::Name
                && !value.text.starts_with('-')
                && value.text.chars().all(plain)
        };
        match () {
            () if self == other => self.clone(),
            () if self.is_numeric() && other.is_numeric() => Self::some(Known::Number),
            () if self.known.max(other.known) == Known::Name && is_name(self) && is_name(other) => {
                Self::some(Known::Name)
            }
            () => Self::unknown(),
        }
    }

    /// The same text, which may come apart into any number of words.
    pub(crate) fn split_anyhow(self) -> Self {
        Self {
            known: Known::Words,
            ..self
        }
    }

    /// A slice of this value's text, or text made from it, in which case any of it may be unknown.
    pub(crate) fn part(&self, text: &str) -> Self {
        let gaps = match self.place_of(text) {
            _ if self.gaps.is_empty() => Vec::new(),
            Some(place) => self.gaps_in(place).collect(),
            None => vec![Gap {
                bytes: 0..text.len(),
                holds: if self.known > Known::Name {
                    Unknown::AnyText
                } else {
                    Unknown::NumberOrName
                },
            }],
        };
        Self {
            text: text.to_owned(),
            known: self.known,
            gaps: Cow::Owned(gaps),
        }
    }

    /// This value with `item` in the place of each `mark`.
    pub(crate) fn replace(&self, mark: &str, item: &Self) -> Self {
        let mut replaced = Self::of("");
        for (position, piece) in self.text.split(mark).enumerate() {
            if position > 0 {
                replaced.push(item);
            }
            replaced.push(&self.part(piece));
        }
        replaced
    }

    /// Whether this slice of the text could hold an unknown part.
    pub(crate) fn is_unsure_in(&self, part: &str) -> bool {
        match self.place_of(part) {
            _ if self.known > Known::Name => true,
            Some(place) => self.gaps_in(place).next().is_some(),
            None => self.known > Known::Exact,
        }
    }

    /// Whether any of the text is known.
    pub(crate) fn has_known_text(&self) -> bool {
        let unknown: usize = self.gaps.iter().map(|gap| gap.bytes.len()).sum();
        unknown < self.text.len()
    }

    /// The text for a reader, with an ellipsis for each unknown part.
    pub(crate) fn shown(&self) -> String {
        let mut shown = String::new();
        let mut start = 0;
        for gap in self.gaps.iter() {
            shown.push_str(self.text.get(start..gap.bytes.start).unwrap_or_default());
            shown.push_str(ELLIPSIS);
            start = gap.bytes.end;
        }
        shown + self.text.get(start..).unwrap_or_default()
    }

    /// Where `part` lies in the text, if it is a slice of that very string or a copy of its end.
    fn place_of(&self, part: &str) -> Option<Range<usize>> {
        let last_start = self.text.len().checked_sub(part.len())?;
        let offset = part.as_ptr().addr().checked_sub(self.text.as_ptr().addr());
        let start = offset
            .filter(|start| *start <= last_start)
            .or_else(|| self.text.ends_with(part).then_some(last_start))?;
        Some(start..start + part.len())
    }

    /// The gaps that reach into `place`, counted from its start.
    fn gaps_in(&self, place: Range<usize>) -> impl Iterator<Item = Gap> {
        let first = self
            .gaps
            .partition_point(|gap| gap.bytes.end <= place.start);
        let onward = self.gaps.get(first..).unwrap_or_default().iter();
        onward
            .take_while(move |gap| gap.bytes.start < place.end)
            .map(move |gap| {
                let start = gap.bytes.start.saturating_sub(place.start);
                let end = gap.bytes.end.min(place.end) - place.start;
                Gap {
                    bytes: start..end,
                    ..*gap
                }
            })
    }
}
