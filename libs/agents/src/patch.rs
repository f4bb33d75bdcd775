//! The files that an `apply_patch` text touches. Several agents use this format.
//!
//! Their parsers forgive more than the format allows, each in its own way. So this one checks no
//! structure: any line that could be taken for a header counts, wherever it stands.

use std::collections::HashSet;

use scout_proto::call::{Action, Call};

/// What a header line does to the file that it names.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Header {
    Add,
    Delete,
    Update,
    MoveTo,
}

const HEADERS: [(&str, Header); 4] = [
    ("add file", Header::Add),
    ("delete file", Header::Delete),
    ("update file", Header::Update),
    ("move to", Header::MoveTo),
];

/// The call of `tool` that applies this patch. It is malformed when the patch names no file.
/// `field` is the part of the tool's input that held the patch.
pub fn call(tool: &str, field: &'static str, patch: &str) -> Call {
    let mut actions = actions(patch).into_iter();
    let first = actions.next().unwrap_or(Action::Malformed { field });
    let mut call = Call::new(tool, first).with_input(patch);
    call.further_actions = actions.collect();
    call
}

/// A write of each file that the patch names, then a read of each that it moves.
pub fn actions(patch: &str) -> Vec<Action> {
    let mut written = Vec::new();
    let mut moved = Vec::new();
    let mut updated = Vec::new();
    for (header, paths) in lines(patch).filter_map(header) {
        match header {
            Header::Update => updated.clone_from(&paths),
            Header::MoveTo => moved.append(&mut updated),
            Header::Add | Header::Delete => {}
        }
        written.extend(paths);
    }
    let writes = distinct(written).map(|path| Action::Write { path });
    let reads = distinct(moved).map(|path| Action::Read { path });
    writes.chain(reads).collect()
}

/// The lines, whether or not a lone carriage return ends one.
fn lines(patch: &str) -> impl Iterator<Item = &str> {
    patch.lines().flat_map(|line| {
        let whole = line.contains('\r').then_some(line);
        whole.into_iter().chain(line.split('\r'))
    })
}

/// The header on this line, with each path that it could mean.
fn header(line: &str) -> Option<(Header, Vec<String>)> {
    let after_stars = line.trim_matches(is_blank).strip_prefix("***")?;
    let (words, rest) = after_stars.split_once(':')?;
    let words = words.trim_matches(is_blank);
    let (_, header) = HEADERS
        .into_iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(words))?;

    let path = rest.trim_matches(is_blank);
    let mut paths = vec![path.to_owned()];
    // Codex drops one space after the colon, and takes any more for a part of the name.
    let padded = rest.strip_prefix(' ').unwrap_or(rest);
    if padded != path {
        paths.push(format!("./{padded}"));
    }
    Some((header, paths))
}

/// White space, to Rust or to JavaScript.
fn is_blank(next: char) -> bool {
    next.is_whitespace() || next == '\u{feff}'
}

fn distinct(paths: Vec<String>) -> impl Iterator<Item = String> {
    let mut seen = HashSet::new();
    paths
        .into_iter()
        .filter(move |path| seen.insert(path.clone()))
}

#[cfg(test)]
mod tests {
    use super::{Action, actions, call};

    fn touched(patch: &str) -> Vec<String> {
        let describe = |action| match action {
            Action::Write { path } => path,
            Action::Read { path } => format!("read {path}"),
            other => format!("{other:?}"),
        };
        actions(patch).into_iter().map(describe).collect()
    }

    #[test]
    fn every_kind_of_header_counts_once() {
        let patch = "*** Begin Patch\n*** Add File: a\n+x\n*** Update File: b\n*** Move to: c\n@@\n-x\n+y\n\
            *** End of File\n*** Delete File: d: e\n*** Update File: a\n*** End Patch";
        assert_eq!(touched(patch), ["a", "b", "c", "d: e", "read b"]);
    }

    #[test]
    fn a_loosely_written_header_counts() {
        for patch in [
            "  *** Begin Patch\n\t *** Add File: a  \n+x",
            "<<'EOF'\n*** Begin Patch\r\n*** Add File: a\r\n+x\r\n*** End Patch\nEOF\n",
            "\u{feff}***add file:a\u{a0}",
            "*** Begin Patch\r*** Add File: a\r+x",
            "*** End Patch\n*** Delete File: a",
        ] {
            assert_eq!(touched(patch), ["a"], "{patch:?}");
        }
        assert_eq!(touched("*** Add File:  src/a"), ["src/a", "./ src/a"]);
    }

    #[test]
    fn added_and_removed_text_is_no_header() {
        let patch = "*** Update File: a\n@@\n-*** Add File: b\n+*** Delete File: c";
        assert_eq!(touched(patch), ["a"]);
    }

    #[test]
    fn a_patch_without_a_file_is_malformed() {
        let call = call("apply_patch", "input", "*** Begin Patch\n*** End Patch");
        assert_eq!(call.action, Action::Malformed { field: "input" });
    }
}
