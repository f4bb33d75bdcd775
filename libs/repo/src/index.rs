//! The paths that git tracks, read from its index file. See `gitformat-index`.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use scout_redact::folded;

use crate::files::read_limited;
use crate::{Checkout, GitConfig};

const MAX_INDEX_BYTES: u64 = 512 << 20;
/// An entry's times, device, inode, mode, owner and size.
const STAT_BYTES: usize = 40;
const HAS_EXTENDED_FLAGS: u16 = 0x4000;

/// The paths in a checkout's index. They are compared as on a file system that ignores case.
#[derive(Debug, Default)]
pub struct TrackedPaths(BTreeSet<String>);

impl TrackedPaths {
    /// Reads the index. A checkout with none tracks nothing.
    pub fn read(checkout: &Checkout) -> io::Result<Self> {
        let names = Self::names(checkout)?;
        let paths = names.iter().map(|name| folded(name.trim_end_matches('/')));
        Ok(Self(paths.collect()))
    }

    /// The paths as git spells them. That of a sparse directory ends in a slash.
    pub fn names(checkout: &Checkout) -> io::Result<Vec<String>> {
        let index = checkout.git_dir.join("index");
        let mut tracked = Vec::new();
        if !index.try_exists()? {
            return Ok(tracked);
        }
        let config = GitConfig::read(checkout, None)?;
        let is_sha256 = config.possible_values("extensions.objectformat") == ["sha256"];
        let hash_bytes = if is_sha256 { 32 } else { 20 };
        // A split index keeps most paths in a shared file. An outdated one only adds paths.
        for entry in fs::read_dir(&checkout.git_dir)? {
            let entry = entry?;
            let name = entry.file_name();
            if name == "index" || name.as_encoded_bytes().starts_with(b"sharedindex.") {
                let bytes = read_limited(&entry.path(), MAX_INDEX_BYTES)?;
                Self::add_entries(&mut tracked, &bytes, hash_bytes)
                    .ok_or(io::ErrorKind::InvalidData)?;
            }
        }
        Ok(tracked)
    }

    /// Whether this path from the checkout's root is tracked, holds a tracked file, or lies in a
    /// submodule or a sparse directory.
    pub fn overlaps(&self, relative: &Path) -> bool {
        let path = folded(&relative.to_string_lossy());
        let inside = format!("{path}/");
        let first_inside = self.0.range(inside.clone()..).next();
        let mut above = Path::new(&path).ancestors().filter_map(Path::to_str);
        first_inside.is_some_and(|tracked| tracked.starts_with(&inside))
            || above.any(|path| self.0.contains(path))
    }

    fn add_entries(names: &mut Vec<String>, bytes: &[u8], hash_bytes: usize) -> Option<()> {
        let mut rest = bytes.strip_prefix(b"DIRC")?;
        let version = u32::from_be_bytes(take(&mut rest)?);
        let count = u32::from_be_bytes(take(&mut rest)?);
        if !(2..=4).contains(&version) {
            return None;
        }
        let mut path = Vec::new();
        for _ in 0..count {
            let before = rest.len();
            rest = rest.get(STAT_BYTES + hash_bytes..)?;
            if u16::from_be_bytes(take(&mut rest)?) & HAS_EXTENDED_FLAGS != 0 {
                rest = rest.get(2..)?;
            }
            // Version 4 stores how much of the previous path to drop, and what to add.
            let dropped = if version == 4 {
                take_number(&mut rest)?
            } else {
                path.len()
            };
            path.truncate(path.len().checked_sub(dropped)?);
            let length = rest.iter().position(|byte| *byte == 0)?;
            path.extend_from_slice(rest.get(..length)?);
            rest = rest.get(length + 1..)?;
            if version < 4 {
                let used = before - rest.len();
                rest = rest.get(used.next_multiple_of(8) - used..)?;
            }
            // A split index leaves out the name of an entry that replaces a shared one.
            if !path.is_empty() {
                names.push(String::from_utf8_lossy(&path).into_owned());
            }
        }
        Some(())
    }
}

fn take<const LENGTH: usize>(rest: &mut &[u8]) -> Option<[u8; LENGTH]> {
    let (first, after) = rest.split_first_chunk()?;
    *rest = after;
    Some(*first)
}

/// Reads git's number of variable length.
fn take_number(rest: &mut &[u8]) -> Option<usize> {
    let mut number = 0_usize;
    loop {
        let [byte] = take(rest)?;
        number += usize::from(byte & 0x7f);
        if byte & 0x80 == 0 {
            return Some(number);
        }
        number = number.checked_add(1)?.checked_mul(0x80)?;
    }
}
