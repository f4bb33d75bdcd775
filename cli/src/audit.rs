//! The receipt that a person's own command leaves.

use scout_receipts::{Kind, Receipt};
use scout_repo::Checkout;

use crate::output;

/// Records that the user ran `frontier-scout` with these arguments, which wrote these files. The
/// command has taken effect by now, so a failure is only a warning.
pub(crate) fn record(checkout: &Checkout, arguments: &str, files: Vec<String>) {
    let summary = format!("frontier-scout {arguments}");
    let mut receipt = Receipt::of_command(Kind::UserCommand, checkout, summary);
    receipt.files_considered = files;
    if let Err(error) = receipt.append_to_journal_of(checkout) {
        output::warn(error);
    }
}
