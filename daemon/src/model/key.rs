//! The API key, which lives only as long as one call. It has no `Debug` or `Display`, so it cannot
//! be logged.

use reqwest::header::HeaderValue;
use scout_redact::REDACTED;

use super::failure::Failure;

pub(super) struct Key<'a>(&'a str);

impl<'a> Key<'a> {
    pub(super) fn new(value: Option<&'a str>) -> Result<Self, Failure> {
        let key = value
            .map(str::trim)
            .filter(|key| !key.is_empty())
            .ok_or(Failure::NoKey)?;
        key.bytes()
            .all(|byte| byte.is_ascii_graphic())
            .then_some(Self(key))
            .ok_or(Failure::BadKey)
    }

    pub(super) fn header(&self) -> Result<HeaderValue, Failure> {
        let mut header =
            HeaderValue::try_from(format!("Bearer {}", self.0)).map_err(|_| Failure::BadKey)?;
        header.set_sensitive(true);
        Ok(header)
    }

    /// For all that a server says: it may quote the key, in a shape that the redactor does not
    /// know.
    pub(super) fn hidden_in(&self, text: &str) -> String {
        text.replace(self.0, REDACTED)
    }
}
