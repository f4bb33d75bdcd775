//! The policy files that apply beside the repository's own.
//!
//! `places` says where they lie, and `keys` what each may set. `personal` and `task` write the two
//! that commands change, through `edit`.

pub mod edit;
mod keys;
pub mod personal;
pub mod places;
pub mod task;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use scout_proto::environment::BASELINE_VARIABLE;
use scout_repo::files;
use serde::{Deserialize, Serialize};

pub use self::places::LayerPath;
use crate::{Key, LoadedPolicy, MAX_POLICY_BYTES, PolicyError};

/// Who set a rule, from the highest layer to the lowest.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    /// A baseline, which only tightens.
    Organisation,
    /// The repository's committed policy.
    Repository,
    /// One person's rules, for one clone or for all.
    Personal,
    /// The paths to which the work on a branch is narrowed.
    Task,
}

impl Layer {
    /// The layer's name in output and receipts.
    pub fn name(self) -> &'static str {
        match self {
            Self::Organisation => "organisation",
            Self::Repository => "repository",
            Self::Personal => "personal",
            Self::Task => "task",
        }
    }

    /// What a sentence calls a file of this layer.
    pub fn title(self) -> &'static str {
        match self {
            Self::Organisation => "the organisation's baseline",
            Self::Repository => "the repository's policy",
            Self::Personal => "the personal rules",
            Self::Task => "the task's scope",
        }
    }
}

impl fmt::Display for Layer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// One policy file and the layer that it belongs to.
#[derive(Debug)]
pub struct LayerFile {
    /// Whose file it is.
    pub layer: Layer,
    /// Where it was read from, or what else to call it in a message.
    pub path: PathBuf,
    /// Its contents.
    pub loaded: LoadedPolicy,
}

/// Every layer but the repository's, from the highest to the lowest.
#[derive(Debug, Clone, Default)]
pub struct Layers(Vec<Arc<LayerFile>>);

impl Layers {
    /// Reads the files at these paths. One that is absent is left out, unless it was named.
    pub fn read(paths: &[LayerPath]) -> Result<Self, PolicyError> {
        let mut layers = Self::default();
        for place in paths {
            layers.add_file(place)?;
        }
        Ok(layers)
    }

    /// Reads one more file, if it is there.
    pub fn add_file(&mut self, place: &LayerPath) -> Result<(), PolicyError> {
        if place.is_named && !place.path.is_absolute() {
            let message = format!("{BASELINE_VARIABLE} is not an absolute path");
            let error = PolicyError::whole_file(message, "start it with `/`");
            return Err(error.in_layer(place.layer, &place.path));
        }
        match files::read_limited(&place.path, MAX_POLICY_BYTES) {
            Ok(bytes) => self.add(place.layer, &place.path, &bytes),
            Err(error) if !place.is_named && is_absent(&place.path, &error) => Ok(()),
            Err(error) => Err(unreadable(place, &error)),
        }
    }

    /// Adds a file of this layer from its bytes. `path` only names it in messages.
    pub fn add(&mut self, layer: Layer, path: &Path, bytes: &[u8]) -> Result<(), PolicyError> {
        let loaded = LoadedPolicy::parse_as(layer, bytes);
        let loaded = loaded.map_err(|error| error.in_layer(layer, path))?;
        self.0.push(Arc::new(LayerFile {
            layer,
            path: path.to_owned(),
            loaded,
        }));
        self.0.sort_by_key(|file| file.layer);
        Ok(())
    }

    /// Narrows the allowed paths to these globs. With no glob, nothing changes.
    pub fn add_task(&mut self, origin: &Path, globs: &[String]) -> Result<(), PolicyError> {
        if globs.is_empty() {
            return Ok(());
        }
        let file = serde_json::json!({ Key::AllowedFileGlobs.name(): globs });
        self.add(Layer::Task, origin, format!("{file:#}").as_bytes())
    }

    /// All the files.
    pub fn files(&self) -> impl Iterator<Item = &LayerFile> {
        self.0.iter().map(Arc::as_ref)
    }

    /// The files of one layer.
    pub fn of(&self, layer: Layer) -> impl Iterator<Item = &LayerFile> {
        self.files().filter(move |file| file.layer == layer)
    }

    /// Whether there is a file of this layer.
    pub fn has(&self, layer: Layer) -> bool {
        self.of(layer).next().is_some()
    }

    /// Whether there is no file at all.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// A symlink that leads nowhere is a broken file, not an absent one.
fn is_absent(path: &Path, error: &io::Error) -> bool {
    let is_not_found = matches!(
        error.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
    );
    is_not_found && !path.is_symlink()
}

fn unreadable(place: &LayerPath, error: &io::Error) -> PolicyError {
    let help = if place.is_named {
        format!("put a readable file there, or correct {BASELINE_VARIABLE}")
    } else {
        "make it a readable file of at most 1 MB, or remove it".to_owned()
    };
    PolicyError::whole_file(format!("the file cannot be read: {error}"), &help)
        .in_layer(place.layer, &place.path)
}
