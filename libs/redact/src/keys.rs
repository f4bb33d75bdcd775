//! Finds keys that a service could have issued, wherever in a text they stand.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::made_up::{could_be_generated, is_placeholder};
use crate::shapes::{Match, SHAPES, Shape};

/// The shortest private key, an Ed25519 one, has this many characters between its markers.
const MIN_PRIVATE_KEY_BYTES: usize = 64;

/// Finds the cues of the keys' shapes, which is far quicker than trying each shape.
static CUES: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
    AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostFirst)
        .build(cues().map(|(cue, _)| cue))
        .ok()
});

/// A key of a well-known shape.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key<'t> {
    /// The public part that says whose key it is, such as `sk_live_`.
    pub prefix: &'t str,
    /// The rest, which must never be stored or shown.
    pub body: &'t str,
}

impl Key<'_> {
    /// Whether it is the private half of a key pair, which tests often generate for themselves.
    pub fn is_private_key(&self) -> bool {
        self.prefix.contains("PRIVATE KEY")
    }

    /// What to call it in a prompt or a receipt.
    pub fn name(&self) -> String {
        match self.is_private_key() {
            true => "private key".to_owned(),
            false => format!("{}…", self.prefix),
        }
    }
}

/// The keys in a text that could be live: no placeholder, test key or part of a hash. Takes linear
/// time.
pub fn keys_in(text: &str) -> Vec<Key<'_>> {
    let mut is_cued = [CUES.is_none(); SHAPES.len()];
    for found in CUES.iter().flat_map(|finder| finder.find_iter(text)) {
        let shape = cues().nth(found.pattern().as_usize());
        if let Some(is_cued) = shape.and_then(|(_, index)| is_cued.get_mut(index)) {
            *is_cued = true;
        }
    }
    (SHAPES.iter().zip(is_cued))
        .filter(|(shape, is_cued)| shape.is_key && *is_cued)
        .filter_map(|(shape, _)| shape.matches_in(text))
        .flatten()
        .filter_map(|found| live_key(text, found))
        .collect()
}

/// The cues of the keys' shapes, each with its shape's place in the list.
fn cues() -> impl Iterator<Item = (&'static str, usize)> {
    let of = |(index, shape): (usize, &Shape)| shape.cues.iter().map(move |cue| (*cue, index));
    let shapes = SHAPES.iter().enumerate();
    shapes.filter(|(_, shape)| shape.is_key).flat_map(of)
}

fn live_key(text: &str, found: Match) -> Option<Key<'_>> {
    let prefix = text.get(found.start..found.secret.start)?;
    let key = Key {
        // Some shapes take in the character before the key.
        prefix: prefix.trim_start_matches("\\n").trim_start_matches('_'),
        body: text.get(found.secret.clone())?,
    };
    if key.is_private_key() {
        let encoded = key.body.bytes().filter(u8::is_ascii_alphanumeric).count();
        let mut lines = key.body.split(['\n', '\\']);
        return (encoded + 4 >= MIN_PRIVATE_KEY_BYTES && lines.any(could_be_generated))
            .then_some(key);
    }
    let before = text.get(..found.start)?;
    let is_inside_hash = prefix.starts_with(char::is_alphanumeric)
        && before.ends_with(|it: char| it.is_ascii_alphanumeric() || it == '+')
        && !["\\n", "\\r", "\\t"].iter().any(|it| before.ends_with(it));
    let is_made_up =
        is_placeholder(text.get(found.start..found.secret.end)?) || !could_be_generated(key.body);
    (!is_inside_hash && !is_made_up).then_some(key)
}
