//! `allow --once`: lets one refused call pass.

use std::process::ExitCode;

use anyhow::{Context, Result};
use scout_proto::once::{PASS_LIFETIME, Passes};
use scout_repo::Checkout;

use crate::audit;
use crate::output::shown;

pub(crate) fn run(checkout: &Checkout, id: &str) -> Result<ExitCode> {
    let passes = Passes::of(&checkout.main_root).context("there is no home directory; set HOME")?;
    let approved = passes
        .approve(id.trim())
        .context("cannot store the approval")?;
    let call = approved.with_context(|| {
        format!("no call waits under the id `{id}`; run this in the agent's repository, with the id from its latest refusal")
    })?;
    audit::record(
        checkout,
        &format!("allow --once {}: {}", id.trim(), call.summary),
        Vec::new(),
    );
    say!("Approved once: {}", shown(&call.summary));
    say!("It was stopped because: {}", shown(&call.reason));
    say!(
        "Tell the agent to make the same call again within {} minutes.",
        PASS_LIFETIME.as_secs() / 60
    );
    Ok(ExitCode::SUCCESS)
}
