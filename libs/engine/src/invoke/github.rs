//! Which requests of `gh api` only read.

use super::Run;
use crate::list::has;
use crate::programs::{Flag, Reading};
use crate::shell::Argument;
use crate::syntax::is_name_char;

const METHOD: &str = "-X --method";
const FIELDS: &str = "-f -F --field --raw-field";

/// Whether the request may change something, or go to another host. A method that is named is judged as a flag's value.
pub(super) fn may_change(run: &Run) -> bool {
    let reading = run.reading;
    let is_elsewhere =
        |url: &str| url.contains("://") && !url.starts_with("https://api.github.com/");
    if reading
        .operands
        .iter()
        .any(|endpoint| is_elsewhere(&endpoint.argument.text) && !run.spells(endpoint.at))
    {
        return true;
    }
    let unspelt = |names: &'static str| {
        reading
            .flags
            .iter()
            .filter(move |flag| has(names, &flag.name) && !run.spells(flag.at))
    };
    let has_body_file = unspelt("--input").next().is_some();
    let mut fields = unspelt(FIELDS).filter_map(|flag| flag.value.as_ref());
    if is_graphql(reading) {
        return has_body_file || fields.any(may_be_mutation);
    }
    // With a field or a body, the method is POST unless another is named.
    !reading.has_flag(METHOD) && (has_body_file || fields.next().is_some())
}

/// A query is sent by POST too, so that method says nothing there.
pub(super) fn posts_to_graphql(reading: &Reading, flag: &Flag) -> bool {
    let is_post = flag
        .value
        .as_ref()
        .is_some_and(|method| method.text == "POST");
    is_post && reading.name == "gh api" && is_graphql(reading)
}

fn is_graphql(reading: &Reading) -> bool {
    let endpoint = reading.operands.first();
    endpoint.is_some_and(|endpoint| {
        has(
            "graphql /graphql https://api.github.com/graphql",
            &endpoint.argument.text,
        )
    })
}

fn may_be_mutation(field: &Argument) -> bool {
    let Some(document) = field.text.strip_prefix("query=") else {
        return false;
    };
    let is_from_file = document.starts_with('@');
    is_from_file
        || document
            .split(|next| !is_name_char(next))
            .any(|word| word == "mutation")
}
