//! Signs and verifies with `ssh-keygen -Y`.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use scout_policy::Approver;
use scout_repo::process::{output, system_tool};
use tempfile::TempDir;

use super::presence;
use super::statement::{Signed, Statement};

/// A signature that the same key made for git or for a file is none of ours.
const NAMESPACE: &str = "frontier-scout-approval";
const TIMEOUT: Duration = Duration::from_secs(30);

/// `ssh-keygen` keeps the terminal, to ask for a passphrase or a touch.
pub(super) fn sign(statement: Statement, key: &Path) -> io::Result<Signed> {
    let scratch = TempDir::new()?;
    let message = scratch.path().join("statement");
    fs::write(&message, statement.signed_bytes())?;
    let mut command = system_tool("ssh-keygen");
    let status = command
        .args(["-q", "-Y", "sign", "-n", NAMESPACE, "-f"])
        .arg(key)
        .arg(&message)
        .status();
    if !status.map_err(missing_tool)?.success() {
        return Err(io::Error::other(
            "ssh-keygen made no signature; give a private key, or a public one that your agent \
            holds",
        ));
    }
    Ok(Signed {
        statement,
        signature: fs::read_to_string(message.with_extension("sig"))?,
    })
}

/// The approver whose key made this signature over this very statement. A security key that was not
/// touched is an error.
pub(super) fn signer<'a>(
    signed: &Signed,
    approvers: &'a [Approver],
) -> io::Result<Option<&'a Approver>> {
    let scratch = TempDir::new()?;
    // Each principal is a position in the list, so that a name is never read as a pattern.
    let signers = approvers
        .iter()
        .enumerate()
        .filter_map(|(position, approver)| {
            let key: Vec<_> = approver
                .ssh_key
                .as_ref()?
                .split_whitespace()
                .take(2)
                .collect();
            Some(format!("{position} {}\n", key.join(" ")))
        });
    fs::write(scratch.path().join("signers"), signers.collect::<String>())?;
    fs::write(scratch.path().join("signature"), &signed.signature)?;
    let ssh_keygen = |operation: &[&str], input: &[u8]| {
        let mut command = system_tool("ssh-keygen");
        command
            .current_dir(&scratch)
            .args(["-f", "signers", "-s", "signature", "-Y"])
            .args(operation);
        let output = output(&mut command, input, TIMEOUT).map_err(missing_tool)?;
        io::Result::Ok(
            output
                .status
                .success()
                .then(|| String::from_utf8_lossy(&output.stdout).into_owned()),
        )
    };
    let found = ssh_keygen(&["find-principals"], b"")?.unwrap_or_default();
    let Some(position) = found.lines().next() else {
        return Ok(None);
    };
    let verified = ssh_keygen(
        &["verify", "-n", NAMESPACE, "-I", position],
        &signed.statement.signed_bytes(),
    )?;
    let approver = verified.and_then(|_| approvers.get(position.parse::<usize>().ok()?));
    let needs_touch = approver
        .and_then(|approver| approver.ssh_key.as_deref())
        .is_some_and(presence::is_security_key);
    if needs_touch && !presence::was_touched(&signed.signature) {
        return Err(io::Error::other(
            "the security key signed without a touch; use one that was made without \
            `no-touch-required`",
        ));
    }
    Ok(approver)
}

fn missing_tool(error: io::Error) -> io::Error {
    io::Error::other(format!(
        "cannot run ssh-keygen, which comes with OpenSSH 8.2 or later: {error}"
    ))
}
