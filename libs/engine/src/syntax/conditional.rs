//! The inside of `[[ ]]`.

use super::Problem;
use super::ast::{Test, Word};
use super::cursor::{Parsed, Parser};

const UNARY_LETTERS: &str = "abcdefghknoprstuvwxzGLNORS";
const BINARY: &[&str] = &[
    "=", "==", "!=", "=~", "-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-nt", "-ot", "-ef",
];

impl Parser<'_> {
    pub(super) fn conditional(&mut self) -> Parsed<Vec<Test>> {
        let mut tests = Vec::new();
        let mut open = 0_usize;
        loop {
            self.skip_lines()?;
            if self.eat("(") {
                open += 1;
                continue;
            }
            if self.eat_keyword("!") {
                continue;
            }
            tests.push(self.test()?);
            self.skip_blanks();
            while open > 0 && self.eat(")") {
                open -= 1;
                self.skip_blanks();
            }
            if open == 0 && self.eat_keyword("]]") {
                return Ok(tests);
            }
            if !(self.eat("&&") || self.eat("||")) {
                return Err(self.refuse(Problem::Expected("`]]`")));
            }
        }
    }

    fn test(&mut self) -> Parsed<Test> {
        let first = self.operand(Self::word)?;
        let letter = first.bare().and_then(|text| text.strip_prefix('-'));
        if let Some(letter) =
            letter.filter(|letter| letter.len() == 1 && UNARY_LETTERS.contains(letter))
        {
            return Ok(Test {
                operator: format!("-{letter}"),
                operands: vec![self.operand(Self::word)?],
            });
        }
        self.skip_blanks();
        let comparison = ["<", ">"]
            .iter()
            .find(|operator| !self.sees_word() && self.eat(operator));
        let Some(&operator) =
            comparison.or_else(|| BINARY.iter().find(|operator| self.eat_keyword(operator)))
        else {
            return Ok(Test {
                operator: String::new(),
                operands: vec![first],
            });
        };
        let second = self.operand(if operator == "=~" {
            Self::regex_word
        } else {
            Self::word
        })?;
        Ok(Test {
            operator: operator.to_owned(),
            operands: vec![first, second],
        })
    }

    fn operand(&mut self, read: fn(&mut Self) -> Parsed<Word>) -> Parsed<Word> {
        self.skip_blanks();
        if self.sees_keyword(&["]]"]) {
            Err(self.refuse(Problem::Expected("an operand")))
        } else {
            read(self)
        }
    }
}
