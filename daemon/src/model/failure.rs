//! Why the model gave no usable answer. The text goes into the receipt.

use std::time::Duration;

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error("no key in the environment")]
    NoKey,
    #[error("the key holds a space or a character that is not printable ASCII")]
    BadKey,
    #[error("{setting} is refused: {why}")]
    Destination {
        setting: &'static str,
        why: &'static str,
    },
    #[error("the command is over the limit of {0} bytes")]
    CommandTooLong(usize),
    #[error("paused for another {seconds} s after: {cause}")]
    Paused { seconds: u64, cause: String },
    #[error("timeout: no whole answer within {0:?}")]
    Timeout(Duration),
    #[error("the connection failed: {0}")]
    Connection(String),
    #[error("HTTP {status}: {detail}")]
    Status {
        status: u16,
        detail: String,
        retry_after: Option<Duration>,
    },
    #[error("the reply was truncated: {0}")]
    Truncated(String),
    #[error("the reply is too large: it is over the limit of {0} bytes")]
    ReplyTooLarge(usize),
    #[error("malformed reply: {0}")]
    Malformed(String),
    #[error("wrong model: `{answered}` answered in place of `{wanted}`")]
    WrongModel { wanted: String, answered: String },
}

impl Failure {
    /// Whether the service is in trouble. A refusal of one command is not, or a few such would
    /// switch the model off.
    pub(super) fn is_outage(&self) -> bool {
        matches!(
            self,
            Self::Timeout(_)
                | Self::Connection(_)
                | Self::Truncated(_)
                | Self::Status {
                    status: 408 | 429 | 500..,
                    ..
                }
        )
    }
}
