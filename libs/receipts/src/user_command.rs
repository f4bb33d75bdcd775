//! The receipts of commands that a person runs, outside any agent's session.

use std::env;
use std::path::Path;

use scout_proto::environment::MIRROR_VARIABLE;
use scout_repo::{Checkout, Identity};

use crate::{AppendError, Journal, Kind, Receipt};

impl Receipt {
    /// The receipt of a command that this process's user runs in the checkout.
    pub fn of_command(kind: Kind, checkout: &Checkout, summary: String) -> Self {
        let user = env::var("USER").ok();
        let mut receipt = Self::new(
            kind,
            &checkout.root,
            checkout.head_for_receipts(),
            user.as_deref(),
        );
        receipt.note_identity(Identity::of(checkout));
        receipt.task_summary = summary;
        receipt
    }

    /// Appends it to the checkout's journal, and to the mirror that this process's environment
    /// names.
    pub fn append_to_journal_of(self, checkout: &Checkout) -> Result<(), AppendError> {
        let mirror = env::var_os(MIRROR_VARIABLE).filter(|path| !path.is_empty());
        let root = scout_agents::journal_root(checkout);
        Journal::open(&root).append(self, mirror.as_ref().map(Path::new))
    }
}
