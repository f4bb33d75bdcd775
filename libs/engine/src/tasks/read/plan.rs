//! The steps that a runner would take, and the files from which they are read.

use crate::judge::limits;
use crate::judge::paths::normalise;
use globset::Glob;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How many directories a `**` in a pattern descends.
const GLOB_DEPTH: usize = 6;

/// One version of the project's files.
pub(crate) trait Files {
    /// The root of the checkout.
    fn root(&self) -> &Path;
    /// The text at an absolute path, without a byte order mark and with plain line ends.
    fn text(&self, path: &Path) -> Option<Arc<str>>;
    /// Whether a file is now as the team committed it.
    fn is_teams(&self, path: &Path) -> bool;
}

/// One thing that a runner does.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    /// The file that defines it.
    pub file: PathBuf,
    /// Where it runs.
    pub directory: PathBuf,
    pub action: Action,
    /// What decides whether it runs. Empty if it always does.
    pub condition: String,
    /// The source of the parts of a command that could not be worked out. Empty if there are none.
    pub unread: String,
}

/// What a step does.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Action {
    /// Runs this text in a shell.
    Shell(String),
    /// Runs this text with the interpreter that its first line names.
    Script(String),
    /// Starts another task, as this command would. That task's steps are in the plan too.
    Task(String),
    /// Something that is not understood, with its source.
    Unread(String),
}

impl Step {
    /// What must be equal for two steps to do the same.
    pub(crate) fn identity(&self) -> (&Path, &Action, &str, &str) {
        (&self.directory, &self.action, &self.condition, &self.unread)
    }

    /// This step, taken only under a condition.
    pub(super) fn when(&mut self, condition: &str) -> &mut Self {
        self.condition.push_str(condition);
        self
    }

    /// This step, of which a part comes from this source in a way that is not followed.
    pub(super) fn but_for(&mut self, unread: &str) -> &mut Self {
        self.unread.push_str(unread);
        self
    }
}

/// The steps of one command line, as a planner gathers them.
pub(crate) struct Plan<'f> {
    pub files: &'f dyn Files,
    pub steps: Vec<Step>,
    /// Whether there were more tasks or directory entries than are followed.
    pub is_cut_short: bool,
    visited: HashSet<(PathBuf, String)>,
    depth: usize,
}

impl<'f> Plan<'f> {
    pub(crate) fn new(files: &'f dyn Files) -> Self {
        Self {
            files,
            steps: Vec::new(),
            is_cut_short: false,
            visited: HashSet::new(),
            depth: 0,
        }
    }

    /// Adds a step, which the caller may then qualify.
    pub(super) fn add(&mut self, file: &Path, directory: &Path, action: Action) -> &mut Step {
        let at = self.steps.len();
        self.steps.push(Step {
            file: file.to_owned(),
            directory: normalise(directory),
            action,
            condition: String::new(),
            unread: String::new(),
        });
        #[expect(clippy::indexing_slicing, reason = "the step was just pushed")]
        &mut self.steps[at]
    }

    /// Adds a step for something that is not understood.
    pub(super) fn add_unread(&mut self, file: &Path, source: impl Into<String>) {
        let directory = file.parent().unwrap_or(file);
        self.add(file, directory, Action::Unread(source.into()));
    }

    /// Runs `step` for a task or an included file, unless the plan has it already.
    pub(super) fn visit(&mut self, file: &Path, name: &str, step: impl FnOnce(&mut Self)) {
        let is_full = self.depth >= limits::NESTING || self.visited.len() >= limits::EXPANSION;
        if is_full || self.is_cut_short {
            self.is_cut_short = true;
        } else if self.visited.insert((file.to_owned(), name.to_owned())) {
            self.depth += 1;
            step(self);
            self.depth -= 1;
        }
    }

    /// A directory and those above it, as far as the checkout's root.
    pub(crate) fn upwards<'d>(&self, directory: &'d Path) -> Vec<&'d Path> {
        let above = directory.ancestors().skip(1);
        let above = above.take_while(|it| it.starts_with(self.files.root()));
        [directory].into_iter().chain(above).collect()
    }

    /// The first of these names that is a file in a directory, with its text.
    pub(crate) fn first_in(&self, directory: &Path, names: &str) -> Option<(PathBuf, Arc<str>)> {
        names.split(' ').find_map(|name| {
            let file = normalise(&directory.join(name));
            self.files.text(&file).map(|text| (file, text))
        })
    }

    /// Like [`first_in`](Self::first_in), in the nearest directory upwards that has one.
    pub(crate) fn nearest(&self, directory: &Path, names: &str) -> Option<(PathBuf, Arc<str>)> {
        let mut places = self.upwards(directory).into_iter();
        places.find_map(|place| self.first_in(place, names))
    }

    /// The paths on disk that a pattern matches. A part with no wildcard need not exist.
    pub(crate) fn matching(&mut self, directory: &Path, pattern: &str) -> Vec<PathBuf> {
        let mut allowance = limits::EXPANSION;
        let mut found = vec![directory.to_owned()];
        for part in Path::new(pattern).iter().filter_map(|part| part.to_str()) {
            let glob = Some(part).filter(|part| part.contains(['*', '?', '[', '{']));
            match glob.map(Glob::new) {
                Some(_) if part == "**" => {
                    let mut level = found.clone();
                    for _ in 0..GLOB_DEPTH {
                        level = children(&level, &mut allowance);
                        found.extend(level.iter().cloned());
                    }
                }
                Some(Ok(glob)) => {
                    let matcher = (part != "*").then(|| glob.compile_matcher());
                    found = children(&found, &mut allowance);
                    found.retain(|path| {
                        let name = path.file_name().unwrap_or_default();
                        matcher.as_ref().is_none_or(|it| it.is_match(name))
                    });
                }
                _ => found.iter_mut().for_each(|path| path.push(part)),
            }
        }
        self.is_cut_short |= allowance == 0;
        found.sort();
        found.iter().map(|path| normalise(path)).collect()
    }
}

/// The entries of these directories, but for hidden ones and installed packages.
fn children(directories: &[PathBuf], allowance: &mut usize) -> Vec<PathBuf> {
    let entries = directories
        .iter()
        .flat_map(fs::read_dir)
        .flatten()
        .flatten();
    let is_own = |entry: &fs::DirEntry| {
        let name = entry.file_name();
        name != "node_modules" && !name.as_encoded_bytes().starts_with(b".")
    };
    let paths: Vec<_> = (entries.filter(is_own).take(*allowance).map(|it| it.path())).collect();
    *allowance -= paths.len();
    paths
}
