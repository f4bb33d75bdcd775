//! Small programs that are harmless but for one corner.

use crate::judge::Ruling;
use crate::list::has;
use crate::programs::run::{Run, RunContext};
use crate::syntax::is_name;
use crate::values::{Argument, Known, Value};
use crate::{Cause, Effect, Invocation};
use scout_policy::Key;

/// `test -v 'a[$(x)]'` runs `x`.
pub(super) fn test_command(context: &mut RunContext, run: &Run) {
    let words = run.line.words.get(1..).unwrap_or_default();
    let may_be_subscripted = |word: &Argument| word.known > Known::Name || word.text.contains('[');
    let may_evaluate = |word: &Argument| has("-v -R -t", &word.text) || word.may_hide_flag();
    let pairs = words.iter().zip(words.iter().skip(1));
    let risky = pairs
        .filter(|(operator, name)| may_evaluate(operator) && may_be_subscripted(name))
        .map(|(_, name)| name);
    if let Some(word) = words
        .iter()
        .filter(|word| word.may_split())
        .chain(risky)
        .next()
    {
        context.unknown_argument(word, run);
    }
}

/// `printf -v` and `%n` assign, and zsh evaluates the argument of `%d` as arithmetic.
pub(super) fn printf(context: &mut RunContext, run: &Run) {
    let mut words = run
        .line
        .words
        .iter()
        .skip(1)
        .skip_while(|word| word.text == "--");
    let Some(format) = words.next() else { return };
    let conversions = format.exact().map(conversions);
    if format.text.starts_with("-v")
        || conversions
            .as_ref()
            .is_some_and(|letters| letters.contains(&'n'))
    {
        return context
            .judge
            .note(Effect::run("printf"), Cause::Environment, format.span);
    }
    let arguments: Vec<_> = words.collect();
    let is_text = |letter: &char| "bcqs".contains(*letter);
    let unsure = match conversions {
        None => Some(format).filter(|_| format.may_hide_flag() || !arguments.is_empty()),
        Some(letters) if letters.iter().all(is_text) => None,
        Some(letters) => {
            let is_number =
                |word: &Argument| word.with_text(word.text.replacen('.', "", 1)).is_numeric();
            let mut uses = arguments.iter().zip(letters.iter().cycle());
            uses.find(|(word, letter)| word.may_split() || !(is_text(letter) || is_number(word)))
                .map(|(word, _)| *word)
        }
    };
    if let Some(word) = unsure {
        context.unknown_argument(word, run);
    }
}

/// An operand that is no format sets the clock.
pub(super) fn date(context: &mut RunContext, run: &Run) {
    if let Some(time) = run
        .line
        .arguments()
        .iter()
        .find(|word| !word.text.starts_with('+') && !run.line.has_flag("-j"))
    {
        context.acts(
            Invocation::with("date", time.shown()),
            "sets the clock",
            time.span,
        );
    }
}

/// A build tool runs every target that it is given, so a rule for one target does not cover
/// another.
pub(super) fn targets(context: &mut RunContext, run: &Run) {
    let line = run.line;
    let names_target = line.operands.iter().any(|operand| run.spells(operand.at));
    for operand in line
        .operands
        .iter()
        .filter(|operand| !run.spells(operand.at))
    {
        let word = operand.argument;
        if let Some((name, value)) = word.text.split_once('=') {
            // The value is pasted into a recipe, and `$(shell ...)` or `!=` runs at once.
            let is_plain = |next: char| next.is_alphanumeric() || " +,-./:=@_".contains(next);
            if !is_name(name) || !value.chars().all(is_plain) {
                context
                    .judge
                    .note(Effect::Set(name.to_owned()), Cause::Environment, word.span);
            }
            context
                .judge
                .check_export(name, &word.with_text(value), word.span);
        } else if names_target && !is_listed_target(context, word, run) {
            let program = line
                .words
                .first()
                .map_or("", |program| program.text.as_str());
            let pattern = format!("{program} {}", word.shown());
            let ruling = Ruling::new(Effect::run(&pattern), Cause::Unlisted);
            context.judge.record(
                ruling.fixed_by(Key::AllowedShellCommands, pattern),
                word.span,
            );
        }
        context.mention(word, run);
    }
}

fn is_listed_target(context: &RunContext, target: &Argument, run: &Run) -> bool {
    let program = run
        .line
        .words
        .first()
        .cloned()
        .unwrap_or_else(|| Argument::new(Value::unknown(), target.span));
    context
        .judge
        .rules
        .listed
        .find(&[program, target.clone()], None)
        .is_some()
}

/// The letter of each conversion that takes an argument. A `*` width takes a number.
fn conversions(format: &str) -> Vec<char> {
    let (mut letters, mut characters) = (Vec::new(), format.chars());
    while characters.any(|next| next == '%') {
        for next in characters.by_ref() {
            match next {
                '*' | '$' => letters.push(if next == '*' { 'd' } else { 'n' }),
                '%' => break,
                _ if next.is_ascii_alphabetic() && !"hjlLtz".contains(next) => {
                    letters.push(next);
                    break;
                }
                _ => {}
            }
        }
    }
    letters
}
