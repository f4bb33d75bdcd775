//! The hash of a JSON text that locks and receipts hold. The form is Python's compact, key-sorted,
//! ASCII-only `json.dumps`, because locks written by frontier-scout 2.2.0 depend on it. It is not
//! RFC 8785.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};

use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

const MAX_DEPTH: usize = 64;

/// The hash of a policy file, in which a null member of the outer object counts as absent.
pub fn policy_sha256(json: &str) -> io::Result<String> {
    let mut members: BTreeMap<String, &RawValue> = serde_json::from_str(json)?;
    members.retain(|_, value| value.get() != "null");
    digest(|out| write_object(out, &members, 0))
}

/// The hash of any JSON text, as 64 lower-case hex digits.
pub fn sha256(json: &str) -> io::Result<String> {
    digest(|out| write_value(out, serde_json::from_str(json)?, 0))
}

fn digest(write: impl FnOnce(&mut BufWriter<Sha256>) -> io::Result<()>) -> io::Result<String> {
    let mut out = BufWriter::with_capacity(1024, Sha256::new());
    write(&mut out)?;
    Ok(format!("{:x}", out.into_inner()?.finalize()))
}

fn write_value(out: &mut impl Write, value: &RawValue, depth: usize) -> io::Result<()> {
    if depth > MAX_DEPTH {
        return Err(io::Error::other(format!(
            "it nests more than {MAX_DEPTH} deep"
        )));
    }
    let text = value.get();
    match text.as_bytes().first() {
        Some(b'{') => write_object(out, &serde_json::from_str(text)?, depth),
        Some(b'[') => write_array(out, &serde_json::from_str::<Vec<_>>(text)?, depth),
        Some(b'"') => write_string(out, &serde_json::from_str::<String>(text)?),
        Some(b'-' | b'0'..=b'9') => out.write_all(number(text).as_bytes()),
        _ => out.write_all(text.as_bytes()),
    }
}

fn write_object(
    out: &mut impl Write,
    members: &BTreeMap<String, &RawValue>,
    depth: usize,
) -> io::Result<()> {
    out.write_all(b"{")?;
    for (index, (key, value)) in members.iter().enumerate() {
        out.write_all(if index == 0 { b"" } else { b"," })?;
        write_string(out, key)?;
        out.write_all(b":")?;
        write_value(out, value, depth + 1)?;
    }
    out.write_all(b"}")
}

fn write_array(out: &mut impl Write, items: &[&RawValue], depth: usize) -> io::Result<()> {
    out.write_all(b"[")?;
    for (index, item) in items.iter().enumerate() {
        out.write_all(if index == 0 { b"" } else { b"," })?;
        write_value(out, item, depth + 1)?;
    }
    out.write_all(b"]")
}

fn write_string(out: &mut impl Write, text: &str) -> io::Result<()> {
    out.write_all(b"\"")?;
    for unit in text.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ (b'"' | b'\\')) => out.write_all(&[b'\\', byte]),
            Ok(0x08) => out.write_all(br"\b"),
            Ok(0x0c) => out.write_all(br"\f"),
            Ok(b'\n') => out.write_all(br"\n"),
            Ok(b'\r') => out.write_all(br"\r"),
            Ok(b'\t') => out.write_all(br"\t"),
            Ok(byte @ b' '..=b'~') => out.write_all(&[byte]),
            _ => write!(out, "\\u{unit:04x}"),
        }?;
    }
    out.write_all(b"\"")
}

fn number(text: &str) -> String {
    let float = text
        .parse::<f64>()
        .ok()
        .filter(|_| text.contains(['.', 'e', 'E']));
    let Some(float) = float else {
        return if text == "-0" { "0" } else { text }.to_owned();
    };
    // Rust's debug form has Python's digits and its thresholds for an exponent; only the exponent
    // is spelt otherwise.
    let shortest = format!("{float:?}");
    match shortest
        .split_once('e')
        .map(|(digits, exponent)| (digits, exponent.parse::<i32>()))
    {
        Some((digits, Ok(exponent))) => format!("{digits}e{exponent:+03}"),
        _ => shortest.replace("inf", "Infinity"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn policies_hash_as_they_do_in_the_python_release() {
        for (json, hash) in [
            (
                r#"{"version":1,"allowed_file_globs":["src/**"],"decision_model":null}"#,
                "3fef04f01d03927406eb1698c987548327d7fde7b8d6407bbf80b1333fe46a6a",
            ),
            (
                r#"{"policy_notes":"café — 日本 😀"}"#,
                "8d294e442ee3c3b13c56a699b719eef54f830712bef67a51bf73289034c8f889",
            ),
            (
                r#"{"decision_model":{"timeout_seconds":3.0,"ask_at":0.00001}}"#,
                "e1dc69de740f7ae606089be1c6c11923b0f168da4ec91c34cb4a505cb5d8795d",
            ),
            (
                r#"{"decision_model":{"timeout_seconds":3,"ask_at":1e-05}}"#,
                "c1b67de7804ca965083c9a0ce47c0946353ae89e9f44fb19a36f4954eb190061",
            ),
            (
                r#"{"z":[1e16,1e15,0.0001,-0.0,-0,1.50,1e2],"a":{"n":null}}"#,
                "7713ea5f0addacc732c12cc933b866b7d57c292e4211a5d275e6f88b2d5ec1de",
            ),
        ] {
            assert_eq!(policy_sha256(json).unwrap(), hash, "{json}");
        }
    }

    #[test]
    fn tool_input_keeps_its_nulls() {
        assert!(
            sha256(r#"{ "command": "ls" }"#)
                .unwrap()
                .starts_with("4cf29611a6693486")
        );
        assert_ne!(sha256(r#"{"a":null}"#).unwrap(), sha256("{}").unwrap());
    }

    #[test]
    fn deep_nesting_is_refused() {
        assert!(sha256(&format!("{}{}", "[".repeat(100_000), "]".repeat(100_000))).is_err());
    }
}
