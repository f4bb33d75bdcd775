//! `receipts export`: writes the branch's receipts where CI will find them.

use std::process::ExitCode;

use scout_proto::layout::EXPORTED_RECEIPTS_DIR;

use crate::args::RepoArgs;
use crate::output::{count, warn};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    repo: RepoArgs,
    /// The branch or commit that the change will be merged into
    #[arg(long, value_name = "REF")]
    base: String,
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let exported = scout_verifier::export(&args.repo.directory()?, &args.base)?;
    match exported.written {
        0 => say!("Nothing to export: no receipt of this branch names a committed change."),
        written => say!(
            "Wrote {} to {EXPORTED_RECEIPTS_DIR}/, to commit with the branch.",
            count(written, "receipt")
        ),
    }
    if exported.moot_denials > 0 {
        say!(
            "Left out {} that held no change back.",
            count(exported.moot_denials, "denial")
        );
    }
    if exported.stale > 0 {
        warn(format_args!(
            "left out {} made under a policy other than the base's",
            count(exported.stale, "receipt")
        ));
    }
    if exported.out_of_scope {
        warn(format_args!(
            "the base's policy does not allow these files, so committing them would fail the \
            branch; \
             first add `{EXPORTED_RECEIPTS_DIR}/*.json` to `allowed_file_globs`"
        ));
    }
    Ok(ExitCode::SUCCESS)
}
