//! The syntax tree.

use crate::Span;
use std::cell::OnceCell;
use std::rc::Rc;

pub(crate) type List = Vec<Chain>;

/// Pipelines joined by `&&` and `||`.
#[derive(Debug)]
pub(crate) struct Chain {
    pub first: Pipeline,
    pub rest: Vec<(Connector, Pipeline)>,
    pub background: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Connector {
    And,
    Or,
}

#[derive(Debug)]
pub(crate) struct Pipeline {
    pub negated: bool,
    pub stages: Vec<Command>,
}

#[derive(Debug)]
pub(crate) struct Command {
    pub form: Form,
    pub redirects: Vec<Redirect>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Form {
    Simple(Simple),
    Group(List),
    Subshell(List),
    If {
        branches: Vec<(List, List)>,
        otherwise: List,
    },
    /// `while` and `until`.
    While {
        condition: List,
        body: List,
    },
    /// `for` and `select`. Without `items` the values are not in the text.
    For {
        name: String,
        items: Option<Vec<Word>>,
        interactive: bool,
        body: List,
    },
    ArithmeticFor {
        header: Word,
        body: List,
    },
    Case {
        subject: Word,
        arms: Vec<Arm>,
    },
    Function {
        name: String,
        body: Rc<Command>,
    },
    Conditional(Vec<Test>),
    Arithmetic(Word),
    Coprocess(Box<Command>),
}

#[derive(Debug, Default)]
pub(crate) struct Simple {
    pub assignments: Vec<Assignment>,
    pub words: Vec<Word>,
    /// The `name=value` arguments of `export` and its kin.
    pub declared: Vec<Assignment>,
}

#[derive(Debug)]
pub(crate) struct Arm {
    pub patterns: Vec<Word>,
    pub body: List,
    pub falls_through: bool,
}

/// One test inside `[[ ]]`.
#[derive(Debug)]
pub(crate) struct Test {
    pub operator: String,
    pub operands: Vec<Word>,
}

#[derive(Debug)]
pub(crate) struct Assignment {
    pub name: String,
    pub subscript: Option<Word>,
    pub appends: bool,
    pub value: Assigned,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Assigned {
    Scalar(Word),
    Array(Vec<Word>),
}

#[derive(Debug)]
pub(crate) struct Redirect {
    pub descriptor: Descriptor,
    pub target: Target,
    /// The operator is `>>`.
    pub appends: bool,
    pub span: Span,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Descriptor {
    Number(u32),
    /// `&>`: standard output and standard error.
    Outputs,
    /// `{name}>`: a fresh descriptor, stored in a variable.
    Named(String),
}

#[derive(Debug)]
pub(crate) enum Target {
    Read(Word),
    Write(Word),
    ReadWrite(Word),
    Duplicate(Word),
    HereString(Word),
    /// Filled in when the parser reaches the end of the line.
    Heredoc(Rc<OnceCell<Word>>),
}

#[derive(Debug)]
pub(crate) struct Word {
    pub parts: Vec<Part>,
    pub span: Span,
}

impl Word {
    /// The text of a word written with no quoting or expansion.
    pub(crate) fn bare(&self) -> Option<&str> {
        match self.parts.as_slice() {
            [Part::Bare(text)] => Some(text),
            _ => None,
        }
    }

    /// Whether it is just `$name` or `${name:-}`.
    pub(crate) fn is_lone_variable(&self) -> bool {
        let [Part::Expansion { expansion, .. }] = self.parts.as_slice() else {
            return false;
        };
        match &**expansion {
            Expansion::Parameter(Parameter {
                name,
                subscript: None,
                operation,
            }) => {
                let has_no_operand =
                    matches!(operation, Operation::Default(word) if word.parts.is_empty());
                super::is_name(name) && (has_no_operand || matches!(operation, Operation::Value))
            }
            _ => false,
        }
    }

    pub(crate) fn has_substitution(&self) -> bool {
        self.parts.iter().any(
            |part| matches!(part, Part::Expansion { expansion, .. } if matches!(**expansion, Expansion::Command(_))),
        )
    }

    pub(crate) fn is_quoted(&self) -> bool {
        self.parts
            .iter()
            .all(|part| matches!(part, Part::Quoted(_) | Part::Expansion { quoted: true, .. }))
    }

    /// The text of a word that has no expansion, quotes removed.
    pub(crate) fn literal(&self) -> Option<String> {
        let texts = self.parts.iter().map(|part| match part {
            Part::Bare(text) | Part::Quoted(text) => Some(text.as_str()),
            Part::Expansion { .. } => None,
        });
        texts.collect()
    }
}

#[derive(Debug)]
pub(crate) enum Part {
    Bare(String),
    Quoted(String),
    Expansion {
        expansion: Box<Expansion>,
        quoted: bool,
    },
}

#[derive(Debug)]
pub(crate) enum Expansion {
    Parameter(Parameter),
    Command(List),
    Process(List),
    Arithmetic(Word),
    /// Text that depends on the shell or the locale, such as `$'\xff'`.
    Unsure,
}

#[derive(Debug)]
pub(crate) struct Parameter {
    pub name: String,
    pub subscript: Option<Word>,
    pub operation: Operation,
}

impl Parameter {
    /// Whether it gives a word for each element, even inside quotes.
    pub(crate) fn is_many(&self) -> bool {
        let all = self.subscript.as_ref().and_then(Word::literal);
        matches!(all.as_deref().unwrap_or(&self.name), "@" | "*")
    }
}

#[derive(Debug)]
pub(crate) enum Operation {
    Value,
    Length,
    /// `:-` and `-`
    Default(Word),
    /// `:=` and `=`
    Assign(Word),
    /// `:?` and `?`
    Require(Word),
    /// `:+` and `+`
    Alternative(Word),
    /// `#`, `##`, `%` and `%%`
    Trim {
        from_end: bool,
        longest: bool,
        pattern: Word,
    },
    /// `:offset:length`
    Slice(Word),
    /// Replacement, case changes, and zsh's `$name:h`.
    Rewrite(Word),
    /// Indirection, `@P` and zsh's flags, which can run what a value holds.
    Evaluate(Word),
}
