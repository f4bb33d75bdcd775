//! Everything that starts with `$` or a backquote.

use super::ast::{Expansion, List, Operation, Parameter, Part, Word};
use super::cursor::{Parsed, Parser};
use super::quotes::Within;
use super::unbraced::is_zsh_name_char;
use super::words::Parts;
use super::{Problem, is_name_char};
use std::mem;

const SPECIAL_PARAMETERS: &str = "@*#?-$!";

impl Parser<'_> {
    /// Reads what follows a `$`.
    pub(super) fn dollar(&mut self, parts: &mut Parts, quoted: bool) -> Parsed<()> {
        let expansion = match self.peek() {
            Some('(') => match self.nested(Self::double_parentheses)? {
                Some(expression) => Expansion::Arithmetic(expression),
                None => {
                    self.eat("(");
                    Expansion::Command(self.substitution()?)
                }
            },
            Some('[') if self.eat("[") => {
                self.note_bashism(self.at);
                Expansion::Arithmetic(self.subscript()?)
            }
            Some('{') if self.eat("{") => {
                Expansion::Parameter(self.nested(|parser| parser.braced(quoted))?)
            }
            Some('\'') if !quoted && self.eat("'") => return self.escaped_quote(parts),
            Some('"') if !quoted && self.eat("\"") => {
                self.doubt("`$\"...\"`");
                return self.double_quoted(parts);
            }
            Some(next) if is_zsh_name_char(next) || SPECIAL_PARAMETERS.contains(next) => {
                self.unbraced(next)
            }
            _ => {
                let flagged = self.rest().trim_start_matches(['~', '=', '^', '+']);
                let starts_name =
                    |next| is_zsh_name_char(next) || SPECIAL_PARAMETERS.contains(next);
                let names_parameter =
                    flagged.starts_with(starts_name) || flagged.starts_with("\\\n");
                if flagged.len() < self.rest().len() && names_parameter {
                    self.doubt("`$~`, `$=`, `$^` and `$+`");
                }
                parts.push('$', quoted);
                return Ok(());
            }
        };
        parts.expand(expansion, quoted);
        Ok(())
    }

    /// Reads what follows `${`.
    fn braced(&mut self, quoted: bool) -> Parsed<Parameter> {
        let measures = !self.sees("#}") && self.eat("#");
        let indirect = !self.sees("!}") && self.eat("!");
        let mut name = self.take_while(is_name_char);
        if name.is_empty()
            && self
                .peek()
                .is_some_and(|next| SPECIAL_PARAMETERS.contains(next))
        {
            if self.rest().starts_with("$(") || self.rest().starts_with("${") {
                return Err(self.refuse(Problem::Ambiguous("an expansion in place of a name")));
            }
            name.extend(self.take());
        }
        let subscript = if !name.is_empty() && self.eat("[") {
            Some(self.subscript()?)
        } else {
            None
        };
        let operation = if name.is_empty() || indirect || (measures && !self.sees("}")) {
            Operation::Evaluate(self.brace_operand(quoted)?)
        } else if self.eat("}") {
            if measures {
                Operation::Length
            } else {
                Operation::Value
            }
        } else {
            self.operation(quoted)?
        };
        Ok(Parameter {
            name,
            subscript,
            operation,
        })
    }

    fn operation(&mut self, quoted: bool) -> Parsed<Operation> {
        let colon = self.eat(":");
        let build: fn(Word) -> Operation = match self.peek() {
            Some('-') if self.eat("-") => Operation::Default,
            Some('=') if self.eat("=") => Operation::Assign,
            Some('?') if self.eat("?") => Operation::Require,
            Some('+') if self.eat("+") => Operation::Alternative,
            // zsh assigns with `${name::=value}`.
            _ if colon && self.sees(":=") => Operation::Evaluate,
            _ if colon => Operation::Slice,
            Some(sign @ ('#' | '%')) => {
                self.take();
                let longest = self.eat(sign.encode_utf8(&mut [0; 4]));
                return Ok(Operation::Trim {
                    from_end: sign == '%',
                    longest,
                    pattern: self.brace_operand(quoted)?,
                });
            }
            Some('/' | '^' | ',') => Operation::Rewrite,
            _ => Operation::Evaluate,
        };
        let operation = build(self.brace_operand(quoted)?);
        // zsh globs these words, and a qualifier such as `*(e:command:)` runs a command.
        if let Operation::Default(word) | Operation::Assign(word) | Operation::Alternative(word) =
            &operation
            && !quoted
            && word
                .parts
                .iter()
                .any(|part| matches!(part, Part::Bare(text) if text.contains('(')))
        {
            self.doubt("`(` inside an unquoted `${...}`");
        }
        Ok(operation)
    }

    /// Reads up to the `}` that closes a parameter expansion.
    fn brace_operand(&mut self, quoted: bool) -> Parsed<Word> {
        let (start, mut parts) = (self.at, Parts::default());
        loop {
            match self.peek() {
                None => return Err(self.refuse(Problem::Expected("`}`"))),
                Some('}') if self.eat("}") => return Ok(self.finish(parts, start)),
                Some('{') if self.eat("{") => self.doubt("`{` inside `${...}`"),
                Some('\'') if quoted => self.apostrophe_in_quoted_operand(&mut parts),
                Some('<' | '>') if quoted => {
                    parts.push_str(&self.take_while(|next| matches!(next, '<' | '>')), false)
                }
                Some('\\') if quoted => {
                    self.unquoted_piece(&mut parts)?;
                    parts.expand(Expansion::Unsure, true);
                }
                Some('$') if quoted && self.eat("$") => {
                    if self.sees("'") {
                        self.doubt("`$'` inside a quoted `${...}`");
                    }
                    self.dollar(&mut parts, true)?;
                }
                Some(_) => self.unquoted_piece(&mut parts)?,
            }
        }
    }

    /// Whether these apostrophes quote depends on the operator and the shell, so only plain text
    /// may lie between them.
    fn apostrophe_in_quoted_operand(&mut self, parts: &mut Parts) {
        self.take();
        let plain = self.run_before(|next| "'\"\\$`}".contains(next));
        if !self.eat("'") {
            self.doubt("`'` inside a quoted `${...}`");
        }
        parts.push_str(plain, true);
        parts.expand(Expansion::Unsure, true);
    }

    /// Reads what follows `$(`, `<(` or `>(`.
    pub(super) fn substitution(&mut self) -> Parsed<List> {
        let start = self.at;
        let outer_heredocs = mem::take(&mut self.pending);
        let was_inside = mem::replace(&mut self.in_substitution, true);
        self.skip_blanks();
        if self.sees_keyword(&["time"]) {
            self.doubt("`time` at the start of a substitution");
        }
        let body = self.nested(Self::list)?;
        self.expect(")", "`)`")?;
        if !self.pending.is_empty()
            || (!outer_heredocs.is_empty() && self.since(start).contains('\n'))
        {
            self.doubt("a heredoc that crosses the edge of a substitution");
        }
        if cfg!(target_os = "macos") && self.doubt.is_none() && self.since(start).contains("<<") {
            let text = self.text.get(start..).unwrap_or_default();
            if super::old_bash::may_misread(text, self.at - start) {
                self.doubt("a `)` or a quote in a heredoc inside `$( )`");
            }
        }
        (self.pending, self.in_substitution) = (outer_heredocs, was_inside);
        Ok(body)
    }

    /// Reads what follows a backquote. The shell first finds the closing one, then parses the
    /// unescaped text.
    pub(super) fn backquoted(&mut self, in_quotes: bool) -> Parsed<Expansion> {
        let start = self.at.saturating_sub(1);
        let mut inner = String::new();
        while !self.eat("`") {
            let character = self
                .take()
                .ok_or(self.refuse(Problem::Expected("a closing backquote")))?;
            let escapes = |next| matches!(next, '$' | '`' | '\\') || (in_quotes && next == '"');
            inner.extend(if character == '\\' && self.rest().starts_with(escapes) {
                self.take()
            } else {
                Some(character)
            });
        }
        let script = self.nested(|parser| {
            Ok(super::parse_nested(
                &inner,
                parser.depth,
                parser.span_from(start),
            ))
        })?;
        self.doubt = self.doubt.or(script.refusal);
        self.notes.bashism = self.notes.bashism.or(script.notes.bashism);
        Ok(Expansion::Command(script.body))
    }

    /// Reads `((expression))`, or nothing if the parentheses turn out to be subshells.
    pub(super) fn double_parentheses(&mut self) -> Parsed<Option<Word>> {
        let start = self.at;
        if self.not_arithmetic.contains(&start) || !self.eat("((") {
            return Ok(None);
        }
        let noted = (self.notes.comments.len(), self.notes.heredoc_bodies.len());
        let expression = self.arithmetic('(', ')')?;
        if self.eat(")") {
            return Ok(Some(expression));
        }
        // Backquoted text has a parser of its own, which would not remember this attempt.
        if self.since(start).contains('`') {
            return Err(self.refuse(Problem::Ambiguous("subshells that start with `((`")));
        }
        if self.since(start).contains(['#', '\n']) {
            self.doubt("subshells that start with `((`");
        }
        self.not_arithmetic.insert(start);
        self.notes.comments.truncate(noted.0);
        self.notes.heredoc_bodies.truncate(noted.1);
        self.at = start;
        Ok(None)
    }

    /// Reads what follows `[`.
    pub(super) fn subscript(&mut self) -> Parsed<Word> {
        self.nested(|parser| parser.arithmetic('[', ']'))
    }

    fn arithmetic(&mut self, opener: char, closer: char) -> Parsed<Word> {
        let (start, mut parts) = (self.at, Parts::default());
        let mut open = 0_usize;
        loop {
            match self
                .peek()
                .ok_or(self.refuse(Problem::Expected("the end of an arithmetic expression")))?
            {
                next if next == closer && open == 0 => {
                    self.take();
                    return Ok(self.finish(parts, start));
                }
                '"' if self.eat("\"") => {
                    self.double_quoted(&mut parts)?;
                    continue;
                }
                '\'' | '\\' => self.doubt("quoting inside arithmetic"),
                next if next == closer => open -= 1,
                next if next == opener => open += 1,
                _ => {}
            }
            self.quoted_piece(&mut parts, Within::Quotes)?;
        }
    }
}
