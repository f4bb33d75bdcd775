//! Finds the shell commands in a task that is written in prose.

/// A command in prose has no marked end, so this many words are tried.
const MAX_WORDS: usize = 24;
const QUOTES: [char; 7] = ['"', '\'', '`', '‘', '’', '“', '”'];

/// Code spans and blocks, and lines after a prompt, that have the form of a command with arguments.
pub(super) fn marked(task: &str) -> impl Iterator<Item = &str> {
    let blocks = task
        .split("```")
        .skip(1)
        .step_by(2)
        .map(|block| block.split_once('\n').map_or(block, |it| it.1));
    let spans = task
        .split("```")
        .step_by(2)
        .flat_map(|prose| prose.split('`').skip(1).step_by(2));
    let prompted = task
        .lines()
        .filter_map(|line| line.trim_start().strip_prefix("$ "));
    let is_program = |word: &str| {
        word.chars()
            .all(|it| it.is_ascii_alphanumeric() || "._/-=".contains(it))
    };
    (blocks.chain(spans).chain(prompted).map(str::trim)).filter(move |code| {
        code.split_once(char::is_whitespace)
            .is_some_and(|(program, _)| is_program(program))
    })
}

/// Every stretch of prose that could be a command: from each word to the end of its clause.
pub(super) fn possible(task: &str) -> Vec<String> {
    let unquoted = task.replace(QUOTES, " ");
    let mut candidates = Vec::new();
    for line in unquoted.lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        for clause in words.split_inclusive(|word| without_punctuation(word) != *word) {
            for start in 0..clause.len() {
                let mut words = clause
                    .iter()
                    .skip(start)
                    .take(MAX_WORDS)
                    .map(|word| without_punctuation(word));
                // A sentence may begin with a program's name in capitals.
                let program = words.next().unwrap_or_default().to_lowercase();
                let command = words.fold(program, |command, word| format!("{command} {word}"));
                candidates.push(command.replace(['(', ')'], " "));
                candidates.push(command);
            }
        }
    }
    candidates.dedup();
    candidates
}

/// A lone `.` is an argument, and not the end of a sentence.
fn without_punctuation(word: &str) -> &str {
    let bare = word.trim_end_matches(['.', ',', '!', '?']);
    if bare.is_empty() {
        word.get(..1).unwrap_or(word)
    } else {
        bare
    }
}
