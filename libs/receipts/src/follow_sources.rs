//! Follows any files and directories of receipts, as files grow, appear and are renamed.

use std::collections::HashMap;
use std::fs::File;
use std::io;

use scout_sys::files::FileId;

use crate::follow::Source;
use crate::sources::{Seen, about};
use crate::store::identity;
use crate::{Filter, Receipt, Sources};

/// What `Follower` is to one journal, for all the files of some [`Sources`].
pub struct SourcesFollower {
    sources: Sources,
    /// By device and inode, which a rename keeps.
    open: HashMap<FileId, Source>,
    backlog: Vec<Receipt>,
    seen: Seen,
}

impl SourcesFollower {
    /// Starts before the last `backlog` receipts that the filter admits.
    pub fn new(sources: Sources, filter: &Filter, backlog: usize) -> io::Result<Self> {
        // The ends are noted first, so that a receipt written meanwhile is found twice and not
        // missed.
        let mut open = HashMap::new();
        for (identity, file) in open_all(&sources)? {
            open.insert(identity, Source::at_last_line_end(file)?);
        }
        let latest = sources.list(filter)?.take(backlog);
        let backlog = latest
            .map(|listed| Ok(listed?.receipt))
            .collect::<io::Result<_>>()?;
        Ok(Self {
            sources,
            open,
            backlog,
            seen: Seen::default(),
        })
    }

    /// Hands over each receipt that has been added since the last call, in the order of its own
    /// file.
    pub fn poll(&mut self, mut found: impl FnMut(Receipt) -> io::Result<()>) -> io::Result<()> {
        let mut found_once = |receipt: Receipt| {
            if self.seen.is_new(&receipt) {
                found(receipt)
            } else {
                Ok(())
            }
        };
        self.backlog.drain(..).rev().try_for_each(&mut found_once)?;

        let present = open_all(&self.sources)?;
        let mut last_line = Vec::new();
        // A file that is gone is read to its end all the same.
        for source in self.open.values_mut() {
            source.read_on(&mut last_line, &mut found_once)?;
        }
        let mut earlier = std::mem::take(&mut self.open);
        for (identity, file) in present {
            let mut source = earlier
                .remove(&identity)
                .unwrap_or(Source { file, offset: 0 });
            source.read_on(&mut last_line, &mut found_once)?;
            self.open.insert(identity, source);
        }
        Ok(())
    }
}

/// The files of lines, each once however many names it has.
fn open_all(sources: &Sources) -> io::Result<Vec<(FileId, File)>> {
    let mut identities = std::collections::HashSet::new();
    let mut files = Vec::new();
    for path in sources.files()? {
        let file = match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            opened => opened.map_err(|error| about(&path, &error))?,
        };
        let identity = identity(&file)?;
        if identities.insert(identity) {
            files.push((identity, file));
        }
    }
    Ok(files)
}
