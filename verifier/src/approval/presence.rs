//! Whether a security key was touched for a signature. The key signs that flag, but
//! `ssh-keygen -Y verify` accepts either value.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

const USER_PRESENT: u8 = 0x01;
/// `SSHSIG` and a version number.
const HEADER_BYTES: usize = 10;

/// Whether a public key, as `authorized_keys` spells it, lives on a security key.
pub(super) fn is_security_key(public_key: &str) -> bool {
    public_key.trim_start().starts_with("sk-")
}

/// Whether an armoured signature by a security key has the user-presence flag.
pub(super) fn was_touched(armoured: &str) -> bool {
    flags(armoured).is_some_and(|flags| flags & USER_PRESENT != 0)
}

/// The layout is in OpenSSH's `PROTOCOL.sshsig` and `PROTOCOL.u2f`.
fn flags(armoured: &str) -> Option<u8> {
    // Like `ssh-keygen`, read the first block and no other.
    let body = armoured.strip_prefix("-----BEGIN SSH SIGNATURE-----")?;
    let (body, _) = body.split_once("-----END SSH SIGNATURE-----")?;
    let blob = STANDARD
        .decode(body.split_whitespace().collect::<String>())
        .ok()?;

    let mut fields = blob.get(HEADER_BYTES..)?;
    let _public_key = take_field(&mut fields)?;
    let _namespace = take_field(&mut fields)?;
    let _reserved = take_field(&mut fields)?;
    let _hash_algorithm = take_field(&mut fields)?;
    let mut signature = take_field(&mut fields)?;
    let _algorithm = take_field(&mut signature)?;
    let _value = take_field(&mut signature)?;
    signature.first().copied()
}

/// Takes a field, which starts with its length, from the front of `bytes`.
fn take_field<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (field, rest) = rest.split_at_checked(u32::from_be_bytes(*length).try_into().ok()?)?;
    *bytes = rest;
    Some(field)
}
