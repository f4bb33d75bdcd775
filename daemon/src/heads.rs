//! Remembers the branch and commit of the last call, so that the next needs two `stat`s and no
//! read.

use std::cell::RefCell;
use std::path::PathBuf;

use jiff::Timestamp;
use scout_repo::{Checkout, Head};

use crate::stamp::Stamp;

#[derive(Default)]
pub(crate) struct LastHead(RefCell<Option<KnownHead>>);

struct KnownHead {
    git_dir: PathBuf,
    head: Head,
    files: Vec<(PathBuf, Stamp)>,
}

impl LastHead {
    /// What is checked out now.
    pub(crate) fn of(&self, checkout: &Checkout) -> Head {
        let mut last = self.0.borrow_mut();
        if let Some(known) = last.as_ref().filter(|known| known.holds_for(checkout)) {
            return known.head.clone();
        }
        let read_at = Timestamp::now();
        let head = checkout.head();
        *last = KnownHead::new(checkout, &head, read_at);
        head
    }
}

impl KnownHead {
    /// None unless the branch has a file of its own, and neither file changed while it was read.
    fn new(checkout: &Checkout, head: &Head, read_at: Timestamp) -> Option<Self> {
        let mut files = Vec::new();
        for file in checkout.files_of_head(head.branch.as_ref()?) {
            let stamp = Stamp::at(&file).filter(|stamp| stamp.was_settled_at(read_at))?;
            files.push((file, stamp));
        }
        Some(Self {
            git_dir: checkout.git_dir.clone(),
            head: head.clone(),
            files,
        })
    }

    fn holds_for(&self, checkout: &Checkout) -> bool {
        let is_unchanged = |(file, stamp): &(PathBuf, Stamp)| Stamp::at(file) == Some(*stamp);
        self.git_dir == checkout.git_dir && self.files.iter().all(is_unchanged)
    }
}
