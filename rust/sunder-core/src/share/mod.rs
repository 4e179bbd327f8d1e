//! A scene's state and steps as bytes: saves, recordings, and the packets that keep replicas in step.
//! All that is read may come from anywhere. `docs/formats.md` describes the bytes.

mod authority;
mod envelope;
mod fault;
mod narrator;
mod packet;
mod recording;
mod replica;
mod roster;
mod snapshot;
mod tracks;

pub use authority::{Authority, Outgoing, RequestLimits};
pub use envelope::MAX_CONTENT_BYTES;
pub use fault::Fault;
pub use narrator::Narrator;
pub use packet::{Cause, MAX_REQUEST_BYTES, Message, Request};
pub use recording::{Playback, Recorder, Recording};
pub use replica::{Notice, Replica};
pub use roster::{Label, Name, Presence, Roster};
pub use snapshot::{Cast, Draft, Joint, Keepsake, Opened, Snapshot};
pub use tracks::Stride;
