//! The narrowest glob that covers some paths.

/// Paths come as the engine's remedies do: escaped as globs, and a directory's ending in `/**`.
#[derive(Debug, Clone)]
pub(super) struct Cover {
    /// The one path, until there is another.
    only: Option<String>,
    directory: Vec<String>,
    /// Whether some path lies further down than the directory itself.
    is_deep: bool,
    /// The extension that all of the paths share.
    extension: Option<String>,
}

impl Cover {
    pub(super) fn new(path: &str) -> Self {
        let mut directory: Vec<_> = path.split('/').map(str::to_owned).collect();
        let name = directory.pop().unwrap_or_default();
        let extension = name
            .rsplit_once('.')
            .map(|(_, extension)| extension.to_owned());
        let extension = extension.filter(|extension| extension.chars().all(char::is_alphanumeric));
        Self {
            only: Some(path.to_owned()),
            directory,
            is_deep: name == "**",
            extension,
        }
    }

    pub(super) fn widen(&mut self, other: &Self) {
        let shared = self
            .directory
            .iter()
            .zip(&other.directory)
            .take_while(|(ours, theirs)| ours == theirs)
            .count();
        self.is_deep |= other.is_deep || self.directory != other.directory;
        self.directory.truncate(shared);
        self.only.take_if(|only| other.only.as_ref() != Some(only));
        self.extension
            .take_if(|extension| other.extension.as_ref() != Some(extension));
    }

    pub(super) fn glob(&self) -> String {
        let directory = self.directory.join("/");
        match (&self.only, &self.extension, self.is_deep) {
            (Some(only), ..) => only.clone(),
            (None, Some(extension), false) => format!("{directory}/*.{extension}"),
            (None, Some(extension), true) => format!("{directory}/**/*.{extension}"),
            (None, None, false) => format!("{directory}/*"),
            (None, None, true) => format!("{directory}/**"),
        }
    }
}
