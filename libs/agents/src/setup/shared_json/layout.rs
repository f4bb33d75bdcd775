//! Writes a changed JSON value in the layout of the text that it came from.

use std::collections::HashMap;

use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use serde::Serialize;
use serde_json::ser::PrettyFormatter;
use serde_json::{Map, Value};

const WITH_COMMENTS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
};

/// Parses JSON that may hold comments and trailing commas. Comments alone are an empty object.
pub(in crate::setup) fn parse_with_comments(text: &str) -> Result<Value, String> {
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &WITH_COMMENTS);
    match parsed.map_err(|error| error.to_string())?.value {
        Some(root) => Ok(root.into()),
        None => Ok(Map::new().into()),
    }
}

/// `source` is the text of `old`. Whatever did not change keeps its bytes, so that undoing a change
/// restores the file.
pub(super) fn rewrite(source: &str, old: &Value, new: &Value) -> String {
    let parsed = jsonc_parser::parse_to_ast(source, &CollectOptions::default(), &WITH_COMMENTS);
    let Some(root) = parsed.ok().and_then(|parsed| parsed.value) else {
        return format!("{}{new:#}\n", with_line_end(source));
    };
    let newline = if source.contains("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    let indent = source
        .lines()
        .skip(1)
        .map(leading_space)
        .find(|indent| !indent.is_empty())
        .unwrap_or("  ");
    let layout = Layout {
        source,
        indent,
        newline,
    };
    let (before, after) = (
        layout.text(0, root.start()),
        layout.text(root.end(), source.len()),
    );
    format!("{before}{}{after}", layout.value(&root, old, new, newline))
}

/// What a file with no value holds, such as comments, ready for a value to follow.
fn with_line_end(source: &str) -> String {
    match source.trim_end() {
        "" => String::new(),
        comments => format!("{comments}\n"),
    }
}

fn leading_space(line: &str) -> &str {
    line.strip_suffix(line.trim_start()).unwrap_or_default()
}

struct Layout<'a> {
    source: &'a str,
    indent: &'a str,
    newline: &'a str,
}

/// What stands around the items of an object or array: white space, commas and comments.
struct Spacing {
    before_first: String,
    /// What goes before an item that we add.
    between: String,
    /// For each item's place in the source but the first, all since the item before it.
    gaps: HashMap<usize, String>,
    after_last: String,
}

