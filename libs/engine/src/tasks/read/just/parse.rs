//! Sorts the text of a justfile into items. Nothing is evaluated here.

/// One thing at the left margin of a justfile.
pub(super) enum Item {
    Recipe(Recipe),
    Variable {
        name: String,
        value: Vec<String>,
        is_exported: bool,
    },
    Alias {
        name: String,
        target: String,
    },
    /// `import 'path'`.
    Import(String),
    /// `mod name`, perhaps with a path.
    Module {
        name: String,
        path: Option<String>,
    },
    /// A setting, or a line that is not understood, as its tokens.
    Other(Vec<String>),
}

#[derive(Default)]
pub(super) struct Recipe {
    pub name: String,
    /// Each attribute as its tokens.
    pub attributes: Vec<Vec<String>>,
    pub parameters: Vec<Parameter>,
    /// The name of each recipe that it depends on, followed by the tokens of the arguments.
    pub needs: Vec<Vec<String>>,
    /// Without their common indentation.
    pub lines: Vec<String>,
}

#[derive(Default)]
pub(super) struct Parameter {
    pub name: String,
    pub default: Vec<String>,
    pub is_variadic: bool,
    pub is_exported: bool,
}

pub(super) fn items(mut text: &str) -> Vec<Item> {
    let (mut items, mut attributes) = (Vec::new(), Vec::new());
    while !text.is_empty() {
        let tokens = line_of_tokens(&mut text);
        let words: Vec<_> = tokens
            .iter()
            .map(String::as_str)
            .filter(|it| *it != "?")
            .collect();
        let owned = |words: &[&str]| words.iter().map(|it| (*it).to_owned()).collect::<Vec<_>>();
        let item = match words.as_slice() {
            [] => continue,
            ["[", inside @ .., "]"] => {
                attributes.push(owned(inside));
                continue;
            }
            ["alias", name, ":=", target @ ..] => Item::Alias {
                name: (*name).to_owned(),
                target: target.concat(),
            },
            [name, ":=", value @ ..] | ["export", name, ":=", value @ ..] => Item::Variable {
                name: (*name).to_owned(),
                value: owned(value),
                is_exported: words.get(1) != Some(&":="),
            },
            ["import", path] if literal(path).is_some() => {
                Item::Import(literal(path).unwrap_or_default())
            }
            ["mod", name, path @ ..] if !words.contains(&":") => Item::Module {
                name: (*name).to_owned(),
                path: path.first().and_then(|path| literal(path)),
            },
            _ => match header(&words) {
                Some(recipe) => Item::Recipe(Recipe {
                    attributes: std::mem::take(&mut attributes),
                    lines: body(&mut text),
                    ..recipe
                }),
                None => Item::Other(tokens),
            },
        };
        attributes.clear();
        items.push(item);
    }
    items
}

/// The text of a token that is a string with no escapes.
pub(super) fn literal(token: &str) -> Option<String> {
    let within = |quote| token.strip_prefix(quote)?.strip_suffix(quote);
    let text = within('\'').or_else(|| within('"').filter(|text| !text.contains('\\')))?;
    (!text.starts_with(['\'', '"'])).then(|| text.to_owned())
}

/// Takes the tokens of one line, which brackets, strings and a backslash may carry on.
pub(super) fn line_of_tokens(text: &mut &str) -> Vec<String> {
    let (mut tokens, mut depth) = (Vec::new(), 0_usize);
    let is_in_name = |next: char| next.is_alphanumeric() || "-_".contains(next);
    while let Some(first) = text.chars().next() {
        let length = match first {
            '#' => text.find('\n').unwrap_or(text.len()),
            '\'' | '"' | '`' => string_length(text, first),
            _ if is_in_name(first) => text.find(|next| !is_in_name(next)).unwrap_or(text.len()),
            _ if [":=", "::", "&&", "\\\n"]
                .iter()
                .any(|it| text.starts_with(it)) =>
            {
                2
            }
            _ => first.len_utf8(),
        };
        let (token, rest) = text.split_at(length);
        *text = rest;
        depth = match token {
            "\n" if depth == 0 => break,
            "(" | "[" | "{" => depth + 1,
            ")" | "]" | "}" => depth.saturating_sub(1),
            _ => depth,
        };
        if !first.is_whitespace() && !matches!(first, '#' | '\\') {
            tokens.push(token.to_owned());
        }
    }
    tokens
}

