//! The organisation's baseline, read from where the branch cannot have changed it.

use std::path::Path;

use scout_policy::{Effective, Layer, Layers, LoadedPolicy, MAX_POLICY_BYTES};
use scout_redact::shown;
use scout_repo::files::read_limited;
use scout_sys::PathExt;
use serde::Serialize;

use crate::branch::Branch;
use crate::disk;
use crate::finding::{Code, Finding};

/// A baseline that was applied, as the evidence gives it.
#[derive(Serialize)]
pub(crate) struct AppliedBaseline {
    pub(crate) file: String,
    pub(crate) hash: String,
}

/// The base's policy, tightened by the baseline in this file.
pub(crate) fn apply(
    branch: &Branch,
    policy: LoadedPolicy,
    file: &Path,
) -> Result<(Effective, AppliedBaseline), Finding> {
    let name = shown(file.as_os_str().as_encoded_bytes());
    let unusable = |cause: String| {
        let message = format!("the baseline `{name}` is unusable: {}", shown(cause));
        Finding::new(Code::BaselineUnusable, message)
    };
    let bytes = read(branch, file).map_err(|cause| unusable(cause.to_string()))?;

    let mut layers = Layers::default();
    layers
        .add(Layer::Organisation, file, &bytes)
        .map_err(|error| unusable(error.to_string()))?;
    let hash = layers.files().map(|file| file.loaded.hash()).collect();
    let effective = Effective::new(policy, layers).map_err(|error| unusable(error.to_string()))?;
    Ok((effective, AppliedBaseline { file: name, hash }))
}

/// A file that the repository itself holds is taken from the base, as the policy is.
fn read(branch: &Branch, file: &Path) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    if !branch.supplies(file)? {
        return Ok(read_limited(file, MAX_POLICY_BYTES)?);
    }
    let not_on_base =
        "the branch supplies it, and it is no plain file on the base; keep it outside the checkout";
    let root = &branch.checkout.root;
    if disk::planted_link(root, &std::path::absolute(file)?).is_some() {
        return Err(not_on_base.into());
    }
    let file = file.canonical()?;
    let path = disk::relative_to(root, &file).ok_or(not_on_base)?;
    let entries = branch.git.entries(&branch.trunk, &[path])?;
    let entry = entries
        .get(path)
        .filter(|entry| entry.is_file())
        .ok_or(not_on_base)?;
    let blob = branch.git.blob(&entry.id, MAX_POLICY_BYTES)?;
    Ok(blob
        .bytes()
        .ok_or("it is too large, or not in this clone")?)
}
