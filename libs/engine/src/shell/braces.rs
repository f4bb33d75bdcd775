//! Brace expansion: `{a,b}` and `{1..3}`.

use super::fields::Atom;
use crate::judge::limits;

pub(super) struct TooMany;

type Choices = Vec<Vec<Atom>>;

/// The atoms that one expansion may produce in all.
const MOST_ATOMS: usize = limits::COMMAND_BYTES;

/// `None` when the word has no braces that expand.
pub(super) fn expand(atoms: &[Atom]) -> Result<Option<Choices>, TooMany> {
    if !atoms.contains(&Atom::Bare('{')) {
        return Ok(None);
    }
    let (mut done, mut pending) = (Vec::new(), vec![atoms.to_vec()]);
    let mut room = MOST_ATOMS + atoms.len() * 4;
    while let Some(word) = pending.pop() {
        let Some(Group {
            before,
            choices,
            after,
        }) = first_group(&word, &mut room)?
        else {
            done.push(word);
            continue;
        };
        if done.len() + pending.len() + choices.len() > limits::EXPANSION {
            return Err(TooMany);
        }
        for choice in choices.iter().rev() {
            room = room
                .checked_sub(before.len() + choice.len() + after.len())
                .ok_or(TooMany)?;
            pending.push([before, choice, after].concat());
        }
    }
    Ok(Some(done).filter(|done| done.as_slice() != [atoms]))
}

struct Group<'w> {
    before: &'w [Atom],
    choices: Choices,
    after: &'w [Atom],
}

fn first_group<'w>(word: &'w [Atom], room: &mut usize) -> Result<Option<Group<'w>>, TooMany> {
    for (open, _) in word
        .iter()
        .enumerate()
        .filter(|(_, atom)| **atom == Atom::Bare('{'))
    {
        let (before, rest) = word.split_at(open);
        // bash leaves `{}` at the start of a word for `find` and `xargs`.
        if open == 0 && rest.get(1) == Some(&Atom::Bare('}')) {
            continue;
        }
        *room = room.checked_sub(rest.len()).ok_or(TooMany)?;
        if let Some((choices, after)) = group(rest.get(1..).unwrap_or_default())? {
            return Ok(Some(Group {
                before,
                choices,
                after,
            }));
        }
    }
    Ok(None)
}

/// Reads what follows a `{`. As in bash, a `}` closes it only after a comma or `..`.
fn group(atoms: &[Atom]) -> Result<Option<(Choices, &[Atom])>, TooMany> {
    let (mut depth, mut choices, mut start, mut has_dots) = (0_usize, Vec::new(), 0, false);
    for (at, atom) in atoms.iter().enumerate() {
        let piece = || atoms.get(start..at).unwrap_or_default();
        match atom {
            Atom::Bare('{') => depth += 1,
            Atom::Bare('}') if depth > 0 => depth -= 1,
            Atom::Bare('.') if depth == 0 => {
                has_dots |=
                    atoms.get(at + 1) == Some(atom) && atoms.get(at + 2) != Some(&Atom::Bare('}'))
            }
            Atom::Bare(',') if depth == 0 => {
                choices.push(piece().to_vec());
                start = at + 1;
            }
            Atom::Bare('}') if has_dots || !choices.is_empty() => {
                let choices = if choices.is_empty() {
                    sequence(piece())?
                } else {
                    [choices, vec![piece().to_vec()]].concat()
                };
                return Ok(Some((choices, atoms.get(at + 1..).unwrap_or_default()))
                    .filter(|(choices, _)| !choices.is_empty()));
            }
            _ => {}
        }
    }
    Ok(None)
}

/// Empty for text that is no sequence, such as `{main..topic}`. A form that shells read differently
/// is refused.
fn sequence(atoms: &[Atom]) -> Result<Choices, TooMany> {
    let text: Option<String> = atoms
        .iter()
        .map(|atom| {
            if let Atom::Bare(character) = atom {
                Some(*character)
            } else {
                None
            }
        })
        .collect();
    let text = text
        .filter(|text| !text.contains(['{', '}', ',']))
        .ok_or(TooMany)?;
    // To zsh, `{.../}` is the range from `.` to `/`.
    if text.starts_with("...") && text.chars().count() == 4 {
        return Err(TooMany);
    }
    let bounds: Vec<_> = text.split("..").collect();
    let (first, last, step) = match bounds.as_slice() {
        [first, last] => (*first, *last, 1),
        [first, last, step] => (
            *first,
            *last,
            step.parse().ok().filter(|step| *step > 0).ok_or(TooMany)?,
        ),
        _ => return Ok(Vec::new()),
    };
    let is_padded = |bound: &str| bound.len() > 1 && bound.starts_with('0');
    let width = if is_padded(first) || is_padded(last) {
        first.len().max(last.len())
    } else {
        0
    };
    let words: Vec<String> = match (
        first.parse::<u32>(),
        last.parse::<u32>(),
        first.as_bytes(),
        last.as_bytes(),
    ) {
        (Ok(first), Ok(last), ..) if width < 20 => range(first, last, step)?
            .map(|number| format!("{number:0width$}"))
            .collect(),
        (.., [first @ b'a'..=b'z'], [last @ b'a'..=b'z'])
        | (.., [first @ b'A'..=b'Z'], [last @ b'A'..=b'Z']) => {
            range((*first).into(), (*last).into(), step)?
                .filter_map(char::from_u32)
                .map(String::from)
                .collect()
        }
        _ if [first, last]
            .iter()
            .all(|bound| bound.chars().count() == 1 || bound.parse::<i64>().is_ok()) =>
        {
            return Err(TooMany);
        }
        _ => Vec::new(),
    };
    Ok(words
        .iter()
        .map(|word| word.chars().map(Atom::Bare).collect())
        .collect())
}

fn range(first: u32, last: u32, step: usize) -> Result<impl Iterator<Item = u32>, TooMany> {
    let distance = first.abs_diff(last);
    if distance as usize / step >= limits::EXPANSION {
        return Err(TooMany);
    }
    Ok((0..=distance).step_by(step).map(move |offset| {
        if first <= last {
            first + offset
        } else {
            first - offset
        }
    }))
}
