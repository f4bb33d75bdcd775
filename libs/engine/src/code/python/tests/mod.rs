mod audit;
mod generator;
mod subset;

use super::{FileAccess, Refusal, Surroundings, file_uses};

const ARGUMENTS: [&str; 3] = ["-c", "first", "second"];

/// What the program may do, as lines such as `read a.txt`.
fn predicted(source: &str) -> Result<Vec<String>, Refusal> {
    let arguments = ARGUMENTS.map(str::to_owned);
    let surroundings = Surroundings {
        arguments: Some(&arguments),
        home: Some("/home/dev"),
    };
    let uses = file_uses(source, surroundings)?;
    let lines = uses.iter().map(|file| match file.access {
        FileAccess::List => format!("list {}", file.path),
        FileAccess::Read => format!("read {}", file.path),
        FileAccess::Write => format!("write {}", file.path),
    });
    Ok(lines.collect())
}
