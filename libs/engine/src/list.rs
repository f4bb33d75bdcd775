//! Tables keep their lists as strings with spaces between the items, which reads well and costs
//! nothing at start.

pub(crate) fn has(list: &str, item: &str) -> bool {
    // Splitting bytes is several times faster than splitting a `str`, and this is the engine's
    // hottest loop.
    list.as_bytes()
        .split(|byte| *byte == b' ')
        .any(|listed| listed.len() == item.len() && listed.iter().eq(item.as_bytes()))
}

pub(crate) fn has_prefix_of(list: &str, text: &str) -> bool {
    list.as_bytes().split(|byte| *byte == b' ').any(|prefix| {
        prefix.first() == text.as_bytes().first() && text.as_bytes().starts_with(prefix)
    })
}
