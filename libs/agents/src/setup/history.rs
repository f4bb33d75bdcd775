//! The tool calls in an agent's transcripts, for `replay`.

use std::path::{Path, PathBuf};

use scout_proto::Agent;
use scout_proto::call::Call;

/// The reader for a transcript of any agent's.
pub fn reader_for(path: &Path, first_line: &str) -> Option<Box<dyn TranscriptReader>> {
    // The default agent takes any transcript, so it is asked last.
    let mut agents = Agent::ALL.into_iter().rev();
    agents.find_map(|agent| crate::adapter(agent).transcript_reader(path, first_line))
}

/// Reads one transcript, a line at a time.
pub trait TranscriptReader {
    /// The calls that this line records. A line that is known to hold none gives an empty list.
    fn read_line(&mut self, line: &str) -> Result<Vec<RecordedCall>, LineFault>;
}

/// A call that a transcript records.
#[derive(Debug, Clone)]
pub struct RecordedCall {
    /// The agent's id for it. The same call under the same id counts once, its receipt included.
    pub id: Option<String>,
    /// The call, in neutral terms.
    pub call: Call,
    /// Where and when it was made.
    pub origin: Origin,
}

/// What a transcript says of where a call was made.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Origin {
    /// The working directory, which tells whose call it is.
    pub cwd: Option<String>,
    /// Where the session started, which stands for the root of a checkout that is gone.
    pub start: Option<PathBuf>,
    /// The path that the hook would have been given as the session's transcript.
    pub transcript: Option<PathBuf>,
    /// Whether the agent was running its own check of each call.
    pub checks_calls_itself: bool,
}

/// Why a line was passed over.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LineFault {
    /// It is JSON of a kind that we do not know.
    Unknown,
    /// It is not whole.
    Torn,
}

impl From<serde_json::Error> for LineFault {
    fn from(error: serde_json::Error) -> Self {
        if error.is_data() {
            Self::Unknown
        } else {
            Self::Torn
        }
    }
}
