//! Multiplying out a glob's braces, for the formats that have none.

/// The globs that `{a,b}` groups stand for, in order. None when there are more than `limit`.
pub fn expand(glob: &str, limit: usize) -> Option<Vec<String>> {
    let mut expanded = Vec::new();
    let mut pending = vec![glob.to_owned()];
    while let Some(glob) = pending.pop() {
        let Some((before, choices, after)) = innermost_group(&glob) else {
            expanded.push(glob);
            continue;
        };
        for choice in choices.rsplit(',') {
            if expanded.len() + pending.len() >= limit {
                return None;
            }
            pending.push(format!("{before}{choice}{after}"));
        }
    }
    Some(expanded)
}

/// One glob that matches at least as much, with `*` in place of each group.
pub fn widen(glob: &str) -> String {
    let mut widened = glob.to_owned();
    while let Some((before, _, after)) = innermost_group(&widened) {
        widened = format!("{before}*{after}");
    }
    widened
}

/// The text before, inside and after the group that the first closing brace ends.
fn innermost_group(glob: &str) -> Option<(&str, &str, &str)> {
    let (head, after) = glob.split_once('}')?;
    let (before, choices) = head.rsplit_once('{')?;
    Some((before, choices, after))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_multiply_in_order_up_to_the_limit() {
        assert_eq!(expand("{a,b}.{c,}", 4).unwrap(), ["a.c", "a.", "b.c", "b."]);
        assert_eq!(expand("{a,b}.{c,}", 3), None);
        assert_eq!(expand("a}{", 1).unwrap(), ["a}{"]);
        assert_eq!(widen("x/{a,b{c,d}}.{e,f}"), "x/*.*");
    }
}