impl Layout<'_> {
    fn text(&self, start: usize, end: usize) -> &str {
        self.source.get(start..end).unwrap_or_default()
    }

    /// `margin` is the white space before the item that this value belongs to.
    fn value(&self, node: &ast::Value, old: &Value, new: &Value, margin: &str) -> String {
        match (node, old, new) {
            _ if old == new => self.text(node.start(), node.end()).to_owned(),
            (ast::Value::Object(node), Value::Object(old), Value::Object(new)) => {
                self.object(node, old, new, margin)
            }
            (ast::Value::Array(node), Value::Array(old), Value::Array(new)) => {
                self.array(node, old, new, margin)
            }
            _ => self.fresh(new, margin),
        }
    }

    fn object(
        &self,
        node: &ast::Object,
        old: &Map<String, Value>,
        new: &Map<String, Value>,
        margin: &str,
    ) -> String {
        let ranges: Vec<_> = node.properties.iter().map(Ranged::range).collect();
        let spacing = self.spacing(node.range, &ranges, margin);
        // Of a key given twice, agents take the last.
        let in_force: HashMap<_, _> = node
            .properties
            .iter()
            .map(|it| (it.name.as_str(), it.range.start))
            .collect();
        let kept = node.properties.iter().filter_map(|member| {
            let name = member.name.as_str();
            let (old, new) = (old.get(name)?, new.get(name)?);
            let new = if in_force.get(name) == Some(&member.range.start) {
                new
            } else {
                old
            };
            let key = self.text(member.start(), member.value.start());
            Some((
                Some(member.start()),
                format!(
                    "{key}{}",
                    self.value(&member.value, old, new, &spacing.between)
                ),
            ))
        });
        let added = new
            .iter()
            .filter(|(name, _)| !old.contains_key(*name))
            .map(|(name, value)| {
                (
                    None,
                    format!(
                        "{}: {}",
                        Value::from(name.as_str()),
                        self.fresh(value, &spacing.between)
                    ),
                )
            });
        format!("{{{}}}", self.join(kept.chain(added), &spacing))
    }

    fn array(&self, node: &ast::Array, old: &[Value], new: &[Value], margin: &str) -> String {
        let ranges: Vec<_> = node.elements.iter().map(Ranged::range).collect();
        let spacing = self.spacing(node.range, &ranges, margin);
        let places: HashMap<_, _> = old.iter().zip(&ranges).collect();
        let items = new.iter().map(|item| match places.get(item) {
            Some(range) => (
                Some(range.start),
                self.text(range.start, range.end).to_owned(),
            ),
            None => (None, self.fresh(item, &spacing.between)),
        });
        format!("[{}]", self.join(items, &spacing))
    }

    fn spacing(&self, container: Range, items: &[Range], margin: &str) -> Spacing {
        let (Some(first), Some(last)) = (items.first(), items.last()) else {
            let (inner, outer) = if margin.contains('\n') {
                (format!("{margin}{}", self.indent), margin)
            } else {
                (String::new(), "")
            };
            let comments = self
                .text(container.start + 1, container.end.saturating_sub(1))
                .trim_end();
            // A line comment must not swallow what follows it.
            let line_end = if comments.is_empty() || inner.contains('\n') {
                ""
            } else {
                self.newline
            };
            return Spacing {
                before_first: format!("{comments}{line_end}{inner}"),
                between: inner,
                gaps: HashMap::new(),
                after_last: outer.to_owned(),
            };
        };
        let gap = |(before, item): (&Range, &Range)| {
            (item.start, self.text(before.end, item.start).to_owned())
        };
        Spacing {
            before_first: self.text(container.start + 1, first.start).to_owned(),
            between: last_line_break(self.space_before(last.start)).to_owned(),
            gaps: items.iter().zip(items.iter().skip(1)).map(gap).collect(),
            after_last: self
                .text(last.end, container.end.saturating_sub(1))
                .to_owned(),
        }
    }

    fn space_before(&self, offset: usize) -> &str {
        self.text(self.text(0, offset).trim_end().len(), offset)
    }

    /// Each item comes with its place in the source, if it had one.
    fn join(
        &self,
        items: impl Iterator<Item = (Option<usize>, String)>,
        spacing: &Spacing,
    ) -> String {
        let mut joined = String::new();
        for (place, item) in items {
            if joined.is_empty() {
                joined.push_str(&spacing.before_first);
            } else if let Some(gap) = place.and_then(|offset| spacing.gaps.get(&offset)) {
                joined.push_str(gap);
            } else {
                joined.push(',');
                joined.push_str(&spacing.between);
            }
            joined.push_str(&item);
        }
        if !joined.is_empty() {
            return joined + &spacing.after_last;
        }
        // With no item left, only comments stay.
        let after_last = spacing
            .after_last
            .strip_prefix(',')
            .unwrap_or(&spacing.after_last);
        let rest = format!("{}{after_last}", spacing.before_first.trim_end());
        if rest.trim().is_empty() {
            String::new()
        } else {
            rest
        }
    }

    /// What we add takes a line for each item even in a file of one line, so that a reviewer can
    /// read it.
    fn fresh(&self, value: &Value, margin: &str) -> String {
        let mut pretty = Vec::new();
        let formatter = PrettyFormatter::with_indent(self.indent.as_bytes());
        // Writing plain data to memory cannot fail.
        _ = value.serialize(&mut serde_json::Serializer::with_formatter(
            &mut pretty,
            formatter,
        ));
        String::from_utf8_lossy(&pretty).replace(
            '\n',
            if margin.contains('\n') {
                margin
            } else {
                self.newline
            },
        )
    }
}

/// White space without its blank lines.
fn last_line_break(space: &str) -> &str {
    let start = space
        .rfind("\r\n")
        .or_else(|| space.rfind('\n'))
        .unwrap_or(0);
    space.get(start..).unwrap_or(space)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{parse_with_comments, rewrite};

    #[test]
    fn comments_outlive_a_change_and_its_undoing() {
        let sources = [
            "// top\n{\n  // first\n  \"a\": 1, // after a\n  /* b */ \"b\": 2 // last\n}\n",
            "{\n  \"a\": [1, /* two */ 2],\n}\n",
            "{\n  // nothing yet\n}\n",
        ];
        for source in sources {
            let old = parse_with_comments(source).unwrap();
            let mut new = old.clone();
            new["hooks"] = json!({"Stop": [1]});
            let changed = rewrite(source, &old, &new);
            assert_eq!(parse_with_comments(&changed).unwrap(), new, "{changed}");
            assert_eq!(rewrite(&changed, &new, &old), source);
        }
    }
}
