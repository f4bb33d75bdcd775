//! Finds the secrets in a text. One pass looks for cue words, and only a cue sets a costly rule to
//! work.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, BuildError};

use crate::shapes::SHAPES;
use crate::{REDACTED, commands, named, names, random};

struct Cues {
    finder: AhoCorasick,
    /// For each of the finder's patterns, its index in [`SHAPES`]; none for a word that may be part
    /// of a name.
    shape_of: Vec<Option<usize>>,
}

static CUES: LazyLock<Result<Cues, BuildError>> = LazyLock::new(|| {
    let of_shapes = SHAPES
        .iter()
        .enumerate()
        .flat_map(|(index, it)| it.cues.iter().map(move |cue| (cue, Some(index))));
    let (cues, shape_of): (Vec<&str>, _) = names::CUES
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

/// Where the secrets are, in no order. None if a rule could not be built, so that nothing is known
/// to be safe.
pub(crate) fn secrets_in(text: &str) -> Option<Vec<Range<usize>>> {
    let mut places = after_cues(text)?;
    // A word alone is an id or a file's name.
    if text.contains([' ', '\t', '\n']) || text.contains("://") {
        commands::find(text, &mut places);
        // A token of a known shape keeps its prefix, which says whose it is.
        let known_ends: BTreeSet<usize> = places.iter().map(|place| place.end).collect();
        let mut random = Vec::new();
        random::find(text, &mut random);
        places.extend(
            random
                .into_iter()
                .filter(|it| !known_ends.contains(&it.end)),
        );
    }
    let mut variables = BTreeSet::new();
    places.retain(|place| {
        let value = text.get(place.clone()).unwrap_or_default();
        let is_literal = text.get(..place.start).is_some_and(|it| it.ends_with("='"));
        if is_reference(value) && !is_literal {
            variables.insert(value.trim_matches(['$', '{', '}']));
            return false;
        }
        !value.is_empty() && value != REDACTED
    });
    if !variables.is_empty() {
        places.extend(assigned_to(&variables, text));
    }
    Some(places)
}

fn after_cues(text: &str) -> Option<Vec<Range<usize>>> {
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

/// The values of variables that are used in a secret's place, as in `K=x; tool --token $K`.
fn assigned_to(variables: &BTreeSet<&str>, text: &str) -> Vec<Range<usize>> {
    let mut values: Vec<Range<usize>> = Vec::new();
    let mut read_to = 0;
    for (at, _) in text.match_indices('=') {
        let name = named::name_around(text, at..at).start..at;
        if at < read_to || !text.get(name).is_some_and(|name| variables.contains(name)) {
            continue;
        }
        if let Some(value) = named::value_at(text, at + 1) {
            read_to = value.end;
            values.push(value);
        }
    }
    values.retain(|value| {
        text.get(value.clone())
            .is_some_and(|it| it != REDACTED && !it.is_empty() && !is_reference(it))
    });
    values
}

/// Whether a value only refers to a secret that is kept elsewhere, as `$TOKEN` and `$(cat file)`
/// do.
fn is_reference(value: &str) -> bool {
    let Some(rest) = value.strip_prefix('$') else {
        let lookups = ["`", "os.environ", "os.getenv(", "process.env."];
        return lookups.iter().any(|lookup| value.starts_with(lookup));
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
