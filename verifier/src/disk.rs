//! Finds, reads and writes files in a checkout that may hold planted symlinks, FIFOs and giants.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

use globset::{Candidate, GlobBuilder};
use scout_sys::PathExt;
use walkdir::WalkDir;

/// The files that a glob names, tried from the working directory and then from the root, in the
/// order of their names. No symlink inside the checkout is followed: one that stands in the way is
/// itself the result.
pub(crate) fn find(root: &Path, glob: &str) -> io::Result<Vec<PathBuf>> {
    let here = std::env::current_dir().unwrap_or_else(|_| root.to_owned());
    let found = find_from(root, &here, glob)?;
    if found.is_empty() && here != root {
        find_from(root, root, glob)
    } else {
        Ok(found)
    }
}

pub(crate) fn find_from(root: &Path, start: &Path, glob: &str) -> io::Result<Vec<PathBuf>> {
    let is_literal = |part: &Component| {
        !part
            .as_os_str()
            .to_string_lossy()
            .contains(['*', '?', '[', '{'])
    };
    let mut parts: Vec<_> = Path::new(glob).components().collect();
    let literal = parts
        .iter()
        .take_while(|part| is_literal(part))
        .count()
        .min(parts.len().saturating_sub(1));
    let pattern: PathBuf = parts.split_off(literal).into_iter().collect();
    let directory = start.join(parts.into_iter().collect::<PathBuf>());
    if let Some(link) = planted_link(root, &directory) {
        return Ok(vec![link]);
    }
    let Ok(directory) = directory.canonical() else {
        return Ok(Vec::new());
    };

    let depth = if glob.contains("**") {
        usize::MAX
    } else {
        pattern.components().count()
    };
    let matcher = GlobBuilder::new(&pattern.to_string_lossy())
        .literal_separator(true)
        .build();
    let matcher = matcher.map_err(io::Error::other)?.compile_matcher();
    let mut found = Vec::new();
    let entries = WalkDir::new(&directory)
        .min_depth(1)
        .max_depth(depth)
        .into_iter();
    let is_hidden = |name: &[u8]| {
        name.rsplit(|byte| *byte == b'/')
            .next()
            .is_some_and(|name| name.starts_with(b"."))
    };
    let wants_hidden = is_hidden(pattern.as_os_str().as_encoded_bytes());
    for entry in
        entries.filter_entry(|entry| !entry.file_type().is_dir() || entry.file_name() != ".git")
    {
        let path = entry?.into_path();
        let Some(relative) = relative_to(&directory, &path) else {
            continue;
        };
        // As in a shell, a wildcard passes over hidden files, such as an editor's leftovers.
        if (wants_hidden || !is_hidden(relative))
            && matcher.is_match_candidate(&Candidate::from_bytes(relative))
        {
            found.push(path);
        }
    }
    found.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(found)
}

/// The outermost symlink on the way to `path`, itself included, that lies inside the checkout.
pub(crate) fn planted_link(root: &Path, path: &Path) -> Option<PathBuf> {
    let in_checkout = |link: &Path| {
        let directory = link
            .parent()?
            .canonical()
            .ok()
            .filter(|directory| directory.starts_with(root))?;
        Some(directory.join(link.file_name()?))
    };
    let path: PathBuf = path.components().collect();
    path.ancestors()
        .filter(|ancestor| ancestor.is_symlink())
        .filter_map(in_checkout)
        .last()
}

/// Reads a regular file, and nothing that only leads to one.
pub(crate) fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let mut file = scout_sys::files::open_unless_symlink(path)?;
    let found = file.metadata()?;
    if !found.is_file() || found.len() > limit {
        return Err(io::Error::other(format!(
            "it is not a regular file of at most {limit} bytes"
        )));
    }
    let mut bytes = vec![0; usize::try_from(found.len()).map_err(io::Error::other)?];
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// Writes a file and any directories above it. Inside the checkout it replaces, and never follows,
/// what lies there.
pub(crate) fn write(root: &Path, path: &Path, contents: &str) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let directory = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    if planted_link(root, directory).is_some() {
        return Err(io::Error::other("a symlink in the checkout leads there"));
    }
    fs::create_dir_all(directory)?;
    if directory.canonical()?.starts_with(root)
        && path.symlink_metadata().is_ok_and(|found| !found.is_file())
    {
        fs::remove_file(&path)?;
    }
    File::create(path)?.write_all(contents.as_bytes())
}

/// The rest of a path that lies beneath `directory`, as git would spell it. Both are canonical.
pub(crate) fn relative_to<'a>(directory: &Path, path: &'a Path) -> Option<&'a [u8]> {
    let directory = directory.as_os_str().as_encoded_bytes();
    let rest = path
        .as_os_str()
        .as_encoded_bytes()
        .strip_prefix(directory)?;
    if directory == b"/" {
        Some(rest)
    } else {
        rest.strip_prefix(b"/")
    }
}
