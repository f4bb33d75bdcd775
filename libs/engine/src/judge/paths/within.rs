//! Whether one path lies in another. Each path in a call is held against dozens of directories.

use std::path::Path;

use scout_sys::OsBytes;

/// The same as [`Path::starts_with`], and several times faster where the answer is no.
pub(super) fn is_within(path: &Path, directory: &Path) -> bool {
    (cfg!(windows) || may_hold_last_name(path, directory)) && path.starts_with(directory)
}

/// A path in a directory has that directory's last two letters, and then a slash or its own end.
fn may_hold_last_name(path: &Path, directory: &Path) -> bool {
    let path = path.as_os_str().as_bytes();
    match *directory.as_os_str().as_bytes() {
        [.., before, last] if before != b'/' && last.is_ascii_alphanumeric() => {
            path.ends_with(&[before, last])
                || path.windows(3).any(|bytes| bytes == [before, last, b'/'])
        }
        _ => true,
    }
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
