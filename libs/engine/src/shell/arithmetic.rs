//! Arithmetic evaluates the text of each variable that it names, and a subscript in that text can
//! run commands.

use super::Shell;
use crate::syntax::ast::Word;
use crate::syntax::is_name_char;
use crate::values::{Known, State, Value};
use crate::{Cause, Effect};

const OPERATORS: &str = " \t\n+-*/%<>=!&|^~?:,;()";

impl Shell<'_, '_> {
    pub(super) fn arithmetic(&mut self, expression: &Word, state: &mut State) {
        let value = self.scalar(expression, state);
        if !self.is_plain_arithmetic(&value, state, expression) {
            let mut shown = Value::of("((");
            [&value, &Value::of("))")]
                .into_iter()
                .for_each(|part| shown.append(part));
            self.judge.note(
                Effect::run(shown.shown()),
                Cause::UnknownValue,
                expression.span,
            );
        }
    }

    /// Whether it names only variables that hold numbers. Those that it may assign become unknown
    /// numbers.
    fn is_plain_arithmetic(&mut self, value: &Value, state: &mut State, expression: &Word) -> bool {
        let assigns =
            value.text.contains('=') || value.text.contains("++") || value.text.contains("--");
        let mut rest = value.text.as_str();
        while value.known <= Known::Number && self.judge.spend(1, expression.span) {
            rest = rest.trim_start_matches(|next| OPERATORS.contains(next));
            let is_number = rest.starts_with(|first: char| first.is_ascii_digit());
            let length = rest
                .find(|next| !(is_name_char(next) || (is_number && next == '#')))
                .unwrap_or(rest.len());
            let (token, after) = rest.split_at(length);
            rest = after;
            if token.is_empty() {
                return rest.is_empty();
            }
            // An unknown number next to letters could spell any name.
            let digits = token.strip_prefix("10#").unwrap_or(token);
            if value.is_unsure_in(token) && !digits.bytes().all(|byte| byte.is_ascii_digit()) {
                return false;
            }
            if is_number {
                continue;
            }
            let is_initialised = state.get(token).is_none()
                && after.trim_start().starts_with('=')
                && !after.trim_start().starts_with("==");
            if !is_initialised && !self.variable(token, state, expression.span).is_numeric() {
                return false;
            }
            if assigns && (is_initialised || state.get(token).is_some()) {
                self.assign(token, Value::some(Known::Number), state, expression.span);
            }
        }
        false
    }
}
