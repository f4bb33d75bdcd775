//! Groups, loops, conditionals and functions.

use super::ast::{Arm, Command, Form, List, Word};
use super::cursor::{Parsed, Parser};
use super::{Problem, is_name, is_name_char};
use std::rc::Rc;

impl Parser<'_> {
    pub(super) fn sees_compound(&mut self) -> bool {
        self.sees("(")
            || self.sees_keyword(&["{", "if", "while", "until", "for", "select", "case", "[["])
    }

    pub(super) fn compound_command(&mut self) -> Parsed<Command> {
        let start = self.at;
        let form = self.compound_form()?;
        let mut span = self.span_from(start);
        let mut redirects = Vec::new();
        self.skip_blanks();
        while let Some(redirect) = self.redirect()? {
            redirects.push(redirect);
            span = self.span_from(start);
            self.skip_blanks();
        }
        // After a redirect's target, a word such as `done` is no longer a keyword.
        if !redirects.is_empty() && self.sees_word() {
            return Err(self.refuse(Problem::Unexpected));
        }
        Ok(Command {
            form,
            redirects,
            span,
        })
    }

    fn compound_form(&mut self) -> Parsed<Form> {
        let start = self.at;
        if let Some(expression) = self.double_parentheses()? {
            self.note_bashism(start);
            return Ok(Form::Arithmetic(expression));
        }
        if self.eat("(") {
            let body = self.nonempty_list()?;
            return self.expect(")", "`)`").map(|()| Form::Subshell(body));
        }
        let keyword = self.word()?;
        if matches!(keyword.bare(), Some("[[" | "select" | "function")) {
            self.note_bashism(start);
        }
        match keyword.bare().unwrap_or_default() {
            "{" => self.list_before("}", "`}`").map(Form::Group),
            "if" => self.if_form(),
            "while" | "until" => self.while_form(),
            "for" => self.for_form(false),
            "select" => self.for_form(true),
            "case" => self.case_form(),
            "[[" => self.conditional().map(Form::Conditional),
            "coproc" => self.coprocess(),
            _ => {
                self.skip_blanks();
                let name = self.word()?;
                self.function(&name)
            }
        }
    }

    fn list_before(&mut self, keyword: &str, described: &'static str) -> Parsed<List> {
        let list = self.nonempty_list()?;
        self.expect_keyword(keyword, described).map(|()| list)
    }

    fn if_form(&mut self) -> Parsed<Form> {
        let mut branches = Vec::new();
        while branches.is_empty() || self.eat_keyword("elif") {
            branches.push((self.list_before("then", "`then`")?, self.nonempty_list()?));
        }
        let otherwise = if self.eat_keyword("else") {
            self.nonempty_list()?
        } else {
            List::new()
        };
        self.expect_keyword("fi", "`fi`").map(|()| Form::If {
            branches,
            otherwise,
        })
    }

    fn while_form(&mut self) -> Parsed<Form> {
        Ok(Form::While {
            condition: self.list_before("do", "`do`")?,
            body: self.list_before("done", "`done`")?,
        })
    }

    fn for_form(&mut self, interactive: bool) -> Parsed<Form> {
        self.skip_blanks();
        if !interactive && let Some(header) = self.double_parentheses()? {
            if self.carrier.is_none() && self.since(header.span.start).matches(';').count() != 2 {
                self.doubt("a `for ((` without exactly three parts");
            }
            self.skip_blanks();
            self.eat(";");
            return Ok(Form::ArithmeticFor {
                header,
                body: self.loop_body()?,
            });
        }
        let name = self.take_while(is_name_char);
        if !is_name(&name) || self.sees_word() {
            return Err(self.refuse(Problem::Expected("a variable's name")));
        }
        self.skip_blanks();
        let mut items = None;
        if !self.eat(";") {
            self.skip_lines()?;
            if self.eat_keyword("in") {
                items = Some(self.loop_items()?);
            } else if !self.sees_keyword(&["do"]) {
                return Err(self.refuse(Problem::Expected("`do`")));
            }
        }
        Ok(Form::For {
            name,
            items,
            interactive,
            body: self.loop_body()?,
        })
    }

    fn loop_items(&mut self) -> Parsed<Vec<Word>> {
        let mut items = Vec::new();
        loop {
            self.skip_blanks();
            if self.eat(";") || self.sees("\n") {
                return Ok(items);
            }
            items.push(self.word()?);
        }
    }

    fn loop_body(&mut self) -> Parsed<List> {
        self.skip_lines()?;
        if self.eat_keyword("{") {
            return self.list_before("}", "`}`");
        }
        self.expect_keyword("do", "`do`")?;
        self.list_before("done", "`done`")
    }

    fn case_form(&mut self) -> Parsed<Form> {
        self.skip_blanks();
        let subject = self.word()?;
        self.skip_lines()?;
        self.expect_keyword("in", "`in`")?;
        let mut arms = Vec::new();
        loop {
            self.skip_lines()?;
            if self.eat_keyword("esac") {
                return Ok(Form::Case { subject, arms });
            }
            let (patterns, body) = (self.case_patterns()?, self.list()?);
            let falls_through = self.eat(";;&") || self.eat(";&");
            arms.push(Arm {
                patterns,
                body,
                falls_through,
            });
            if !(falls_through || self.eat(";;") || self.sees_keyword(&["esac"])) {
                return Err(self.refuse(Problem::Expected("`;;` or `esac`")));
            }
        }
    }

    fn case_patterns(&mut self) -> Parsed<Vec<Word>> {
        self.eat("(");
        let mut patterns = Vec::new();
        while patterns.is_empty() || self.eat("|") {
            self.skip_blanks();
            patterns.push(self.word()?);
            self.skip_blanks();
        }
        self.expect(")", "`)`").map(|()| patterns)
    }

    /// Reads what follows a function's name.
    pub(super) fn function(&mut self, name: &Word) -> Parsed<Form> {
        let name = name
            .bare()
            .ok_or(self.refuse(Problem::Expected("a plain function name")))?
            .to_owned();
        self.skip_blanks();
        if self.eat("(") {
            self.skip_blanks();
            self.expect(")", "`)`")?;
        }
        self.skip_lines()?;
        if !self.sees_compound() {
            return Err(self.refuse(Problem::Expected("a function body")));
        }
        Ok(Form::Function {
            name,
            body: Rc::new(self.nested(Self::compound_command)?),
        })
    }

    fn coprocess(&mut self) -> Parsed<Form> {
        self.doubt("`coproc`");
        self.skip_blanks();
        let start = self.at;
        if !self.sees_compound() {
            self.take_while(is_name_char);
            self.skip_blanks();
            self.at = if self.sees_compound() { self.at } else { start };
        }
        Ok(Form::Coprocess(Box::new(self.command()?)))
    }
}
