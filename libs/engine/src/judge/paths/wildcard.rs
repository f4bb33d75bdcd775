//! The shell's own wildcards: `*`, `?` and `[...]`. Unlike a policy's globs, they have no braces
//! and no syntax errors.

use crate::judge::limits;

#[derive(Debug)]
pub(crate) struct Wildcard(Vec<Token>);

#[derive(Debug, PartialEq, Eq)]
enum Token {
    Literal(char),
    One,
    Any,
    Set {
        negated: bool,
        ranges: Vec<(char, char)>,
    },
}

impl Wildcard {
    /// A backslash quotes the next character. `None` for a pattern that depends on the locale or is
    /// too long.
    pub(crate) fn new(pattern: &str) -> Option<Self> {
        if pattern.len() > limits::PATH_BYTES
            || ["[:", "[=", "[."]
                .iter()
                .any(|class| opens_class(pattern, class))
        {
            return None;
        }
        let (mut tokens, mut characters) = (Vec::new(), pattern.chars());
        let mut may_close = true;
        while let Some(character) = characters.next() {
            tokens.push(match character {
                '\\' => Token::Literal(characters.next().unwrap_or('\\')),
                '?' => Token::One,
                '*' => Token::Any,
                '[' if may_close => {
                    let found = set(characters.as_str());
                    may_close = found.is_some();
                    found.map_or(Token::Literal('['), |(set, rest)| {
                        characters = rest.chars();
                        set
                    })
                }
                _ => Token::Literal(character),
            });
        }
        Some(Self(tokens))
    }

    /// The only text that matches, if the pattern has no wildcard.
    pub(crate) fn literal(&self) -> Option<String> {
        self.0
            .iter()
            .map(|token| {
                if let Token::Literal(character) = token {
                    Some(*character)
                } else {
                    None
                }
            })
            .collect()
    }

    /// As a glob matches a directory's entries, where a leading dot must be spelt out.
    pub(crate) fn matches_entry(&self, name: &str) -> bool {
        (!name.starts_with('.') || self.0.first() == Some(&Token::Literal('.')))
            && self.matches(name)
    }

    /// Whether it matches every text that begins with `start`.
    pub(crate) fn covers_all_from(&self, start: &str) -> bool {
        self.0.last() == Some(&Token::Any) && self.matches(start)
    }

    pub(crate) fn matches(&self, text: &str) -> bool {
        let (mut tokens, mut characters) = (self.0.iter(), text.chars());
        let mut last_star = None;
        loop {
            let token = tokens.next();
            if token == Some(&Token::Any) {
                last_star = Some((tokens.clone(), characters.clone()));
                continue;
            }
            match (token, characters.next()) {
                (None, None) => return true,
                (Some(token), Some(character)) if token.accepts(character) => {}
                _ => {
                    let Some((after_star, rest)) = &mut last_star else {
                        return false;
                    };
                    if rest.next().is_none() {
                        return false;
                    }
                    (tokens, characters) = (after_star.clone(), rest.clone());
                }
            }
        }
    }
}

impl Token {
    fn accepts(&self, character: char) -> bool {
        match self {
            Self::Literal(literal) => *literal == character,
            Self::One | Self::Any => true,
            Self::Set { negated, ranges } => {
                ranges
                    .iter()
                    .any(|(low, high)| (*low..=*high).contains(&character))
                    != *negated
            }
        }
    }
}

fn opens_class(pattern: &str, class: &str) -> bool {
    pattern
        .split_once('[')
        .is_some_and(|(_, inside)| inside.contains(class))
}

/// Reads what follows `[`. `None` when nothing closes it.
fn set(text: &str) -> Option<(Token, &str)> {
    let members = text.strip_prefix(['!', '^']);
    let mut characters = members.unwrap_or(text).chars();
    let mut ranges = Vec::new();
    let unescaped = |character, rest: &mut std::str::Chars| {
        if character == '\\' {
            rest.next()
        } else {
            Some(character)
        }
    };
    loop {
        let first = characters.next()?;
        if first == ']' && !ranges.is_empty() {
            return Some((
                Token::Set {
                    negated: members.is_some(),
                    ranges,
                },
                characters.as_str(),
            ));
        }
        let low = unescaped(first, &mut characters)?;
        let is_range = characters
            .as_str()
            .strip_prefix('-')
            .is_some_and(|rest| !rest.starts_with(']'));
        let high = if is_range {
            unescaped(characters.nth(1)?, &mut characters)?
        } else {
            low
        };
        ranges.push((low, high));
    }
}
