//! A stand-in for a hardware key, which signs as OpenSSH's `PROTOCOL.u2f` says that one does.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rcgen::{KeyPair, PKCS_ED25519, SigningKey};
use sha2::{Digest, Sha256, Sha512};

const KEY_TYPE: &str = "sk-ssh-ed25519@openssh.com";
const APPLICATION: &[u8] = b"ssh:";

pub(crate) struct SecurityKey(KeyPair);

impl SecurityKey {
    pub(crate) fn new() -> Self {
        Self(KeyPair::generate_for(&PKCS_ED25519).unwrap())
    }

    pub(crate) fn public_key(&self) -> String {
        format!("{KEY_TYPE} {}", STANDARD.encode(self.blob()))
    }

    /// An armoured signature. The lowest bit of `flags` says that the key was touched.
    pub(crate) fn sign(&self, message: &str, namespace: &str, flags: u8) -> String {
        let context = fields(&[namespace.as_bytes(), b"", b"sha512"]);
        let wrapped = [
            b"SSHSIG",
            &context[..],
            &fields(&[&Sha512::digest(message)]),
        ]
        .concat();
        let flags_and_counter = [flags, 0, 0, 0, 1];
        let signed = [
            &Sha256::digest(APPLICATION)[..],
            &flags_and_counter,
            &Sha256::digest(wrapped),
        ]
        .concat();
        let mut signature = fields(&[KEY_TYPE.as_bytes(), &self.0.sign(&signed).unwrap()]);
        signature.extend(flags_and_counter);
        let header = b"SSHSIG\0\0\0\x01".to_vec();
        let whole = [
            header,
            fields(&[&self.blob()]),
            context,
            fields(&[&signature]),
        ]
        .concat();
        format!(
            "-----BEGIN SSH SIGNATURE-----\n{}\n-----END SSH SIGNATURE-----\n",
            STANDARD.encode(whole)
        )
    }

    fn blob(&self) -> Vec<u8> {
        fields(&[KEY_TYPE.as_bytes(), self.0.public_key_raw(), APPLICATION])
    }
}

/// Each value after its length.
fn fields(values: &[&[u8]]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for value in values {
        bytes.extend(u32::try_from(value.len()).unwrap().to_be_bytes());
        bytes.extend(*value);
    }
    bytes
}
