//! The files that earlier parts of a call write, with their text where that is known.

use crate::judge::Judge;
use crate::programs::known_text;
use crate::syntax::ast::{Descriptor, Redirect, Target};
use crate::values::{Argument, Value};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// How many texts one file is followed through. Each append doubles them.
const MAX_TEXTS: usize = 16;

/// Each write so far. The command that makes it may fail or be skipped.
#[derive(Default)]
pub(crate) struct Rewrites {
    files: BTreeMap<PathBuf, Vec<Write>>,
    last: Option<PathBuf>,
    total: usize,
    /// Set while a program is judged that gives no file new contents, such as `chmod`.
    pub keeps_contents: bool,
}

struct Write {
    /// How many writes came before it.
    after: usize,
    text: Option<String>,
    appends: bool,
}

impl Rewrites {
    /// Notes that a real path gets contents that are not known.
    pub(crate) fn note(&mut self, path: &Path) {
        if self.keeps_contents {
            return;
        }
        let writes = self.files.entry(path.to_owned()).or_default();
        if writes.len() > MAX_TEXTS {
            writes.pop();
        }
        writes.push(Write {
            after: self.total,
            text: None,
            appends: false,
        });
        self.last = Some(path.to_owned());
        self.total += 1;
    }

    /// How many writes there have been.
    pub(crate) fn total(&self) -> usize {
        self.total
    }

    /// Whether a file, or a directory above it, was written after so many writes.
    pub(super) fn has_changed_since(&self, path: &Path, total: usize) -> bool {
        let mut last_writes = path.ancestors().filter_map(|it| self.files.get(it)?.last());
        self.total > total && last_writes.any(|write| write.after >= total)
    }

    /// Each text that a file may have by now, given the one on disk. `None` if it may have any.
    pub(super) fn texts(&self, path: &Path, on_disk: Option<String>) -> Option<Vec<String>> {
        if self.has_changed_since(path.parent()?, 0) {
            return None;
        }
        let mut texts = Vec::from_iter(on_disk);
        for write in self.files.get(path).into_iter().flatten() {
            let text = write.text.as_ref()?;
            if write.appends {
                texts.extend(texts.clone().into_iter().map(|start| start + text));
            }
            texts.push(text.clone());
            (texts.len() <= MAX_TEXTS).then_some(())?;
        }
        Some(texts)
    }
}

impl Judge<'_> {
    /// Takes note of the text that a command such as `cat > FILE <<EOF` has just written. `before`
    /// is the number of writes before its redirects.
    pub(crate) fn note_written_text(
        &mut self,
        before: usize,
        words: &[Argument],
        redirects: &[Redirect],
        input: &Value,
    ) {
        let rewrites = &mut self.disk.rewrites;
        if rewrites.total != before + 1 {
            return;
        }
        let is_input =
            |it: &&Redirect| matches!(it.target, Target::Heredoc(_) | Target::HereString(_));
        let outputs: Vec<_> = redirects.iter().filter(|it| !is_input(it)).collect();
        let texts: Option<Vec<_>> = words.iter().map(|word| word.exact()).collect();
        let is_silent = |it: &&Redirect| matches!(&it.target, Target::Write(file) if file.bare() == Some("/dev/null"));
        let (text, appends) = match (texts.as_deref(), outputs.as_slice()) {
            (Some(["tee", .., file]), _)
                if file.starts_with(['-']) || file.starts_with("/dev/") =>
            {
                return;
            }
            (Some(["tee", _]), all) if all.iter().all(is_silent) => (Some(input.clone()), false),
            (Some(["tee", "-a", _]), all) if all.iter().all(is_silent) => {
                (Some(input.clone()), true)
            }
            (Some(_), [only])
                if only.descriptor == Descriptor::Number(1)
                    && matches!(only.target, Target::Write(_)) =>
            {
                (known_text(words, input), only.appends)
            }
            _ => return,
        };
        let last = rewrites
            .last
            .as_ref()
            .and_then(|it| rewrites.files.get_mut(it)?.last_mut());
        if let Some(write) = last {
            write.text = text.as_ref().and_then(Value::exact).map(str::to_owned);
            write.appends = appends;
        }
    }
}
