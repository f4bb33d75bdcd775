//! Whether one path lies in another. Each path in a call is held against dozens of directories.

use std::path::Path;

use scout_sys::OsBytes;

/// The same as [`Path::starts_with`], and several times faster where the answer is no.
pub(super) fn is_within(path: &Path, directory: &Path) -> bool {
    (cfg!(windows) || !differ_in_a_name(path, directory)) && path.starts_with(directory)
}

/// Whether the first bytes in which two paths differ are both plain letters of a name. Any
/// other difference may be only one of spelling, as with `//` and `/./`.
fn differ_in_a_name(one: &Path, other: &Path) -> bool {
    let mut pairs = std::iter::zip(one.as_os_str().as_bytes(), other.as_os_str().as_bytes());
    let is_plain = |byte: &u8| !matches!(byte, b'/' | b'.');
    (pairs.find(|(one, other)| one != other))
        .is_some_and(|(one, other)| is_plain(one) && is_plain(other))
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn it_agrees_with_the_standard_library(directory in "[ab./]{0,6}", rest in "[ab./]{0,6}") {
            let tidy: std::path::PathBuf = Path::new(&directory).components().collect();
            for path in [format!("{directory}{rest}"), format!("{}{rest}", tidy.display()), rest] {
                let (path, directory) = (Path::new(&path), Path::new(&directory));
                assert_eq!(is_within(path, directory), path.starts_with(directory));
            }
        }
    }
}
