//! Sorts the lines of a Makefile into statements. Nothing is expanded here.

use crate::list::has;

/// One logical line, or one `define` block.
#[derive(Debug, Clone)]
pub(super) enum Statement {
    Assign(Assignment),
    /// An assignment that holds only while these targets are made.
    AssignFor(String, Assignment),
    Rule {
        targets: String,
        needs: String,
    },
    /// A line of the last rule's recipe, without its tab.
    Recipe(String),
    Include(String),
    /// `export` with the names that follow it.
    Export(String),
    If(String),
    Else(String),
    EndIf,
    Other(String),
}

#[derive(Debug, Clone)]
pub(super) struct Assignment {
    pub name: String,
    /// What stands before the `=`, such as `:` or `+`.
    pub operator: String,
    pub value: String,
    pub is_exported: bool,
    /// It holds even against the command line.
    pub overrides: bool,
}

pub(super) fn statements(text: &str) -> Vec<Statement> {
    let (mut found, mut is_in_rule) = (Vec::new(), false);
    let mut lines = logical_lines(text).into_iter();
    while let Some(raw) = lines.next() {
        if let Some(recipe) = raw.strip_prefix('\t').filter(|_| is_in_rule) {
            found.push(Statement::Recipe(recipe.replace("\\\n\t", "\\\n")));
            continue;
        }
        let joined = raw
            .split("\\\n")
            .map(str::trim)
            .collect::<Vec<_>>()
            .join(" ");
        let line = without_comment(&joined);
        let (first, rest) = line.split_once([' ', '\t']).unwrap_or((&line, ""));
        let conditional = match first.split('(').next().unwrap_or(first) {
            "" if line.is_empty() => continue,
            "ifdef" | "ifeq" | "ifndef" | "ifneq" => Some(Statement::If(line.clone())),
            "else" => Some(Statement::Else(line.clone())),
            "endif" => Some(Statement::EndIf),
            _ => None,
        };
        if let Some(conditional) = conditional.filter(|_| !rest.starts_with(['=', ':'])) {
            found.push(conditional);
            continue;
        }
        is_in_rule = false;
        if let Some(mut assignment) = definition(&line) {
            assignment.value = block(&mut lines);
            found.push(Statement::Assign(assignment));
        } else if let Some(assignment) = assignment(&line) {
            found.push(Statement::Assign(assignment));
        } else if has("include -include sinclude", first) {
            found.push(Statement::Include(rest.to_owned()));
        } else if first == "export" {
            found.push(Statement::Export(rest.to_owned()));
        } else if let Some((targets, rest)) = split_outside(&line, ':') {
            let rest = rest.trim_start_matches(':');
            let needs = split_outside(rest, ';').map_or(rest, |(needs, _)| needs);
            if assignment(needs).is_some() {
                found.extend(
                    assignment(rest).map(|it| Statement::AssignFor(targets.to_owned(), it)),
                );
                continue;
            }
            is_in_rule = true;
            found.push(Statement::Rule {
                targets: targets.trim_end_matches('&').to_owned(),
                needs: needs.to_owned(),
            });
            // A recipe after a semicolon keeps its `#`.
            let recipe = split_outside(&joined, ';').filter(|_| needs.len() < rest.len());
            found.extend(recipe.map(|(_, recipe)| Statement::Recipe(recipe.to_owned())));
        } else {
            found.push(Statement::Other(line));
        }
    }
    found
}

/// The lines, each with those that an odd number of backslashes joins to it.
pub(super) fn logical_lines(text: &str) -> Vec<&str> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for (end, _) in text.match_indices('\n').chain([(text.len(), "")]) {
        let line = text.get(start..end).unwrap_or_default();
        let backslashes = line.len() - line.trim_end_matches('\\').len();
        if backslashes.is_multiple_of(2) || end == text.len() {
            lines.push(line);
            start = end + 1;
        }
    }
    lines
}

fn without_comment(line: &str) -> String {
    let mut kept = String::new();
    let mut rest = line;
    while let Some((before, after)) = split_outside(rest, '#') {
        let Some(escaped) = before.strip_suffix('\\') else {
            rest = before;
            break;
        };
        kept.extend([escaped, "#"]);
        rest = after;
    }
    (kept + rest).trim().to_owned()
}

/// Splits at the first `mark` that lies in no `$(...)`.
pub(super) fn split_outside(text: &str, mark: char) -> Option<(&str, &str)> {
    let (mut depth, mut previous) = (0_usize, ' ');
    for (at, next) in text.char_indices() {
        match next {
            '(' | '{' if depth > 0 || previous == '$' => depth += 1,
            ')' | '}' => depth = depth.saturating_sub(1),
            _ if next == mark && depth == 0 => return Some((text.get(..at)?, text.get(at + 1..)?)),
            _ => {}
        }
        previous = next;
    }
    None
}

/// `NAME = value` with any operator, and any of the words that may stand before it.
fn assignment(line: &str) -> Option<Assignment> {
    let (before, value) = split_outside(line, '=')?;
    let named = before.trim_end_matches([':', '?', '+', '!']);
    let mut name = named.trim();
    let mut modifiers = Vec::new();
    while let Some((first, rest)) = name.split_once([' ', '\t'])
        && has("export override private", first)
    {
        modifiers.push(first);
        name = rest.trim_start();
    }
    let is_name = [':', ' ']
        .iter()
        .all(|mark| split_outside(name, *mark).is_none());
    is_name.then(|| Assignment {
        name: name.to_owned(),
        operator: before.get(named.len()..).unwrap_or_default().to_owned(),
        value: value.trim_start().to_owned(),
        is_exported: modifiers.contains(&"export"),
        overrides: modifiers.contains(&"override"),
    })
}

/// The first line of a `define` block, as an assignment that still lacks its value.
fn definition(line: &str) -> Option<Assignment> {
    let mut words: Vec<_> = line.split_whitespace().collect();
    let at = words
        .iter()
        .position(|word| !has("export override private", word))?;
    (words.remove(at) == "define").then_some(())?;
    let header = words.join(" ");
    assignment(&header).or_else(|| assignment(&(header + "=")))
}

/// The lines up to the `endef` that closes a block.
fn block<'t>(lines: &mut impl Iterator<Item = &'t str>) -> String {
    let (mut depth, mut body) = (1, Vec::new());
    for line in lines {
        match line
            .split_whitespace()
            .next()
            .filter(|_| !line.starts_with('\t'))
        {
            Some("define") => depth += 1,
            Some("endef") if depth == 1 => break,
            Some("endef") => depth -= 1,
            _ => {}
        }
        body.push(line);
    }
    body.join("\n")
}
