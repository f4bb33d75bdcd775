//! The tree of a PowerShell script. It keeps only what bears on effects and values.

use crate::Span;

/// The statements between braces.
pub(in crate::powershell) type Block = Vec<Statement>;

/// One statement.
#[derive(Debug)]
pub(in crate::powershell) enum Statement {
    /// Pipelines joined by `&&` or `||`.
    Chain(Pipeline, Vec<(Connector, Pipeline)>),
    Assignment {
        target: Expression,
        /// The operator is `+=` or one of its kin.
        updates: bool,
        value: Box<Statement>,
    },
    /// `if`: conditions and bodies in order, of which any may be skipped.
    Branches(Vec<Block>),
    /// The body of `try`, and then those of `catch` and `finally`.
    Try(Vec<Block>),
    /// `for`, `while` or `do`: what runs once, and then the parts that repeat.
    Loop(Block, Vec<Block>),
    ForEach {
        variable: Variable,
        items: Box<Statement>,
        body: Block,
    },
    /// `return`, `exit`, `throw`, `break` or `continue`, with its value.
    Jump(Option<Box<Statement>>),
    Function(Block, Span),
}

/// What joins two pipelines.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::powershell) enum Connector {
    And,
    Or,
}

/// Stages joined by `|`.
pub(in crate::powershell) type Pipeline = Vec<Stage>;

/// One stage of a pipeline.
#[derive(Debug)]
pub(in crate::powershell) struct Stage {
    pub source: Source,
    /// The files that its streams are sent to.
    pub redirects: Vec<Expression>,
    pub span: Span,
}

/// What a stage runs. Only the first may be an expression.
#[derive(Debug)]
pub(in crate::powershell) enum Source {
    Expression(Expression),
    Command(Command),
}

/// A cmdlet, a program or a script block, with its arguments.
#[derive(Debug)]
pub(in crate::powershell) struct Command {
    pub name: Expression,
    /// It follows `.`, and so runs in the caller's scope.
    pub is_sourced: bool,
    pub elements: Vec<Element>,
}

/// What follows a command's name.
#[derive(Debug)]
pub(in crate::powershell) enum Element {
    /// `-Name`, or `-Name:value`.
    Parameter {
        name: String,
        value: Option<Expression>,
        span: Span,
    },
    /// `--`
    EndOfParameters(Span),
    Argument(Expression),
}

/// An expression and its place.
#[derive(Debug)]
pub(in crate::powershell) struct Expression {
    pub form: Form,
    pub span: Span,
}

/// The kinds of expression.
#[derive(Debug)]
pub(in crate::powershell) enum Form {
    Text(Vec<Part>, Quoting),
    Number,
    Variable(Variable),
    /// `@name`, which spreads a variable into parameters.
    Splat(Variable),
    /// `a, b`
    List(Vec<Expression>),
    /// `(…)` or `$(…)`
    Group(Block),
    /// `@(…)`
    Array(Block),
    /// `@{…}`
    Table(Vec<(Expression, Statement)>),
    ScriptBlock(Block),
    /// `[name]`, in lower case.
    Type(String),
    Cast(String, Box<Expression>),
    /// An operator such as `-not`.
    Unary(Box<Expression>),
    /// `++` or `--`
    Step(Box<Expression>),
    /// Operands with the operators between them, in lower case. Precedence is not kept.
    Operation(Box<Expression>, Vec<(String, Expression)>),
    /// A value and what is taken from it, step by step.
    Access(Box<Expression>, Vec<Accessor>),
}

/// How a text was written, which decides whether its wildcards are expanded for a program.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::powershell) enum Quoting {
    Bare,
    /// A bare word with quotes or escapes in it.
    Mixed,
    Quoted,
}

/// A piece of a text.
#[derive(Debug)]
pub(in crate::powershell) enum Part {
    Literal(String),
    Expansion(Expression),
}

/// `$name`, or `$drive:name`.
#[derive(Debug)]
pub(in crate::powershell) struct Variable {
    /// In lower case.
    pub drive: Option<String>,
    pub name: String,
    pub span: Span,
}

/// One step of an [`Form::Access`].
#[derive(Debug)]
pub(in crate::powershell) enum Accessor {
    Index(Expression),
    Member {
        /// In lower case.
        name: String,
        /// It follows `::`.
        is_static: bool,
        /// A method's arguments. A property has none.
        arguments: Option<Vec<Expression>>,
    },
}

impl Expression {
    /// The text, if the expression is one with nothing to expand.
    pub(in crate::powershell) fn literal(&self) -> Option<&str> {
        match &self.form {
            Form::Text(parts, _) => match parts.as_slice() {
                [] => Some(""),
                [Part::Literal(text)] => Some(text),
                _ => None,
            },
            _ => None,
        }
    }
}
