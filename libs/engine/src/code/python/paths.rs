//! What `os.path` and `pathlib` make of text, without looking at the disk.

/// `os.path.join`.
pub(super) fn join(base: &str, next: &str) -> String {
    let has_windows_root = next.starts_with('\\') || next.get(1..2) == Some(":");
    if next.starts_with('/') || cfg!(windows) && has_windows_root {
        next.to_owned()
    } else if base.is_empty() || base.ends_with('/') {
        format!("{base}{next}")
    } else {
        format!("{base}/{next}")
    }
}

/// `str(Path(text))`. `None` for a path that starts with two slashes, or is spelt in Windows'
/// way, since those have rules of their own.
pub(super) fn tidy(text: &str) -> Option<String> {
    if text.starts_with("//") || cfg!(windows) && text.contains(['\\', ':']) {
        return None;
    }
    let names: Vec<_> = text
        .split('/')
        .filter(|name| !matches!(*name, "" | "."))
        .collect();
    Some(match (text.starts_with('/'), names.is_empty()) {
        (true, _) => format!("/{}", names.join("/")),
        (false, true) => ".".to_owned(),
        (false, false) => names.join("/"),
    })
}

/// `Path.parent`, of a tidy path.
pub(super) fn parent(path: &str) -> &str {
    match path.rsplit_once('/') {
        Some(("", _)) => "/",
        Some((parent, _)) => parent,
        None => ".",
    }
}

/// `os.path.expanduser`. `None` for another user's home, or where ours is not known.
pub(super) fn expand_user(text: &str, home: Option<&str>) -> Option<String> {
    let Some(rest) = text.strip_prefix('~') else {
        return Some(text.to_owned());
    };
    let home = home.filter(|home| home.starts_with('/') && !home.ends_with('/'))?;
    (rest.is_empty() || rest.starts_with('/')).then(|| format!("{home}{rest}"))
}
