//! The multiplayer authority's side.

use godot::prelude::*;
use sunder_core::share::{Authority, Message, Outgoing, RequestLimits};

use super::{Part, bytes_of, value_of};
use crate::convert::List;
use crate::hub::Hub;
use crate::twin::AnyRequest;

impl Hub {
    pub fn lead(&self) {
        self.go_alone();
        self.sharing.borrow_mut().part = Part::Leading(Box::default(), Vec::new());
        self.follow_part();
    }

    fn with_authority<R>(&self, use_it: impl FnOnce(&mut Authority, &mut Vec<Message>) -> R) -> Option<R> {
        match &mut self.sharing.borrow_mut().part {
            Part::Leading(authority, unsent) => Some(use_it(authority, unsent)),
            _ => None,
        }
    }

    /// Tells what a hit that is about to be made has beyond its shape, if anything.
    pub(in crate::hub) fn tell_cause(&self, request: &AnyRequest, answers: Option<(i32, u32)>) {
        self.tell(|| {
            let (user_data, collision_mask) =
                (request.read(|it| bytes_of(&it.user_data)), request.collision_mask());
            let is_plain = answers.is_none() && user_data.is_empty() && collision_mask == u32::MAX;
            (!is_plain).then_some(Message::Cause(sunder_core::share::Cause {
                answers,
                collision_mask,
                user_data,
            }))
        });
    }

    /// All that is to be sent after some seconds.
    pub fn lead_for(&self, seconds: f32, peers: &[i32], limits: RequestLimits) -> Vec<Outgoing> {
        let _timed = self.clock.timed();
        self.narrate(0.0);
        let wants_draft = self.with_authority(|authority, _| {
            authority.keep_peers(peers);
            authority.wants_draft()
        });
        let draft = (wants_draft == Some(true)).then(|| self.draft());
        let sent = self.with_authority(|authority, unsent| {
            let outcome =
                authority.advance(seconds, &self.scene.borrow(), &std::mem::take(unsent), draft, limits);
            (outcome, authority.take_outgoing())
        });
        let Some((outcome, outgoing)) = sent else { return Vec::new() };
        outcome.unwrap_or_else(|fault| self.report_once(format!("the world cannot be sent, as {fault}")));
        outgoing
    }

    /// Makes the hit that a peer's packet asks for, unless `judge` gives a reason against it.
    pub fn answer(
        &self,
        peer: i32,
        packet: &[u8],
        limits: RequestLimits,
        judge: impl FnOnce(&AnyRequest) -> Result<(), String>,
    ) -> Result<(), String> {
        let received =
            self.with_authority(|authority, _| authority.receive(peer, packet, limits)).transpose();
        let received = received.map_err(|fault| format!("a packet of peer {peer} is refused, as {fault}"))?;
        let Some(asked) = received.flatten() else { return Ok(()) };
        let request = AnyRequest::of_hit(self.dimension, &asked.hit.to_hit(), |fields| {
            [fields.whitelist, fields.blacklist] =
                [&asked.whitelist, &asked.blacklist].map(|ids| List::of(ids.iter().map(ToGodot::to_variant)));
            (fields.collision_mask, fields.user_data) =
                (asked.collision_mask.into(), value_of(&asked.user_data));
        });
        if let Err(reason) =
            judge(&request).and_then(|()| self.explode_for(request, None, Some((peer, asked.number))))
        {
            self.with_authority(|authority, _| authority.refuse(peer, asked.number, reason));
        }
        Ok(())
    }
}
