//! Where `list`, `tail`, `stats` and `report` read: this repository's journal, or the files that `--from`
//! names.

use std::io;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use scout_proto::layout::JOURNAL_DIR;
use scout_receipts::{Filter, Listing, Sources, Store};

use crate::args::RepoArgs;
use crate::output::{self, count, shown_path};

#[derive(clap::Args)]
pub(crate) struct SourceArgs {
    #[command(flatten)]
    pub(crate) repo: RepoArgs,
    /// Read these journals, mirrors, collected files or directories of them, in place of this
    /// repository's journal
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with = "repo")]
    from: Vec<PathBuf>,
}

/// Receipts that are ready to be listed.
pub(crate) enum Source {
    Journal(Store),
    Named(Sources),
}

impl SourceArgs {
    /// What `--from` names. In a mirror, that goes without saying.
    pub(super) fn named(&self) -> Result<Option<Sources>> {
        if !self.from.is_empty() {
            return Ok(Some(Sources::new(self.from.clone())));
        }
        let checkout = self.repo.checkout()?;
        if checkout.git_dir.exists() || checkout.root.join(JOURNAL_DIR).exists() {
            return Ok(None);
        }
        let is_mirror = checkout.root.read_dir()?.flatten().any(|entry| {
            let name = entry.file_name().to_string_lossy().into_owned();
            name.starts_with("receipts") && name.ends_with(".jsonl")
        });
        if !is_mirror {
            output::warn(
                "this is no repository; to read a mirror or collected receipts, name them with \
                `--from`",
            );
        }
        Ok(is_mirror.then(|| Sources::new(vec![checkout.root])))
    }

    /// A named place that holds no receipts is an error, which must not pass for a quiet week.
    pub(crate) fn open(&self) -> Result<Source> {
        let Some(sources) = self.named()? else {
            return Ok(Source::Journal(super::open_store(&self.repo)?));
        };
        let source = Source::Named(sources);
        let places: Vec<_> = self.from.iter().map(|path| shown_path(path)).collect();
        ensure!(
            places.is_empty() || !source.is_empty()?,
            "there is no receipt in `{}`; name a journal, a mirror, or uncompressed `.jsonl` \
            files with one receipt on each line",
            places.join("`, `")
        );
        Ok(source)
    }
}

impl Source {
    pub(crate) fn list<'a>(&'a self, filter: &'a Filter) -> io::Result<Listing<'a>> {
        match self {
            Self::Journal(store) => store.list(filter),
            Self::Named(sources) => sources.list(filter),
        }
    }

    pub(super) fn is_empty(&self) -> io::Result<bool> {
        Ok(self.list(&Filter::default())?.next().transpose()?.is_none())
    }

    /// Whether the receipts may be of many repositories and people.
    pub(crate) fn is_mixed(&self) -> bool {
        matches!(self, Self::Named(_))
    }

    pub(crate) fn warn_of_unreadable(&self, records: usize) {
        let place = match self {
            Self::Journal(_) => JOURNAL_DIR,
            Self::Named(_) => "the named files",
        };
        if records > 0 {
            output::warn(format!(
                "skipped {} in {place}",
                count(records, "unreadable record")
            ));
        }
    }
}
