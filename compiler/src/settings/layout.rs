//! Writes a changed JSON value in the layout of the text that it came from.

use std::collections::HashMap;

use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::{CollectOptions, ast};
use scout_policy::STRICT_JSON;
use serde::Serialize;
use serde_json::ser::PrettyFormatter;
use serde_json::{Map, Value};

/// `source` is the text of `old`. Whatever did not change keeps its bytes, so that undoing a change restores the file.
pub(super) fn rewrite(source: &str, old: &Value, new: &Value) -> String {
    let parsed = jsonc_parser::parse_to_ast(source, &CollectOptions::default(), &STRICT_JSON);
    let Some(root) = parsed.ok().and_then(|parsed| parsed.value) else {
        return format!("{new:#}\n");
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

fn leading_space(line: &str) -> &str {
    line.strip_suffix(line.trim_start()).unwrap_or_default()
}

struct Layout<'a> {
    source: &'a str,
    indent: &'a str,
    newline: &'a str,
}

/// The white space inside an object or array.
struct Spacing {
    before_first: String,
    between: String,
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
        // Of a key given twice, Claude Code takes the last.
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
            return Spacing {
                before_first: inner.clone(),
                between: inner,
                after_last: outer.to_owned(),
            };
        };
        Spacing {
            before_first: self.space_before(first.start).to_owned(),
            between: last_line_break(self.space_before(last.start)).to_owned(),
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
            } else {
                joined.push(',');
                joined.push_str(place.map_or(&spacing.between, |offset| self.space_before(offset)));
            }
            joined.push_str(&item);
        }
        if joined.is_empty() {
            joined
        } else {
            joined + &spacing.after_last
        }
    }

    /// What we add takes a line for each item even in a file of one line, so that a reviewer can read it.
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
