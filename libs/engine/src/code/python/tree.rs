//! A node of the syntax tree, together with its text.

use super::Refusal;

/// A piece of the program. Its kinds and fields are those of the `tree-sitter-python` grammar.
#[derive(Clone, Copy)]
pub(super) struct Node<'t> {
    node: tree_sitter::Node<'t>,
    source: &'t str,
}

impl<'t> Node<'t> {
    pub(super) fn root(tree: &'t tree_sitter::Tree, source: &'t str) -> Self {
        let node = tree.root_node();
        Self { node, source }
    }

    pub(super) fn kind(self) -> &'static str {
        self.node.kind()
    }

    pub(super) fn start(self) -> usize {
        self.node.start_byte()
    }

    pub(super) fn end(self) -> usize {
        self.node.end_byte()
    }

    pub(super) fn text(self) -> &'t str {
        self.source.get(self.node.byte_range()).unwrap_or_default()
    }

    /// All children, with punctuation, keywords and comments.
    pub(super) fn children(self) -> Vec<Self> {
        let mut cursor = self.node.walk();
        let children = self.node.children(&mut cursor);
        children.map(|node| Self { node, ..self }).collect()
    }

    /// The children that are statements, expressions or parts of them.
    pub(super) fn parts(self) -> Vec<Self> {
        let mut parts = self.children();
        parts.retain(|part| part.node.is_named() && !part.node.is_extra());
        parts
    }

    pub(super) fn optional_field(self, name: &str) -> Option<Self> {
        let node = self.node.child_by_field_name(name)?;
        Some(Self { node, ..self })
    }

    pub(super) fn field(self, name: &str) -> Result<Self, Refusal> {
        self.optional_field(name).ok_or(Refusal::Syntax)
    }

    /// Whether this is `*items` or `**options`, which stand for any number of values.
    ///
    /// The text decides, because the grammar may read `*a.b()` as a call of `(*a).b`.
    pub(super) fn is_starred(self) -> bool {
        self.text().starts_with('*') || self.kind() == "parenthesized_list_splat"
    }
}

/// The arguments of a call.
pub(super) struct Arguments<'t> {
    pub positional: Vec<Node<'t>>,
    pub keywords: Vec<(&'t str, Node<'t>)>,
}

impl<'t> Arguments<'t> {
    pub(super) fn of(call: Node<'t>) -> Result<Self, Refusal> {
        let list = call.field("arguments")?;
        let parts = match list.kind() {
            "argument_list" => list.parts(),
            _ => vec![list],
        };
        let mut positional = Vec::new();
        let mut keywords = Vec::new();
        for part in parts {
            if part.kind() == "keyword_argument" {
                keywords.push((part.field("name")?.text(), part.field("value")?));
            } else {
                positional.push(part);
            }
        }
        Ok(Self {
            positional,
            keywords,
        })
    }

    pub(super) fn has_starred(&self) -> bool {
        self.positional.iter().any(|argument| argument.is_starred())
    }

    /// The arguments, if each is one value and none has a keyword.
    pub(super) fn plain(&self) -> Option<&[Node<'t>]> {
        let is_plain = self.keywords.is_empty() && !self.has_starred();
        is_plain.then_some(self.positional.as_slice())
    }

    /// What the parameter with this position and name is given.
    pub(super) fn given_for(&self, position: usize, name: &str) -> Option<Node<'t>> {
        let by_keyword = self.keywords.iter().find(|(keyword, _)| *keyword == name);
        let by_position = self.positional.get(position).copied();
        by_position.or(by_keyword.map(|(_, value)| *value))
    }

    pub(super) fn values(&self) -> impl Iterator<Item = Node<'t>> {
        let by_keyword = self.keywords.iter().map(|(_, value)| *value);
        self.positional.iter().copied().chain(by_keyword)
    }
}
