//! Reads the service's response, and takes nothing in it on trust.

use std::time::Duration;

use jiff::Timestamp;
use scout_receipts::{Answers, MainEffect};
use scout_redact::redact;
use serde::Deserialize;
use serde_json::Value;

use super::client::Response;
use super::failure::Failure;
use super::key::Key;

const MAX_QUOTED_CHARS: usize = 200;
/// Where the service and its gateways put an error's message.
const MESSAGE_PLACES: [&str; 7] = [
    "/error",
    "/error/message",
    "/message",
    "/detail",
    "/detail/message",
    "/detail/0/msg",
    "/detail/error_type",
];

pub(super) struct Reply {
    pub(super) model: String,
    pub(super) request_id: Option<String>,
    pub(super) answers: Answers,
}

pub(super) fn read(response: &Response, wanted: &str, key: &Key) -> Result<Reply, Failure> {
    let quoted = |text: &str| {
        redact(&key.hidden_in(text))
            .chars()
            .take(MAX_QUOTED_CHARS)
            .collect::<String>()
    };
    let body = serde_json::from_slice::<Value>(&response.body);
    if !response.status.is_success() {
        let detail = complaint(response, &body.unwrap_or_default(), quoted);
        return Err(Failure::Status {
            status: response.status.as_u16(),
            detail,
            retry_after: retry_after(response),
        });
    }
    let body = body.map_err(|error| Failure::Malformed(format!("it is not JSON ({error})")))?;
    let answered = field(&body, "/model", "a string", Value::as_str)?;
    if !stands_for(answered, wanted) {
        return Err(Failure::WrongModel {
            wanted: wanted.to_owned(),
            answered: quoted(answered),
        });
    }
    Ok(Reply {
        model: if answered == wanted {
            wanted.to_owned()
        } else {
            quoted(answered)
        },
        request_id: header(response, "x-typesafe-request-id").map(quoted),
        answers: answers(&body)?,
    })
}

fn answers(body: &Value) -> Result<Answers, Failure> {
    let in_range = |value: &Value| value.as_f64().filter(|number| (0.0..=1.0).contains(number));
    let probability = |place| field(body, place, "a number from 0 to 1", in_range);
    let label = |value: &Value| {
        Deserialize::deserialize(value)
            .ok()
            .filter(|_| value.is_string())
    };
    Ok(Answers {
        effect: MainEffect {
            choice: field(body, "/answers/effect/choice", "one of the labels", label)?,
            confidence: probability("/answers/effect/confidence")?,
        },
        destructive: probability("/answers/destructive/noul")?,
        secret_exposure: probability("/answers/secret_exposure/noul")?,
        privilege: probability("/answers/privilege/noul")?,
    })
}

fn field<'a, T>(
    body: &'a Value,
    place: &str,
    kind: &str,
    read: impl Fn(&'a Value) -> Option<T>,
) -> Result<T, Failure> {
    body.pointer(place)
        .and_then(read)
        .ok_or_else(|| Failure::Malformed(format!("`{place}` is not {kind}")))
}

/// A full version must come back as it is. An alias, or a version without its last part as gateways
/// spell it, may come back as a version of itself, with a gateway's prefix.
fn stands_for(answered: &str, wanted: &str) -> bool {
    let [name, version] = [wanted, answered].map(|name| name.rsplit('/').next().unwrap_or(name));
    let family = ["-latest", "-preview"]
        .iter()
        .find_map(|alias| name.strip_suffix(alias));
    let stem = family.or((name.matches('.').count() == 1).then_some(name));
    let rest = stem.and_then(|stem| version.strip_prefix(stem)?.strip_prefix(['-', '.']));
    answered == wanted || rest.is_some_and(|rest| rest.starts_with(|it: char| it.is_ascii_digit()))
}

fn complaint(response: &Response, body: &Value, quoted: impl Fn(&str) -> String) -> String {
    let text = String::from_utf8_lossy(&response.body);
    let is_page = text.trim_start().starts_with('<');
    let meaning = match response.status.as_u16() {
        300..=399 => "a redirect, which is never followed",
        401 => "the key was refused",
        403 if is_page => "a firewall refused the request, perhaps for the command in it",
        429 => "rate limit",
        529 => "overloaded",
        _ => response.status.canonical_reason().unwrap_or("error"),
    };
    let plain = Some(text.trim()).filter(|text| body.is_null() && !is_page && !text.is_empty());
    let message = MESSAGE_PLACES
        .iter()
        .find_map(|place| body.pointer(place)?.as_str())
        .or(plain);
    message.map_or_else(
        || meaning.to_owned(),
        |message| format!("{meaning} ({})", quoted(message)),
    )
}

fn retry_after(response: &Response) -> Option<Duration> {
    let seconds = |name, per_second: f64| {
        Duration::try_from_secs_f64(header(response, name)?.parse::<f64>().ok()? / per_second).ok()
    };
    let until_date = || {
        let date = jiff::fmt::rfc2822::parse(header(response, "retry-after")?).ok()?;
        date.timestamp()
            .duration_since(Timestamp::now())
            .try_into()
            .ok()
    };
    seconds("retry-after-ms", 1000.0)
        .or_else(|| seconds("retry-after", 1.0))
        .or_else(until_date)
}

fn header<'a>(response: &'a Response, name: &str) -> Option<&'a str> {
    response.headers.get(name)?.to_str().ok()
}
