//! Which requests of `gh api` only read.

use crate::list::has;
use crate::programs::run::Run;
use crate::programs::{CommandLine, Flag};
use crate::syntax::is_name_char;
use crate::values::Argument;

const METHOD: &str = "-X --method";
const FIELDS: &str = "-f -F --field --raw-field";

/// Whether the request may change something, or go to another host. A method that is named is
/// judged as a flag's value.
pub(crate) fn may_change(run: &Run) -> bool {
    let line = run.line;
    let is_elsewhere =
        |url: &str| url.contains("://") && !url.starts_with("https://api.github.com/");
    if line
        .operands
        .iter()
        .any(|endpoint| is_elsewhere(&endpoint.argument.text) && !run.spells(endpoint.at))
    {
        return true;
    }
    let unspelt = |names: &'static str| {
        line.flags
            .iter()
            .filter(move |flag| has(names, &flag.name) && !run.spells(flag.at))
    };
    let has_body_file = unspelt("--input").next().is_some();
    let mut fields = unspelt(FIELDS).filter_map(|flag| flag.value.as_ref());
    if is_graphql(line) {
        return has_body_file || fields.any(may_be_mutation);
    }
    // With a field or a body, the method is POST unless another is named.
    !line.has_flag(METHOD) && (has_body_file || fields.next().is_some())
}

/// A query is sent by POST too, so that method says nothing there.
pub(crate) fn posts_to_graphql(line: &CommandLine, flag: &Flag) -> bool {
    let is_post = flag
        .value
        .as_ref()
        .is_some_and(|method| method.text == "POST");
    is_post && line.name == "gh api" && is_graphql(line)
}

fn is_graphql(line: &CommandLine) -> bool {
    let endpoint = line.operands.first();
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
