//! Which requests of `gh api` and `glab api` only read.

use crate::list::has;
use crate::programs::run::Run;
use crate::programs::stakes::grave_words::risk_of_word;
use crate::programs::{CommandLine, Flag, Risk, Stake};
use crate::syntax::is_name_char;
use crate::values::Argument;

const METHOD: &str = "-X --method";
const FIELDS: &str = "-f -F --field --raw-field";

/// What the request may change, unless it only reads. A method that is named is judged as a flag's
/// value.
pub(crate) fn change(run: &Run) -> Option<Risk> {
    const CHANGES: Risk = Risk::new(Stake::Changes, "can change something on the server");
    let line = run.line;
    let unspelt = |names: &'static str| {
        line.flags
            .iter()
            .filter(move |flag| has(names, &flag.name) && !run.spells(flag.at))
    };
    let has_body_file = unspelt("--input").next().is_some();
    let mut fields = unspelt(FIELDS).filter_map(|flag| flag.value.as_ref());
    if is_graphql(line) {
        let mutation = fields.find(|field| may_be_mutation(field));
        let grave = mutation.and_then(|field| grave_mutation(&field.text));
        return grave.or((has_body_file || mutation.is_some()).then_some(CHANGES));
    }
    // With a field or a body, the method is POST unless another is named.
    (!line.has_flag(METHOD) && (has_body_file || fields.next().is_some())).then_some(CHANGES)
}

/// A mutation is named by its verb, as in `deleteRef(input: …)`.
fn grave_mutation(document: &str) -> Option<Risk> {
    let heads = document.split('(').map(str::trim_end);
    let mut names = heads.filter_map(|head| head.rsplit(|next| !is_name_char(next)).next());
    names.find_map(|name| match name.split(char::is_uppercase).next()? {
        "merge" => Some(Risk::new(Stake::Publishes, "merges on the server")),
        verb => risk_of_word(verb),
    })
}

/// A query is sent by POST too, so that method says nothing there.
pub(crate) fn posts_to_graphql(line: &CommandLine, flag: &Flag) -> bool {
    let is_post = flag
        .value
        .as_ref()
        .is_some_and(|method| method.text == "POST");
    is_post && line.name.ends_with(" api") && is_graphql(line)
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
