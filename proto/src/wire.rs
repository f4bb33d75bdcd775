//! The messages between shim and daemon. A frame is a 32-bit little-endian length, a tag byte, and
//! fields that each carry such a length. Framing, `Stop`, `Status`, `Outdated` and an event's
//! leading build id never change, so that any release can replace any other.

use std::ffi::OsStr;
use std::path::Path;

use scout_sys::OsBytes;

use crate::Agent;
use crate::environment::Environment;

/// The limit on one event of an agent.
pub const MAX_EVENT_BYTES: usize = 64 << 20;
/// The limit on one frame: an event, and room for what travels with it.
pub const MAX_FRAME_BYTES: usize = MAX_EVENT_BYTES + (1 << 20);

/// A message from a shim or the command line.
#[derive(Debug, PartialEq, Eq)]
pub enum ToDaemon<'a> {
    /// Asks for the answer to an event.
    Event(Request<'a>),
    /// The value that the daemon asked for; empty when unset.
    Variable(&'a [u8]),
    /// Asks the daemon to describe itself.
    Status,
    /// Asks the daemon to leave.
    Stop,
}

/// An agent's event, with all that the daemon needs to judge it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Request<'a> {
    /// The shim's build id.
    pub build: &'a [u8],
    /// The checkout whose policy applies.
    pub root: &'a Path,
    /// The agent whose hook entry was run.
    pub agent: Agent,
    /// The few variables of the shim's that matter.
    pub environment: Environment<'a>,
    /// None when the event is over the limit.
    pub event: Option<&'a [u8]>,
}

/// A message from the daemon.
#[derive(Debug, PartialEq, Eq)]
pub enum ToShim {
    /// The answer to the event, which ends the conversation.
    Answer(Answer),
    /// Asks for the value of one more variable.
    NeedVariable(String),
    /// The answer takes a while, but the daemon is not frozen.
    Working,
    /// The daemon is of another build, and is leaving.
    Outdated,
    /// A JSON object that describes the daemon.
    Status(String),
}

/// What the shim prints. With a refusal, it also says that on standard error and exits with status
/// 2.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Answer {
    /// The reply, in the agent's own shape.
    pub stdout: String,
    /// Why the call must not run, where the exit status has to say so.
    pub refusal: Option<String>,
}

impl<'a> Request<'a> {
    /// The whole frame, with its length.
    pub fn encode(&self) -> Vec<u8> {
        let head = [
            self.build,
            self.root.as_os_str().as_bytes(),
            self.agent.name().as_bytes(),
            self.environment.as_bytes(),
        ];
        frame(b'E', head.into_iter().chain(self.event))
    }

    /// The build id in an event's frame, whatever release laid out the rest.
    pub fn build_in(frame: &[u8]) -> Option<&[u8]> {
        fields(frame.strip_prefix(b"E")?).next()
    }
}

impl<'a> ToDaemon<'a> {
    /// The whole frame, with its length.
    pub fn encode(&self) -> Vec<u8> {
        match self {
            Self::Event(request) => request.encode(),
            Self::Variable(value) => frame(b'V', [*value]),
            Self::Status => frame(b'?', []),
            Self::Stop => frame(b'Q', []),
        }
    }

    /// `frame` is what follows the length.
    pub fn decode(frame: &'a [u8]) -> Option<Self> {
        let (tag, body) = frame.split_first()?;
        let mut fields = fields(body);
        Some(match tag {
            b'E' => Self::Event(Request {
                build: fields.next()?,
                root: Path::new(OsStr::from_bytes(fields.next()?)),
                agent: Agent::named(str::from_utf8(fields.next()?).ok()?)?,
                environment: Environment::from_bytes(fields.next()?),
                event: fields.next(),
            }),
            b'V' => Self::Variable(fields.next()?),
            b'?' if body.is_empty() => Self::Status,
            b'Q' if body.is_empty() => Self::Stop,
            _ => return None,
        })
    }
}

impl ToShim {
    /// The whole frame, with its length.
    pub fn encode(&self) -> Vec<u8> {
        match self {
            Self::Answer(Answer { stdout, refusal }) => frame(
                b'A',
                [stdout].into_iter().chain(refusal).map(String::as_bytes),
            ),
            Self::NeedVariable(name) => frame(b'N', [name.as_bytes()]),
            Self::Working => frame(b'W', []),
            Self::Outdated => frame(b'O', []),
            Self::Status(json) => frame(b'S', [json.as_bytes()]),
        }
    }

    /// `frame` is what follows the length.
    pub fn decode(frame: &[u8]) -> Option<Self> {
        let (tag, body) = frame.split_first()?;
        let mut texts = fields(body).map(|field| String::from_utf8_lossy(field).into_owned());
        Some(match tag {
            b'A' => Self::Answer(Answer {
                stdout: texts.next()?,
                refusal: texts.next(),
            }),
            b'N' => Self::NeedVariable(texts.next()?),
            b'W' => Self::Working,
            b'O' => Self::Outdated,
            b'S' => Self::Status(texts.next()?),
            _ => return None,
        })
    }
}

/// The length that a frame's first four bytes announce, unless it is over the limit.
pub fn frame_length(prefix: [u8; 4]) -> Option<usize> {
    usize::try_from(u32::from_le_bytes(prefix))
        .ok()
        .filter(|length| *length <= MAX_FRAME_BYTES)
}

fn frame<'a>(tag: u8, fields: impl IntoIterator<Item = &'a [u8], IntoIter: Clone>) -> Vec<u8> {
    let prefix = |length: usize| u32::try_from(length).unwrap_or(u32::MAX).to_le_bytes();
    let fields = fields.into_iter();
    let length = 1 + fields.clone().map(|field| 4 + field.len()).sum::<usize>();
    let mut frame = Vec::with_capacity(4 + length);
    frame.extend(prefix(length));
    frame.push(tag);
    for field in fields {
        frame.extend(prefix(field.len()));
        frame.extend_from_slice(field);
    }
    frame
}

fn fields(mut body: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (prefix, rest) = body.split_first_chunk()?;
        let (field, rest) = rest.split_at_checked(frame_length(*prefix)?)?;
        body = rest;
        Some(field)
    })
}
