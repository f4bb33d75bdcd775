//! Statements and pipelines.

use super::Parsed;
use super::ast::{Block, Connector, Expression, Pipeline, Source, Stage, Statement};
use super::cursor::{Parser, ends_word};
use crate::list::has;

/// Keywords that start something which is not read.
const OTHER_KEYWORDS: &str = "begin catch class clean configuration data define dynamicparam else \
    elseif end enum filter finally from inlinescript parallel param process sequence switch trap \
    until using var workflow";

impl Parser<'_> {
    /// The statements up to and with `closer`, or to the end of the text.
    pub(super) fn statements(&mut self, closer: Option<char>) -> Parsed<Block> {
        let mut block = Vec::new();
        loop {
            self.skip_lines()?;
            if self.eat(";") {
                continue;
            }
            if self.peek() == closer {
                self.take();
                return Ok(block);
            }
            let statement = self.statement()?;
            let ends_in_brace = !matches!(
                statement,
                Statement::Chain(..) | Statement::Assignment { .. } | Statement::Jump(_)
            );
            block.push(statement);
            self.skip_spaces()?;
            if !ends_in_brace && !self.is_at_statement_end() {
                return self.refuse("an unexpected sign");
            }
        }
    }

    pub(super) fn is_at_statement_end(&self) -> bool {
        self.peek().is_none_or(|next| ";\r\n)}".contains(next))
    }

    pub(super) fn block(&mut self) -> Parsed<Block> {
        self.expect("{")?;
        self.statements(Some('}'))
    }

    pub(super) fn statement(&mut self) -> Parsed<Statement> {
        self.nested(|parser| {
            let start = parser.at;
            match parser.keyword().as_str() {
                "if" => parser.if_statement(),
                "try" => parser.try_statement(),
                "for" => parser.for_loop(),
                "foreach" => parser.foreach_loop(),
                "while" => Ok(Statement::Loop(
                    Vec::new(),
                    vec![parser.condition()?, parser.block()?],
                )),
                "do" => parser.do_loop(),
                "function" => parser.function(start),
                "break" | "continue" => Ok(Statement::Jump(None)),
                "exit" | "return" | "throw" => {
                    Ok(Statement::Jump(parser.optional_chain()?.map(Box::new)))
                }
                word if has(OTHER_KEYWORDS, word) => {
                    parser.refuse("a keyword that is not followed")
                }
                _ => {
                    parser.at = start;
                    parser.chain()
                }
            }
        })
    }

    /// Takes the next word, in lower case, if it has only letters.
    fn keyword(&mut self) -> String {
        let word = self.take_while(|next| next.is_ascii_alphabetic());
        if ends_word(self.peek()) {
            word.to_ascii_lowercase()
        } else {
            String::new()
        }
    }

    /// Takes this keyword if it comes next, on any line.
    fn eat_keyword(&mut self, wanted: &str) -> Parsed<bool> {
        let start = self.at;
        self.skip_lines()?;
        let is_next = self.keyword() == wanted;
        if !is_next {
            self.at = start;
        }
        Ok(is_next)
    }

    /// A pipeline or an assignment in parentheses.
    pub(super) fn condition(&mut self) -> Parsed<Block> {
        self.expect("(")?;
        self.skip_lines()?;
        let inside = self.nested(Self::chain)?;
        self.expect(")")?;
        Ok(vec![inside])
    }

    fn optional_chain(&mut self) -> Parsed<Option<Statement>> {
        self.skip_spaces()?;
        (!self.is_at_statement_end())
            .then(|| self.chain())
            .transpose()
    }

    fn if_statement(&mut self) -> Parsed<Statement> {
        let mut parts = vec![self.condition()?, self.block()?];
        while self.eat_keyword("elseif")? {
            parts.extend([self.condition()?, self.block()?]);
        }
        if self.eat_keyword("else")? {
            parts.push(self.block()?);
        }
        Ok(Statement::Branches(parts))
    }

    fn try_statement(&mut self) -> Parsed<Statement> {
        let mut parts = vec![self.block()?];
        while self.eat_keyword("catch")? {
            self.skip_lines()?;
            if self.peek() == Some('[') {
                self.type_name()?;
            }
            parts.push(self.block()?);
        }
        if self.eat_keyword("finally")? {
            parts.push(self.block()?);
        }
        if parts.len() == 1 {
            return self.refuse("`try` with no `catch`");
        }
        Ok(Statement::Try(parts))
    }

    fn for_loop(&mut self) -> Parsed<Statement> {
        self.expect("(")?;
        let mut clause = |closer| {
            let clause = Vec::from_iter(self.optional_chain()?);
            self.expect(closer).map(|()| clause)
        };
        let (first, condition, step) = (clause(";")?, clause(";")?, clause(")")?);
        Ok(Statement::Loop(first, vec![condition, self.block()?, step]))
    }

    fn foreach_loop(&mut self) -> Parsed<Statement> {
        self.expect("(")?;
        self.skip_lines()?;
        let (Some(variable), true) = (self.variable()?, self.eat_keyword("in")?) else {
            return self.refuse("`foreach` with no variable");
        };
        self.skip_lines()?;
        let items = Box::new(self.chain()?);
        self.expect(")")?;
        Ok(Statement::ForEach {
            variable,
            items,
            body: self.block()?,
        })
    }

    fn do_loop(&mut self) -> Parsed<Statement> {
        let body = self.block()?;
        if !(self.eat_keyword("while")? || self.eat_keyword("until")?) {
            return self.refuse("`do` with no condition");
        }
        Ok(Statement::Loop(Vec::new(), vec![body, self.condition()?]))
    }

    fn function(&mut self, start: usize) -> Parsed<Statement> {
        self.skip_spaces()?;
        let name = self.take_while(|next| next.is_ascii_alphanumeric() || "-_".contains(next));
        if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
            return self.refuse("a function with no plain name");
        }
        let span = self.span_from(start);
        Ok(Statement::Function(self.block()?, span))
    }

    /// An assignment, or pipelines joined by `&&` and `||`.
    fn chain(&mut self) -> Parsed<Statement> {
        let start = self.at;
        let leading = match self.leading_expression()? {
            Some(target) => match self.assignment_operator() {
                Some(operator) if target.is_assignable() => {
                    self.skip_lines()?;
                    let value = Box::new(self.statement()?);
                    return Ok(Statement::Assignment {
                        target,
                        updates: operator != "=",
                        value,
                    });
                }
                Some(_) => return self.refuse("an assignment to what is not one variable"),
                None => Some(target),
            },
            None => None,
        };
        let first = self.pipeline(leading, start)?;
        let mut rest = Vec::new();
        loop {
            let connector = match () {
                () if self.eat("&&") => Connector::And,
                () if self.eat("||") => Connector::Or,
                () => return Ok(Statement::Chain(first, rest)),
            };
            self.skip_lines()?;
            let start = self.at;
            let leading = self.leading_expression()?;
            rest.push((connector, self.pipeline(leading, start)?));
        }
    }

    fn assignment_operator(&mut self) -> Option<&'static str> {
        ["=", "+=", "-=", "*=", "/=", "%="]
            .into_iter()
            .find(|operator| self.eat(operator))
    }

    /// A pipeline that began at `start`, with the expression that leads it if one does.
    fn pipeline(&mut self, leading: Option<Expression>, start: usize) -> Parsed<Pipeline> {
        let mut stages = vec![match leading {
            Some(expression) => self.expression_stage(expression, start)?,
            None => self.command_stage()?,
        }];
        while self.peek() == Some('|') && self.peek_second() != Some('|') {
            self.take();
            self.skip_lines()?;
            stages.push(self.command_stage()?);
        }
        Ok(stages)
    }

    fn expression_stage(&mut self, expression: Expression, start: usize) -> Parsed<Stage> {
        let mut redirects = Vec::new();
        while self.redirect(&mut redirects)? {
            self.skip_spaces()?;
        }
        Ok(Stage {
            source: Source::Expression(expression),
            redirects,
            span: self.span_from(start),
        })
    }
}
