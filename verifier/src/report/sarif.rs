//! The findings as a SARIF 2.1.0 log, with all that GitHub's code scanning requires of one.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use scout_proto::layout::POLICY_FILE;
use scout_redact::inert_json;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Annotation, advice};
use crate::evidence::{Evidence, by_code};
use crate::finding::{Code, Finding};

/// Code scanning refuses a run with more. Findings come worst first, so the least of them are left
/// out.
const MAX_RESULTS: usize = 25_000;
const ENCODED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

pub(crate) fn render(evidence: &Evidence) -> String {
    let rules: Vec<_> = by_code(evidence.findings)
        .map(|(code, _)| rule(code, evidence))
        .collect();
    let results: Vec<_> = evidence
        .annotations
        .iter()
        .take(MAX_RESULTS)
        .map(result)
        .collect();
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "Frontier Scout", "version": scout_proto::VERSION, "rules": rules}},
            "results": results,
            "properties": {
                "verdict": evidence.verdict,
                "summary": evidence.summary,
                "findings": evidence.findings.len(),
            },
        }],
    });
    inert_json(&format!("{log:#}\n")).into_owned()
}

fn rule(code: Code, evidence: &Evidence) -> Value {
    let help = match advice::next_step(code, evidence) {
        Some(step) => format!("Next, {step}."),
        None => format!("{}.", code.meaning()),
    };
    json!({
        "id": code.name(),
        "shortDescription": {"text": code.meaning()},
        "fullDescription": {"text": format!("{}.", code.meaning())},
        "help": {"text": help},
    })
}

fn result(annotation: &Annotation) -> Value {
    let finding = annotation.finding;
    // A result with no location is never shown, so one about the whole branch stands on the policy.
    let path = finding.path.as_deref().unwrap_or(POLICY_FILE);
    // In SARIF, brackets in a message make a link.
    let text = finding
        .message
        .replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]");
    json!({
        "ruleId": finding.code.name(),
        "level": if annotation.blocks { "error" } else { "warning" },
        "message": {"text": text},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": utf8_percent_encode(path, ENCODED_IN_PATHS).to_string()},
            "region": {"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 1},
        }}],
        "partialFingerprints": {"primaryLocationLineHash": fingerprint(finding)},
    })
}

/// What makes two runs' results the same alert: the code and the path, or for want of a path, the
/// message.
fn fingerprint(finding: &Finding) -> String {
    let subject = finding.path.as_ref().unwrap_or(&finding.message);
    let digest = Sha256::digest(format!("{} {subject}", finding.code.name()));
    format!("{digest:x}")
}
