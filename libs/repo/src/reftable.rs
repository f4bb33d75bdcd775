//! Looks up one ref in git's reftable format, which <https://git-scm.com/docs/reftable> describes.

use std::fs::File;
use std::path::Path;

use scout_sys::files;

use crate::files::read_limited;

const MAX_LIST_BYTES: u64 = 1 << 20;
/// Git may merge tables between our reading their list and opening them.
const TRIES: usize = 3;
const REF_BLOCK: u8 = b'r';
const BLOCK_HEADER_BYTES: usize = 4;

pub(crate) enum Target {
    Commit(String),
    Ref(String),
    Deleted,
}

impl Target {
    pub(crate) fn commit(self) -> Option<String> {
        match self {
            Self::Commit(id) => Some(id),
            Self::Ref(_) | Self::Deleted => None,
        }
    }
}

/// What the newest table that knows the ref says about it.
pub(crate) fn look_up(git_dir: &Path, name: &str) -> Option<Target> {
    let directory = git_dir.join("reftable");
    'tries: for _ in 0..TRIES {
        let list = read_limited(&directory.join("tables.list"), MAX_LIST_BYTES).ok()?;
        for table in str::from_utf8(&list).ok()?.lines().rev() {
            let Ok(file) = files::open_at_once(&directory.join(table)) else {
                continue 'tries;
            };
            if let Some(target) = in_table(&file, name.as_bytes()) {
                return Some(target);
            }
        }
        break;
    }
    None
}

/// Refs are sorted and branches come early, so the remotes and tags of a large repository are not
/// read.
fn in_table(file: &File, wanted: &[u8]) -> Option<Target> {
    let header = read_at(file, 0, 28)?;
    let (header_bytes, id_bytes) = match header.as_slice() {
        [b'R', b'E', b'F', b'T', 1, ..] => (24, 20),
        [b'R', b'E', b'F', b'T', 2, ..] if header.ends_with(b"s256") => (28, 32),
        [b'R', b'E', b'F', b'T', 2, ..] => (28, 20),
        _ => return None,
    };
    let block_size = big_endian(header.get(5..8)?);
    // The first block's length includes the file's header.
    let (mut start, mut skipped) = (0, header_bytes);
    loop {
        let block_header = read_at(file, start + skipped, BLOCK_HEADER_BYTES)?;
        let length = big_endian(block_header.strip_prefix(&[REF_BLOCK])?);
        let block = read_at(file, start, length + 1)?;
        let restarts_end = length.checked_sub(2)?;
        let restarts = big_endian(block.get(restarts_end..length)?);
        let records_end = restarts_end.checked_sub(3 * restarts)?;
        let mut records = Records(block.get(skipped + BLOCK_HEADER_BYTES..records_end)?);
        let mut name = Vec::new();
        while !records.0.is_empty() {
            let value = records.next(&mut name, id_bytes)?;
            if name.as_slice() >= wanted {
                return (name == wanted).then(|| value.target());
            }
        }
        let is_padded = block.last() == Some(&0);
        start += if is_padded {
            block_size.max(length)
        } else {
            length
        };
        skipped = 0;
    }
}

fn read_at(file: &File, offset: usize, length: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length];
    files::read_exact_at(file, &mut bytes, offset as u64).ok()?;
    Some(bytes)
}

fn big_endian(bytes: &[u8]) -> usize {
    bytes
        .iter()
        .fold(0, |sum, byte| sum << 8 | usize::from(*byte))
}

/// A record's value, as it is stored.
enum Value<'b> {
    Id(&'b [u8]),
    Name(&'b [u8]),
    Deleted,
}

impl Value<'_> {
    fn target(self) -> Target {
        match self {
            Self::Id(id) => Target::Commit(id.iter().map(|byte| format!("{byte:02x}")).collect()),
            Self::Name(name) => Target::Ref(String::from_utf8_lossy(name).into_owned()),
            Self::Deleted => Target::Deleted,
        }
    }
}

/// The part of a block that is still to be read.
struct Records<'b>(&'b [u8]);

impl<'b> Records<'b> {
    /// Reads a record. Its name is stored as a change to the one before, so `name` is updated in
    /// place.
    fn next(&mut self, name: &mut Vec<u8>, id_bytes: usize) -> Option<Value<'b>> {
        name.truncate(self.number()?);
        let suffix_and_type = self.number()?;
        name.extend(self.bytes(suffix_and_type >> 3)?);
        let _update_index = self.number()?;
        match suffix_and_type & 7 {
            0 => Some(Value::Deleted),
            1 => self.bytes(id_bytes).map(Value::Id),
            2 => self.bytes(2 * id_bytes)?.get(..id_bytes).map(Value::Id),
            3 => {
                let length = self.number()?;
                self.bytes(length).map(Value::Name)
            }
            _ => None,
        }
    }

    fn bytes(&mut self, count: usize) -> Option<&'b [u8]> {
        self.0.split_off(..count)
    }

    /// Git's variable-length integer, which adds one at each continuation.
    fn number(&mut self) -> Option<usize> {
        let mut number = 0_usize;
        loop {
            let byte = self.0.split_off_first()?;
            number |= usize::from(byte & 0x7f);
            if byte & 0x80 == 0 {
                return Some(number);
            }
            number = number.checked_add(1)?.checked_mul(0x80)?;
        }
    }
}
