//! What can be wrong with bytes from outside.

use super::Name;

/// Why a save, a recording or a packet is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("it is not a {0} of Sunder's")]
    Foreign(&'static str),
    #[error("it is of version {0}, which is newer than this Sunder reads. Update the addon")]
    Newer(u8),
    #[error("it has {bytes} bytes, over the limit of {limit}")]
    TooLarge { bytes: usize, limit: usize },
    #[error("it is empty. Is the file missing?")]
    Empty,
    #[error("it is cut short")]
    Truncated,
    #[error("it is corrupt: {0}")]
    Corrupt(String),
    #[error("it is for another model than the one that {0} has here")]
    OtherModel(Name),
    #[error("it has the body {0}, which this scene lacks, or has with another model. Add that first")]
    MissingBody(Name),
}

impl From<String> for Fault {
    fn from(cause: String) -> Self {
        Self::Corrupt(cause)
    }
}

impl From<&str> for Fault {
    fn from(cause: &str) -> Self {
        Self::Corrupt(cause.into())
    }
}

impl Fault {
    /// The fault of a recording that does not replay as it was made.
    pub fn astray() -> Self {
        "its commands do not lead to the states that it has noted".into()
    }

    /// Whether a change of the scene could mend it.
    pub fn is_of_scene(&self) -> bool {
        matches!(self, Self::OtherModel(_) | Self::MissingBody(_))
    }
}
