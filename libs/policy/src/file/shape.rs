//! Checks keys, types and ranges against the generated schema, so that editors and we find the same
//! mistakes.

use std::collections::HashSet;

use jsonc_parser::ast::{self, Value as Node};
use jsonc_parser::common::Ranged;
use serde_json::Value as Schema;

use super::error::Mistake;

/// Names less alike than this are not offered as what the author meant.
const LEAST_LIKENESS: f64 = 0.5;

pub(super) fn check(node: &Node, schema: &Schema, name: &str) -> Result<(), Mistake> {
    check_type(node, schema, name)?;
    match node {
        Node::Object(object) => check_members(object, schema),
        Node::Array(array) => {
            let (items, name) = (
                schema.get("items").unwrap_or(&Schema::Null),
                format!("each item of {name}"),
            );
            array
                .elements
                .iter()
                .try_for_each(|element| check(element, items, &name))
        }
        Node::StringLit(string) => {
            let choices: Vec<_> = names(schema, "enum").collect();
            if choices.is_empty() || choices.contains(&&*string.value) {
                return Ok(());
            }
            let message = format!(
                "unknown value `{}`: {name} must be one of {}",
                string.value,
                listed(&choices)
            );
            Err(Mistake::at(
                string.range,
                message,
                suggestion(&string.value, &choices),
            ))
        }
        Node::NumberLit(number) => check_range(number, schema, name),
        Node::BooleanLit(_) | Node::NullKeyword(_) => Ok(()),
    }
}

fn check_type(node: &Node, schema: &Schema, name: &str) -> Result<(), Mistake> {
    let fits = |wanted: &str| match node {
        Node::Object(_) => wanted == "object",
        Node::Array(_) => wanted == "array",
        Node::StringLit(_) => wanted == "string",
        Node::NumberLit(number) => {
            wanted == "number" || wanted == "integer" && number.value.parse::<i64>().is_ok()
        }
        Node::BooleanLit(_) => wanted == "boolean",
        Node::NullKeyword(_) => wanted == "null",
    };
    if names(schema, "type").any(fits) {
        return Ok(());
    }
    let (wanted, help) = match names(schema, "type").next() {
        Some("object") => ("an object", "write it in braces: `{\"key\": ...}`"),
        Some("array") => (
            "a list",
            "write it in brackets, as `[\"a\", \"b\"]`, or `[]` for none",
        ),
        Some("string") => ("a string", "write it in double quotes"),
        Some("boolean") => ("`true` or `false`", "write it without quotes"),
        Some("integer") => (
            "a whole number",
            "write it without quotes or a decimal point",
        ),
        _ => ("a number", "write it without quotes"),
    };
    Err(Mistake::at(
        node.range(),
        format!("{name} must be {wanted}"),
        help,
    ))
}

fn check_members(object: &ast::Object, schema: &Schema) -> Result<(), Mistake> {
    let known = schema.get("properties").and_then(Schema::as_object);
    let mut seen = HashSet::new();
    for member in &object.properties {
        let key = member.name.as_str();
        let Some(member_schema) = known.and_then(|known| known.get(key)) else {
            let keys: Vec<_> = known
                .into_iter()
                .flatten()
                .map(|(key, _)| key.as_str())
                .collect();
            return Err(Mistake::at(
                member.name.range(),
                format!("unknown key `{key}`"),
                suggestion(key, &keys),
            ));
        };
        if !seen.insert(key) {
            return Err(Mistake::at(
                member.name.range(),
                format!("duplicate key `{key}`"),
                "merge the two into one",
            ));
        }
        check(&member.value, member_schema, &format!("`{key}`"))?;
    }
    match names(schema, "required").find(|key| !seen.contains(key)) {
        Some(key) => Err(Mistake::at(
            object.range,
            format!("the key `{key}` is missing"),
            "add it",
        )),
        None => Ok(()),
    }
}

fn check_range(number: &ast::NumberLit, schema: &Schema, name: &str) -> Result<(), Mistake> {
    let value = number.value.parse::<f64>().unwrap_or(f64::NAN);
    let bound = |key: &str| schema.get(key).and_then(Schema::as_f64);
    let broken = [
        bound("minimum")
            .filter(|least| value < *least)
            .map(|least| format!("at least {least}")),
        bound("exclusiveMinimum")
            .filter(|least| value <= *least)
            .map(|least| format!("more than {least}")),
        bound("maximum")
            .filter(|most| value > *most)
            .map(|most| format!("at most {most}")),
    ];
    match broken.into_iter().flatten().next() {
        Some(rule) => Err(Mistake::at(
            number.range,
            format!("{name} is out of range"),
            format!("make it {rule}"),
        )),
        None => Ok(()),
    }
}

/// The strings under a schema keyword, which may hold one or a list.
fn names<'a>(schema: &'a Schema, keyword: &str) -> impl Iterator<Item = &'a str> {
    let value = schema.get(keyword);
    value
        .and_then(Schema::as_array)
        .into_iter()
        .flatten()
        .chain(value)
        .filter_map(Schema::as_str)
}

fn suggestion(typed: &str, choices: &[&str]) -> String {
    let typed: String = typed.to_lowercase().chars().take(64).collect();
    let likeness = |choice: &str| strsim::normalized_damerau_levenshtein(&typed, choice);
    match choices
        .iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
    {
        Some(nearest) if likeness(nearest) >= LEAST_LIKENESS => {
            format!("did you mean `{nearest}`?")
        }
        _ => format!("remove it, or use one of {}", listed(choices)),
    }
}

fn listed(choices: &[&str]) -> String {
    format!("`{}`", choices.join("`, `"))
}
