//! Setting and clearing the scope of the task on a branch.

use std::{fs, io};

use scout_repo::{Checkout, files};
use serde_json::json;

use super::{Layer, LayerPath, Layers, places};
use crate::{Key, PolicyError};

/// The globs to which the branch is narrowed. None when it has no scope.
pub fn globs(checkout: &Checkout, branch: &str) -> Result<Option<Vec<String>>, PolicyError> {
    let path = places::task_scope(checkout, branch);
    let layers = Layers::read(&[LayerPath::optional(Layer::Task, path)])?;
    let file = layers.files().next();
    Ok(file.map(|file| file.loaded.policy().allowed_file_globs.clone()))
}

/// Narrows the branch to these globs, in place of any scope that it had.
pub fn set(checkout: &Checkout, branch: &str, globs: &[String]) -> io::Result<()> {
    let file = json!({
        Key::PolicyNotes.name(): format!("The scope of the task on the branch {branch}."),
        Key::AllowedFileGlobs.name(): globs,
    });
    let (path, text) = (places::task_scope(checkout, branch), format!("{file:#}\n"));
    let checked = Layers::default().add(Layer::Task, &path, text.as_bytes());
    checked.map_err(io::Error::other)?;
    files::write_atomic(&path, text)
}

/// Removes the branch's scope, and says whether it had one.
pub fn clear(checkout: &Checkout, branch: Option<&str>) -> io::Result<bool> {
    let mut had_scope = false;
    if let Some(branch) = branch {
        match fs::remove_file(places::task_scope(checkout, branch)) {
            Ok(()) => had_scope = true,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
    }
    // Without the directory, a hook call need not look for a scope. This fails unless it is empty.
    fs::remove_dir(places::task_scopes(checkout)).ok();
    Ok(had_scope)
}