fn string_length(text: &str, quote: char) -> usize {
    let triple = quote.to_string().repeat(3);
    let mark = triple
        .get(..if text.starts_with(&triple) { 3 } else { 1 })
        .unwrap_or_default();
    let mut characters = text.char_indices().skip(mark.len());
    while let Some((at, next)) = characters.next() {
        if next == '\\' && quote == '"' {
            characters.next();
        } else if text.get(at..).is_some_and(|rest| rest.starts_with(mark)) {
            return at + mark.len();
        }
    }
    text.len()
}

/// Takes one token, with all up to the closing bracket if it opens one or calls a function.
fn term<'t>(words: &mut &'t [&'t str], may_call: bool) -> &'t [&'t str] {
    let is_call = may_call && words.get(1) == Some(&"(") && words.first() != Some(&"(");
    let mut depth = 0_usize;
    let end = words.iter().skip(usize::from(is_call)).position(|word| {
        depth = (depth + usize::from(*word == "(")).saturating_sub(usize::from(*word == ")"));
        depth == 0
    });
    let (term, rest) =
        words.split_at(end.map_or(words.len(), |end| end + 1 + usize::from(is_call)));
    *words = rest;
    term
}

/// `name first='x' *rest: before (other 'y') && after`.
fn header(words: &[&str]) -> Option<Recipe> {
    let colon = words.iter().position(|word| *word == ":")?;
    let (signature, mut needs) = (words.get(..colon)?, words.get(colon + 1..)?);
    let (name, mut parameters) = signature
        .strip_prefix(&["@"])
        .unwrap_or(signature)
        .split_first()?;
    let owned = |words: &[&str]| words.iter().map(|it| (*it).to_owned()).collect::<Vec<_>>();
    let mut recipe = Recipe {
        name: (*name).to_owned(),
        ..Recipe::default()
    };
    let mut next = Parameter::default();
    while let Some(word) = parameters.split_off_first() {
        match *word {
            "*" | "+" => next.is_variadic = true,
            "$" => next.is_exported = true,
            "=" => recipe.parameters.last_mut()?.default = owned(term(&mut parameters, true)),
            name => {
                next.name = name.to_owned();
                recipe.parameters.push(std::mem::take(&mut next));
            }
        }
    }
    while !needs.is_empty() {
        match term(&mut needs, false) {
            ["&&"] => {}
            ["::"] => {
                let inner = term(&mut needs, false).concat();
                recipe.needs.last_mut()?.first_mut()?.extend(["::", &inner]);
            }
            ["(", module, "::", name, rest @ .., ")"] => {
                recipe
                    .needs
                    .push([vec![format!("{module}::{name}")], owned(rest)].concat());
            }
            ["(", call @ .., ")"] | call => recipe.needs.push(owned(call)),
        }
    }
    Some(recipe)
}

/// Takes the indented lines under a recipe's header.
fn body(text: &mut &str) -> Vec<String> {
    let (mut lines, mut indentation) = (Vec::new(), None);
    while text.starts_with([' ', '\t', '\n']) {
        let (line, rest) = text.split_once('\n').unwrap_or((text, ""));
        *text = rest;
        if !line.trim().is_empty() {
            indentation.get_or_insert(line.len() - line.trim_start().len());
        }
        lines.extend(
            indentation.map(|width| line.get(width..).unwrap_or(line.trim_start()).to_owned()),
        );
    }
    lines
}
