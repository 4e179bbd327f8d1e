//! A world's state outside the game that is running: in saves, in recordings, and on other peers.

mod following;
mod install;
mod leading;
mod naming;
mod recording;
mod saving;

use godot::global::Error;
use godot::prelude::*;
use sunder_core::Map;
use sunder_core::scene::BodyId;
use sunder_core::share::{Authority, Fault, Message, Name, Narrator, Recorder, Roster};

use super::Hub;
use crate::convert::report_error;
use following::Follower;

pub use following::Tidings;

#[derive(Default)]
enum Part {
    #[default]
    Alone,
    /// With what it has yet to send.
    Leading(Box<Authority>, Vec<Message>),
    /// Of another peer, or of a recording.
    Following(Box<Follower>),
}

#[derive(Default)]
pub struct Sharing {
    part: Part,
    /// The node that carries its packets.
    replicator: Option<InstanceId>,
    roster: Roster,
    /// The physics frame in which the first body entered.
    first_frame: Option<u64>,
    /// On a replica, the authority's bodies whose own nodes are not here.
    unclaimed: Map<Name, BodyId>,
    narrator: Narrator,
    /// Of this tick so far.
    messages: Vec<Message>,
    recorder: Option<Recorder>,
    /// The faults of this connection that are in the log.
    reported: Vec<String>,
}

impl Sharing {
    fn is_following(&self) -> bool {
        matches!(self.part, Part::Following(_))
    }
}

/// Why a state was not taken, as Godot counts it and in words.
pub type Refusal = (Error, String);

fn refusal(what: &str, fault: Fault) -> Refusal {
    let code = match fault {
        Fault::Foreign(_) | Fault::Newer(_) => Error::ERR_FILE_UNRECOGNIZED,
        Fault::TooLarge { .. } => Error::ERR_OUT_OF_MEMORY,
        Fault::Empty | Fault::Truncated | Fault::Corrupt(_) => Error::ERR_FILE_CORRUPT,
        Fault::OtherModel(_) | Fault::MissingBody(_) => Error::ERR_INVALID_DATA,
    };
    (code, format!("the {what} is refused, as {fault}"))
}

/// Objects become bare ids, so no bytes can make one.
fn bytes_of(value: &Variant) -> Vec<u8> {
    if value.is_nil() { Vec::new() } else { godot::global::var_to_bytes(value).to_vec() }
}

fn value_of(bytes: &[u8]) -> Variant {
    if bytes.is_empty() { Variant::nil() } else { godot::global::bytes_to_var(&bytes.into()) }
}

impl Hub {
    pub fn is_replica(&self) -> bool {
        self.is_replica.get()
    }

    /// Returns whether it is this one: the first keeps its place.
    pub fn take_replicator(&self, node: InstanceId) -> bool {
        *self.sharing.borrow_mut().replicator.get_or_insert(node) == node
    }

    pub fn lose_replicator(&self) {
        self.sharing.borrow_mut().replicator = None;
    }

    /// For all changes that a replica cannot ask for.
    pub fn ensure_own_say(&self) -> Result<(), String> {
        match &self.sharing.borrow().part {
            Part::Following(follower) if follower.is_replay() => {
                Err("its world is playing a recording".into())
            }
            Part::Following(_) => {
                Err("only the multiplayer authority may do this. A client can ask for hits".into())
            }
            _ => Ok(()),
        }
    }

    /// For a fault that comes again with each packet, or with each call for a snapshot.
    fn report_once(&self, cause: String) {
        const MOST_REPORTED: usize = 16;
        let mut sharing = self.sharing.borrow_mut();
        if sharing.reported.len() < MOST_REPORTED && !sharing.reported.contains(&cause) {
            sharing.reported.push(cause.clone());
            drop(sharing);
            report_error(&self.node(), &cause);
        }
    }

    /// Has the scene note its steps if anyone listens.
    fn follow_part(&self) {
        let sharing = self.sharing.borrow();
        self.is_replica.set(sharing.is_following());
        let mut scene = self.scene.borrow_mut();
        scene.set_replica(self.is_replica());
        scene.set_journaling(sharing.recorder.is_some() || matches!(sharing.part, Part::Leading(..)));
    }

    /// For a scene that has been replaced: replicas start over with it, and a recording goes on.
    fn note_new_scene(&self) {
        self.follow_part();
        let is_recording = self.sharing.borrow().recorder.is_some();
        let start = is_recording.then(|| self.draft());
        let mut sharing = self.sharing.borrow_mut();
        sharing.messages.clear();
        if let Some((recorder, start)) = sharing.recorder.as_mut().zip(start) {
            recorder.cut_to(start);
        }
        if let Part::Leading(authority, unsent) = &mut sharing.part {
            authority.restart();
            unsent.clear();
        }
    }

    /// For a world whose last body has gone.
    pub(super) fn start_sharing_afresh(&self) {
        let mut sharing = self.sharing.borrow_mut();
        (sharing.roster, sharing.first_frame, sharing.unclaimed) = Default::default();
        match &mut sharing.part {
            Part::Following(follower) if follower.is_replay() => sharing.part = Part::Alone,
            Part::Following(follower) => follower.start_over(),
            _ => {}
        }
        drop(sharing);
        self.note_new_scene();
    }

    /// Moves the scene's steps to `messages`, each entry after the name of its body.
    fn gather_steps(&self) {
        let entered = self.scene.borrow().entered_bodies();
        let labels: Map<_, _> =
            entered.iter().filter_map(|body| Some((body.id, self.label_of(body)?))).collect();
        let steps = self
            .scene
            .borrow_mut()
            .take_steps(|body| labels.get(&body.id).is_some_and(|label| label.has_model_of(body)));
        let messages = &mut self.sharing.borrow_mut().messages;
        for step in steps {
            let label = step.entering().and_then(|id| labels.get(&id).cloned());
            messages.extend(label.map(Message::Label).into_iter().chain([Message::Step(step)]));
        }
    }

    /// Adds a message after the steps so far.
    pub(super) fn tell(&self, message: impl FnOnce() -> Option<Message>) {
        if self.scene.borrow().is_journaling()
            && let Some(message) = message()
        {
            self.gather_steps();
            self.sharing.borrow_mut().messages.push(message);
        }
    }

    /// Hands all that has happened to who listens.
    pub(super) fn narrate(&self, seconds: f32) {
        if !self.scene.borrow().is_journaling() {
            return;
        }
        self.gather_steps();
        let Sharing { part, narrator, messages, recorder, .. } = &mut *self.sharing.borrow_mut();
        messages.extend(narrator.advance(seconds, &mut self.scene.borrow_mut()));
        recorder.iter_mut().for_each(|recorder| recorder.advance(seconds, messages));
        match part {
            Part::Leading(_, unsent) => unsent.append(messages),
            _ => messages.clear(),
        }
    }
}
