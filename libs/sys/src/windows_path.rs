//! The many ways to write a Windows path, read into one form. No disk is looked at.

use std::fmt::{self, Display, Formatter};

/// Names that mean a device in every directory, with any extension.
const DEVICES: [&str; 6] = ["aux", "con", "conin$", "conout$", "nul", "prn"];

/// Where a path starts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Start {
    /// In the working directory.
    Here,
    /// At the root of a drive, whose letter is in upper case.
    Drive(char),
    /// At a network share, as `server/share`.
    Share(String),
}

/// A path with no `.`, no stream, no device, and `..` only before its first name. It is displayed
/// with `/`, which Windows takes as well as `\`, and which git and the policy's globs use.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct WindowsPath {
    pub(crate) start: Start,
    pub(crate) names: Vec<String>,
}

impl WindowsPath {
    /// Reads a path that is used in a directory on `current`. None for one that may not name a
    /// plain file, or whose meaning depends on who opens it.
    pub(crate) fn parse(text: &str, current: &Start) -> Option<Self> {
        let slashed = text.replace('\\', "/");
        let prefixed = ["//?/", "//./", "/??/"];
        if let Some(rest) = prefixed.iter().find_map(|it| slashed.strip_prefix(it)) {
            return Self::parse_verbatim(rest);
        }
        let (start, rest) = if let Some(rest) = slashed.strip_prefix("//") {
            split_share(rest)?
        } else if let Some((drive, rest)) = split_drive(&slashed, ":") {
            match rest.strip_prefix('/') {
                Some(rest) => (drive, rest),
                // Each drive has a working directory, and we know only the current drive's.
                None if drive == *current => (Start::Here, rest),
                None => return None,
            }
        } else if let Some(rest) = slashed.strip_prefix('/') {
            // Git Bash writes `C:\x` as `/c/x`.
            let is_whole = |(_, rest): &(_, &str)| rest.is_empty() || rest.starts_with('/');
            let in_git_bash = split_drive(rest, "").filter(is_whole);
            match in_git_bash.filter(|_| text.starts_with('/')) {
                Some(found) => found,
                None if *current == Start::Here => return None,
                None => (current.clone(), rest),
            }
        } else {
            (Start::Here, slashed.as_str())
        };
        Self::from_parts(start, rest)
    }

    /// After `\\?\`, Windows tidies nothing, so `x.` is not `x` there.
    fn parse_verbatim(text: &str) -> Option<Self> {
        let (start, rest) = match text.split_at_checked(4) {
            Some((mark, rest)) if mark.eq_ignore_ascii_case("unc/") => split_share(rest)?,
            _ => split_drive(text, ":/")?,
        };
        let is_untidy = rest.split('/').any(|name| name.ends_with(['.', ' ']));
        Self::from_parts(start, rest).filter(|_| !is_untidy)
    }

    /// Windows drops `..` from the text, before it follows any link.
    fn from_parts(start: Start, rest: &str) -> Option<Self> {
        let mut names: Vec<String> = Vec::new();
        let mut parts = rest.split('/').peekable();
        while let Some(name) = parts.next() {
            match name {
                "" | "." => {}
                ".." if names.last().is_some_and(|last| last != "..") => _ = names.pop(),
                ".." if start == Start::Here => names.push(name.to_owned()),
                ".." => {}
                _ if parts.peek().is_none() && name.trim_matches(['.', ' ']).is_empty() => {}
                _ => names.push(plain_name(name)?.to_owned()),
            }
        }
        Some(Self { start, names })
    }
}

impl Display for WindowsPath {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match &self.start {
            Start::Here if self.names.is_empty() => formatter.write_str(".")?,
            Start::Here => {}
            Start::Drive(letter) => write!(formatter, "{letter}:/")?,
            Start::Share(share) => write!(formatter, "//{share}/")?,
        }
        formatter.write_str(&self.names.join("/"))
    }
}

/// The drive whose letter and then `mark` start the text, and the rest.
fn split_drive<'a>(text: &'a str, mark: &str) -> Option<(Start, &'a str)> {
    let mut characters = text.chars();
    let letter = characters.next().filter(char::is_ascii_alphabetic)?;
    let rest = characters.as_str().strip_prefix(mark)?;
    Some((Start::Drive(letter.to_ascii_uppercase()), rest))
}

fn split_share(text: &str) -> Option<(Start, &str)> {
    let mut parts = text.splitn(3, '/');
    let mut next_name = || parts.next().filter(|name| plain_name(name) == Some(name));
    let share = format!("{}/{}", next_name()?, next_name()?).to_lowercase();
    Some((Start::Share(share), parts.next().unwrap_or_default()))
}

/// The name without a stream, which is part of the file, and without what Windows drops from its end.
fn plain_name(name: &str) -> Option<&str> {
    let name = name.split(':').next()?.trim_end_matches(['.', ' ']);
    (!name.is_empty() && !is_device(name)).then_some(name)
}

fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default();
    let stem = stem.trim_end().to_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    DEVICES.contains(&stem.as_str())
        || port.is_some_and(|port| port.chars().count() == 1 && port.contains(char::is_numeric))
}

#[cfg(test)]
mod tests {
    use super::{Start, WindowsPath};

    fn plain(text: &str) -> Option<String> {
        WindowsPath::parse(text, &Start::Drive('C')).map(|path| path.to_string())
    }

    #[test]
    fn each_spelling_of_a_path_is_read_alike() {
        let spellings = r"C:\app\x c:/app/x /c/app/x \app\x /app/x \\?\C:\app\x \\.\c:\app\x
            \??\C:\app\x C:\app\x. C:\app.\x::$DATA C:\app\src\..\.\x C:\..\app\\x
            C:\app\x:hidden C:\app::$INDEX_ALLOCATION\x C:\app\x\...";
        for spelling in spellings.split_whitespace() {
            assert_eq!(plain(spelling).as_deref(), Some("C:/app/x"), "{spelling}");
        }
        for (spelling, expected) in [
            ("C:x", "x"),
            (r"..\..\a\..\x . ", "../../x"),
            (r"\c\x", "C:/c/x"),
            ("/d", "D:/"),
            (r"\\Host\Share\..\x", "//host/share/x"),
            (r"\\?\UNC\host\share\x", "//host/share/x"),
            ("console.log", "console.log"),
        ] {
            assert_eq!(plain(spelling).as_deref(), Some(expected), "{spelling}");
        }
    }

    #[test]
    fn what_may_not_be_a_plain_file_has_no_plain_spelling() {
        let spellings = r"D:x src\:a src\NUL con.txt COM1 lpt² a\...\b
            \\.\PhysicalDrive0 \\.\C: \\?\C:\x. \\?\C:\a\..\x \\?\Volume{1}\x \\host";
        for spelling in spellings.split_whitespace() {
            assert_eq!(plain(spelling), None, "{spelling}");
        }
    }
}
