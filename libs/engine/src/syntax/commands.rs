//! Lists, pipelines and simple commands.

use super::ast::{
    Assigned, Assignment, Chain, Command, Connector, Form, List, Pipeline, Simple, Word,
};
use super::cursor::{Parsed, Parser};
use super::{Problem, Script, is_name, is_name_char};

const CLOSERS: &[&str] = &["then", "elif", "else", "fi", "do", "done", "esac", "}"];
const DECLARATIONS: &[&str] = &["declare", "export", "local", "readonly", "typeset"];

impl Parser<'_> {
    pub(super) fn script(mut self) -> Script {
        if self.text.contains('\0') {
            self.doubt("a NUL character");
        }
        let mut body = List::new();
        let outcome = self
            .extend_list(&mut body)
            .and_then(|()| match self.peek() {
                None => self.read_heredocs(),
                Some(_) => Err(self.refuse(Problem::Unexpected)),
            });
        let too_deep = outcome
            .err()
            .filter(|refusal| refusal.problem == Problem::TooDeep);
        Script {
            body,
            refusal: too_deep.or(self.doubt).or(outcome.err()),
            notes: self.notes,
        }
    }

    /// Reads commands up to the end of the text or a token that closes a construct.
    pub(super) fn list(&mut self) -> Parsed<List> {
        let mut list = List::new();
        self.extend_list(&mut list)?;
        Ok(list)
    }

    pub(super) fn nonempty_list(&mut self) -> Parsed<List> {
        let list = self.list()?;
        if list.is_empty() {
            Err(self.refuse(Problem::Expected("a command")))
        } else {
            Ok(list)
        }
    }

    fn extend_list(&mut self, list: &mut List) -> Parsed<()> {
        loop {
            self.skip_lines()?;
            if matches!(self.peek(), None | Some(')'))
                || self.sees_arm_end()
                || self.sees_keyword(CLOSERS)
            {
                return Ok(());
            }
            let mut chain = Chain {
                first: self.pipeline()?,
                rest: Vec::new(),
                background: false,
            };
            let outcome = self.extend_chain(&mut chain);
            chain.background = outcome.is_ok() && self.eat("&");
            let separated =
                chain.background || self.sees("\n") || (!self.sees_arm_end() && self.eat(";"));
            list.push(chain);
            outcome?;
            if !separated {
                return Ok(());
            }
        }
    }

    fn sees_arm_end(&mut self) -> bool {
        self.sees(";;") || self.sees(";&")
    }

    fn extend_chain(&mut self, chain: &mut Chain) -> Parsed<()> {
        loop {
            let connector = if self.eat("&&") {
                Connector::And
            } else if self.eat("||") {
                Connector::Or
            } else {
                return Ok(());
            };
            self.skip_lines()?;
            chain.rest.push((connector, self.pipeline()?));
        }
    }

    fn pipeline(&mut self) -> Parsed<Pipeline> {
        let mut negated = false;
        loop {
            self.skip_blanks();
            if self.eat_keyword("!") {
                negated = !negated;
            } else if self.eat_keyword("time") {
                for option in ["-p", "--"] {
                    self.skip_blanks();
                    self.eat_keyword(option);
                }
            } else {
                break;
            }
        }
        let mut stages = vec![self.command()?];
        while !self.sees("||") && self.eat("|") {
            let start = self.at;
            if self.eat("&") {
                self.note_bashism(start);
            }
            self.skip_lines()?;
            stages.push(self.command()?);
        }
        Ok(Pipeline { negated, stages })
    }

    pub(super) fn command(&mut self) -> Parsed<Command> {
        self.skip_blanks();
        if self.sees_keyword(CLOSERS) || self.sees_keyword(&["!", "in", "]]"]) {
            return Err(self.refuse(Problem::Unexpected));
        }
        if self.sees_compound() || self.sees_keyword(&["function", "coproc"]) {
            self.nested(Self::compound_command)
        } else {
            self.simple_command()
        }
    }

    fn simple_command(&mut self) -> Parsed<Command> {
        let start = self.at;
        let (mut simple, mut redirects) = (Simple::default(), Vec::new());
        let mut span = self.span_from(start);
        let mut declares = false;
        loop {
            if starts_with_number_glob(self.rest()) {
                self.doubt("`<1-9>`, which is a glob in zsh");
            }
            if let Some(redirect) = self.redirect()? {
                redirects.push(redirect);
            } else if !self.sees_word() {
                break;
            } else if (simple.words.is_empty() || declares)
                && let Some(assignment) = self.assignment()?
            {
                if declares {
                    &mut simple.declared
                } else {
                    &mut simple.assignments
                }
                .push(assignment);
            } else {
                let Some(word) = self.word_or_give_up(!simple.words.is_empty())? else {
                    break;
                };
                declares |= simple.words.is_empty()
                    && word.bare().is_some_and(|name| DECLARATIONS.contains(&name));
                simple.words.push(word);
            }
            span = self.span_from(start);
            self.skip_blanks();
        }
        let only_words =
            simple.assignments.is_empty() && simple.declared.is_empty() && redirects.is_empty();
        match simple.words.as_slice() {
            [] if only_words => Err(self.refuse(Problem::Expected("a command"))),
            [name] if only_words && self.sees("(") => {
                let form = self.function(name)?;
                Ok(Command {
                    form,
                    redirects,
                    span: self.span_from(start),
                })
            }
            _ => Ok(Command {
                form: Form::Simple(simple),
                redirects,
                span,
            }),
        }
    }

    /// When an argument cannot be read, the words before it may still make a blocked command, so
    /// they are kept.
    fn word_or_give_up(&mut self, is_argument: bool) -> Parsed<Option<Word>> {
        match self.word() {
            Err(refusal) if is_argument && refusal.problem != Problem::TooDeep => {
                self.doubt = self.doubt.or(Some(refusal));
                self.at = self.text.len();
                Ok(None)
            }
            word => word.map(Some),
        }
    }

    fn assignment(&mut self) -> Parsed<Option<Assignment>> {
        let start = self.at;
        let name = self.take_while(is_name_char);
        if !is_name(&name) || !(self.sees("=") || self.sees("+=") || self.sees("[")) {
            self.at = start;
            return Ok(None);
        }
        let subscript = if self.eat("[") {
            Some(self.subscript()?)
        } else {
            None
        };
        let appends = self.eat("+");
        self.expect("=", "`=` after a subscript")?;
        let value = if self.eat("(") {
            self.array()?
        } else {
            Assigned::Scalar(self.optional_word()?)
        };
        if appends || subscript.is_some() {
            self.note_bashism(start);
        }
        Ok(Some(Assignment {
            name,
            subscript,
            appends,
            value,
            span: self.span_from(start),
        }))
    }

    fn array(&mut self) -> Parsed<Assigned> {
        if !self.pending.is_empty() {
            self.doubt("an array on a heredoc's line");
        }
        let mut items = Vec::new();
        loop {
            self.skip_lines()?;
            if self.eat(")") {
                return if self.sees_word() {
                    Err(self.refuse(Problem::Unexpected))
                } else {
                    Ok(Assigned::Array(items))
                };
            }
            if self.sees("[") {
                self.doubt("a subscript in an array");
            }
            items.push(self.word()?);
        }
    }
}

/// bash reads `<1-9>` as two redirects.
fn starts_with_number_glob(text: &str) -> bool {
    let mut rest = Some(text);
    for sign in ['<', '-', '>'] {
        rest = rest.and_then(|rest| {
            rest.trim_start_matches(|next: char| next.is_ascii_digit())
                .strip_prefix(sign)
        });
    }
    rest.is_some()
}
