//! JSON as agents write it.

use std::borrow::Cow;

/// Replaces each lone surrogate escape with U+FFFD, as JavaScript does when it hands such text to
/// the system.
pub fn well_formed(json: &str) -> Cow<'_, str> {
    let unit_at =
        |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut mended = Cow::Borrowed(json);
    let mut resume = 0;
    for (at, _) in json.match_indices('\\') {
        if at < resume {
            continue;
        }
        resume = at + 2;
        match unit_at(at) {
            Some(0xd800..=0xdbff) if matches!(unit_at(at + 6), Some(0xdc00..=0xdfff)) => {
                resume = at + 12
            }
            Some(0xd800..=0xdfff) => mended.to_mut().replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
    }
    mended
}

#[cfg(test)]
mod tests {
    use super::well_formed;

    #[test]
    fn only_lone_surrogates_are_replaced() {
        assert_eq!(
            well_formed(r"\ud83d\ude00 \\ud800 \u00e9"),
            r"\ud83d\ude00 \\ud800 \u00e9"
        );
        assert_eq!(
            well_formed(r"\ud800 \udc00 \ud800\ud83d\ude00"),
            r"\ufffd \ufffd \ufffd\ud83d\ude00"
        );
    }
}
