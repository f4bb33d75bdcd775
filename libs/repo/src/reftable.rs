//! The refs of a repository that keeps them in reftables, which only git reads.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Mutex;

use scout_sys::memo::locked;

use crate::Checkout;
use crate::files::read_limited;
use crate::git::{Git, GitError};

const MAX_LIST_BYTES: u64 = 1 << 20;

/// Git's answers about one working tree, so that a usual call starts no process.
struct Answers {
    git_dir: PathBuf,
    /// The names of the tables that they came from. Any change of a ref makes a new table.
    tables: [Vec<u8>; 2],
    by_command: HashMap<String, Option<String>>,
}

static LATEST: Mutex<Option<Answers>> = Mutex::new(None);

/// The ref for which `name` stands, if it is a symbolic one.
pub(crate) fn target(checkout: &Checkout, name: &str) -> Result<Option<String>, GitError> {
    ask(checkout, &["symbolic-ref", "--quiet", name])
}

/// The commit that `name` leads to, if there is such a ref.
pub(crate) fn commit(checkout: &Checkout, name: &str) -> Result<Option<String>, GitError> {
    ask(checkout, &["rev-parse", "--quiet", "--verify", name])
}

/// None at once in a repository without reftables.
fn ask(checkout: &Checkout, command: &[&str]) -> Result<Option<String>, GitError> {
    let list =
        |directory: &PathBuf| read_limited(&directory.join("reftable/tables.list"), MAX_LIST_BYTES);
    let Ok(shared) = list(&checkout.common_dir) else {
        return Ok(None);
    };
    let tables = [shared, list(&checkout.git_dir).unwrap_or_default()];
    let mut latest = locked(&LATEST);
    latest.take_if(|it| it.git_dir != checkout.git_dir || it.tables != tables);
    let answers = latest.get_or_insert_with(|| Answers {
        git_dir: checkout.git_dir.clone(),
        tables,
        by_command: HashMap::new(),
    });
    let key = command.join(" ");
    if let Some(known) = answers.by_command.get(&key) {
        return Ok(known.clone());
    }
    // Naming the directory keeps git from refusing a checkout that another user owns.
    let git = Git::new(&checkout.root).with_env("GIT_DIR", &checkout.git_dir);
    let answer = git.text_if_found(command)?;
    answers.by_command.insert(key, answer.clone());
    Ok(answer)
}
