//! Proves that a yq expression only reshapes its input.
//!
//! Two programs are called `yq`, one with a language of its own and one that runs jq. Both can load
//! files and read the environment, so only words that are harmless in both pass.

use crate::list::has;
use crate::syntax::is_name_char;

const HARMLESS_WORDS: &str = "add all and any contains del downcase explode false first flatten \
    from_entries group_by has join key keys kind length map map_values match max min not null or \
    path pick reverse select sort sort_by sort_keys split sub tag test to_entries to_json tojson \
    tostring true type unique unique_by upcase with_entries";

pub(crate) fn only_filters(expression: &str) -> bool {
    if expression.contains(['\\', '#', '$', '@']) {
        return false;
    }
    let pieces: Vec<_> = expression.split('"').collect();
    pieces.chunks(2).all(|pair| match pair {
        [code] => has_only_harmless_words(code),
        [code, string] => has_only_harmless_words(code) && surely_opens_string(code, string),
        _ => false,
    })
}

/// A quote right after a field's name is a part of that name, and what follows it is code.
fn surely_opens_string(before: &str, string: &str) -> bool {
    let is_quoted_field = before.ends_with('.') && !string.is_empty() && !string.contains(' ');
    is_quoted_field
        || before.is_empty()
        || before.ends_with([' ', '(', '[', '{', ',', ':', '=', '|'])
}

fn has_only_harmless_words(code: &str) -> bool {
    let mut rest = code;
    while let Some(start) = rest.find(is_name_char) {
        let (before, onward) = rest.split_at(start);
        let is_field = before.ends_with('.') && !before.ends_with("..");
        // A dash inside a field's name is a minus to jq, which then reads a word of its own.
        let length = onward.find(|next| !is_name_char(next));
        let (word, after) = onward.split_at(length.unwrap_or(onward.len()));
        let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
        // After `1.`, a word is no field.
        if (is_number && after.starts_with('.'))
            || !(is_field || is_number || has(HARMLESS_WORDS, word))
        {
            return false;
        }
        rest = after;
    }
    true
}
