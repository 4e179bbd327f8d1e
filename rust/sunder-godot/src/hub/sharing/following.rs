//! A world that follows another peer's, or a recording. It decides nothing, and physics does not move
//! its loose bodies.

use std::collections::BTreeMap;

use godot::prelude::*;
use sunder_core::placement::Placement;
use sunder_core::scene::{BodyId, Event, Hit, LEAST_IMPACT_SPEED, Report};
use sunder_core::share::{Cause, Fault, Notice, Playback, Replica, Request, Stride};

use super::{Part, bytes_of, refusal, value_of};
use crate::convert::{ToEngine, alive, report_error};
use crate::hub::avatar::{Avatar, Role};
use crate::hub::bodies::members;
use crate::hub::landing::outcome::Outcome;
use crate::hub::signals::emit;
use crate::hub::{Hub, Removal};
use crate::twin::{AnyRequest, AnyResult, each};

/// Seconds for which a node that the authority has may be on its way here, before that is an error.
const SPAWNING_TIME: f32 = 5.0;
/// However full its frames are, a replica plays this share of what waits in each tick.
const CATCHING_UP: usize = 4;

/// What a replicator has to tell its listeners.
#[derive(Clone, Copy, PartialEq)]
pub enum Tidings {
    Synchronized,
    Repaired,
}

struct Asked {
    request: AnyRequest,
    result: AnyResult,
    caller: Option<Gd<Node>>,
}

#[derive(Default)]
pub struct Follower {
    replica: Replica,
    /// With its speed.
    playback: Option<(Playback, f32)>,
    own_peer: i32,
    asked: BTreeMap<u32, Asked>,
    requests_made: u32,
    /// The answers to these may be in a snapshot, and not in the stream after it.
    requests_before_join: u32,
    outgoing: Vec<Vec<u8>>,
    /// Poses of bodies that have not come loose in the engine yet.
    unplaced: BTreeMap<BodyId, Stride>,
    has_strayed: bool,
    /// Seconds since the stream has waited for a node.
    stalled: f32,
    tidings: Vec<Tidings>,
}

impl Follower {
    pub fn of_recording(replica: Replica, playback: Playback, speed: f32) -> Self {
        Self { replica, playback: Some((playback, speed)), ..Self::default() }
    }

    pub fn is_replay(&self) -> bool {
        self.playback.is_some()
    }

    pub fn start_over(&mut self) {
        self.replica.lose_track();
        self.unplaced.clear();
    }
}

impl Hub {
    fn with_follower<R>(&self, use_it: impl FnOnce(&mut Follower) -> R) -> Option<R> {
        match &mut self.sharing.borrow_mut().part {
            Part::Following(follower) => Some(use_it(follower)),
            _ => None,
        }
    }

    /// Lends out the replica, so that it can ask the roster for models.
    fn with_replica<R>(&self, use_it: impl FnOnce(&mut Replica) -> R) -> Option<R> {
        let mut replica = self.with_follower(|follower| std::mem::take(&mut follower.replica))?;
        let was_following = replica.is_following();
        let outcome = use_it(&mut replica);
        self.with_follower(|follower| {
            follower.has_strayed |= was_following && replica.is_lost();
            if !replica.is_following() {
                follower.requests_before_join = follower.requests_made;
            }
            follower.replica = replica;
        });
        Some(outcome)
    }

    pub(in crate::hub) fn is_puppet(&self, id: BodyId) -> bool {
        self.is_replica() && id.is_shared()
    }

    pub fn follow(&self, own_peer: i32) {
        self.go_alone();
        self.sharing.borrow_mut().part =
            Part::Following(Box::new(Follower { own_peer, ..Follower::default() }));
        self.follow_part();
    }

    /// Ends its part in a game of several peers. A replica goes on from where it is, by itself.
    pub fn go_alone(&self) {
        let part = std::mem::take(&mut self.sharing.borrow_mut().part);
        self.sharing.borrow_mut().reported.clear();
        self.follow_part();
        let Part::Following(follower) = part else { return };
        follower.asked.into_values().for_each(|asked| self.decline(asked, "the authority has gone".into()));
        self.sharing.borrow_mut().unclaimed.clear();
        let ids = self.scene.borrow().body_ids();
        for id in ids {
            match self.avatar(id) {
                None => _ = self.scene.borrow_mut().remove(id),
                Some(avatar) if id.is_shared() && avatar.role.get() == Role::Dynamic => self.touch(id),
                Some(avatar)
                    if !id.is_shared() && self.snapshot(id).is_some_and(|body| !body.grid().is_empty()) =>
                {
                    avatar.node().iter_mut().for_each(|node| members::rebuild(node, true))
                }
                Some(_) => {}
            }
        }
    }

    pub fn is_synchronized(&self) -> bool {
        self.with_follower(|follower| follower.replica.is_following()).unwrap_or(true)
    }

    pub(in crate::hub) fn unplayed_messages(&self) -> usize {
        self.with_follower(|follower| follower.replica.waiting_count()).unwrap_or(0)
    }

    /// The packets for the authority, and the news, after some seconds.
    pub fn take_mail(&self, seconds: f32) -> (Vec<Vec<u8>>, Vec<Tidings>) {
        let mail = self.with_follower(|follower| {
            follower.outgoing.extend(follower.replica.call(seconds));
            (std::mem::take(&mut follower.outgoing), std::mem::take(&mut follower.tidings))
        });
        mail.unwrap_or_default()
    }

    pub fn receive(&self, packet: &[u8], is_reliable: bool) {
        let _timed = self.clock.timed();
        let received =
            self.with_replica(|replica| replica.receive(packet, is_reliable, &self.scene.borrow()));
        let refused =
            received.transpose().map_err(|fault| self.report_once(refusal("authority's packet", fault).1));
        if let Ok(Some(Some((number, reason)))) = refused
            && let Some(Some(asked)) = self.with_follower(|follower| follower.asked.remove(&number))
        {
            self.decline(asked, format!("the authority has refused it, as {reason}"));
        }
    }

    fn decline(&self, Asked { mut result, caller, .. }: Asked, reason: String) {
        each!(&mut result, |it| it.bind_mut().error = (&reason).into());
        self.await_landing(Outcome {
            caller: alive(&caller),
            ..self.outcome_of(&Report::default(), Some(result))
        });
    }

    /// The result completes with the authority's answer.
    pub(in crate::hub) fn ask_authority(
        &self,
        request: AnyRequest,
        caller: Option<Gd<Node>>,
    ) -> Result<AnyResult, String> {
        if self.is_replaying() {
            self.ensure_own_say()?;
        }
        let (hit, mut result) = ((&request.to_core()?).into(), AnyResult::new(self.dimension));
        let ([whitelist, blacklist], collision_mask, user_data) =
            request.read(|it| (it.listed_lineages(), it.collision_mask as u32, bytes_of(&it.user_data)));
        result.set_request(&request);
        let asked = self.with_follower(|follower| {
            let number = follower.requests_made.wrapping_add(1);
            let packet =
                Replica::packet_of(Request { number, hit, collision_mask, whitelist, blacklist, user_data })?;
            follower.outgoing.push(packet);
            follower.requests_made = number;
            follower.asked.insert(number, Asked { request, result: result.clone(), caller });
            Ok(())
        });
        asked
            .transpose()
            .map_err(|fault: Fault| format!("the request cannot be sent, as {fault}"))
            .map(|_| result)
    }

    /// A replica's share of a physics tick.
    pub(in crate::hub) fn follow_for(&self, seconds: f32) {
        let advance = |follower: &mut Follower| {
            let (playback, speed) = follower.playback.as_mut()?;
            Some((playback.advance(seconds * *speed, &mut follower.replica), *speed))
        };
        let (is_over, speed) = self.with_follower(advance).flatten().unwrap_or((Ok(false), 1.0));
        let outcome = is_over.and_then(|is_over| self.play_waiting(!is_over).map(|()| is_over));
        self.claim_bodies();
        self.move_puppets(seconds * speed);
        let is_stalled = outcome.as_ref().is_err_and(Fault::is_of_scene);
        let is_overdue = self.with_follower(|follower| {
            let before = follower.stalled;
            follower.stalled = if is_stalled { before + seconds } else { 0.0 };
            before < SPAWNING_TIME && follower.stalled >= SPAWNING_TIME
        });
        match outcome {
            Ok(false) if !self.is_replaying() || self.is_synchronized() => {}
            Err(_) if is_stalled && is_overdue != Some(true) => {}
            Err(fault) if !self.is_replaying() => self.report_once(refusal("authority's world", fault).1),
            outcome => self.end_replay(outcome.err()),
        }
    }

    fn end_replay(&self, fault: Option<Fault>) {
        let fault = fault.or_else(|| (!self.is_synchronized()).then(Fault::astray));
        if let Some(fault) = fault {
            report_error(&self.node(), &refusal("rest of the recording", fault).1);
        }
        self.move_puppets(f32::MAX);
        self.go_alone();
        self.announce(|hub| emit(&hub.node(), "replay_finished", &[]));
    }

    pub(in crate::hub) fn play_waiting(&self, is_budgeted: bool) -> Result<(), Fault> {
        let Ok(_nested) = self.nested() else { return Ok(()) };
        if self.with_follower(|follower| follower.replica.has_snapshot()) == Some(true) && !self.is_landing()
        {
            self.follow_models();
            self.renew_names();
            let workers = self.scene.borrow().workers.clone();
            let opened =
                self.with_replica(|replica| replica.open_snapshot(&|name| self.model_named(name), workers));
            opened.transpose()?.flatten().into_iter().for_each(|opened| self.start_from(opened));
        }
        let (least, budget) =
            (self.unplayed_messages().div_ceil(CATCHING_UP), self.options.borrow().frame_budget / 2);
        for played in 0.. {
            if is_budgeted && played >= least && self.clock.spent() > budget {
                break;
            }
            self.with_follower(|follower| follower.replica.next_leaving())
                .flatten()
                .inspect(|&id| self.see_off(id));
            let play = |replica: &mut Replica| {
                replica.play_next(&mut self.scene.borrow_mut(), &|name| self.model_named(name))
            };
            let notice = self.with_replica(play).transpose();
            // The node may have got its name after it entered.
            let Some(notice) = notice.inspect_err(|_| self.renew_names())?.flatten() else { break };
            self.act_on(notice);
        }
        Ok(())
    }

    fn start_from(&self, opened: sunder_core::share::Opened) {
        let unanswered = self.with_follower(|follower| {
            let has_strayed = std::mem::take(&mut follower.has_strayed);
            follower.tidings.push(if has_strayed { Tidings::Repaired } else { Tidings::Synchronized });
            follower.unplaced.clear();
            follower
                .asked
                .extract_if(..=follower.requests_before_join, |_, _| true)
                .map(|(_, asked)| asked)
                .collect::<Vec<_>>()
        });
        self.install(opened);
        for asked in unanswered.into_iter().flatten() {
            self.decline(asked, "the world was sent anew before the answer came".into());
        }
    }

    /// While its body is still there, for the handlers of its signals.
    fn see_off(&self, id: BodyId) {
        self.sharing.borrow_mut().unclaimed.retain(|_, unclaimed| *unclaimed != id);
        match self.avatar(id) {
            Some(avatar) if avatar.is_piece && avatar.node().is_none() => _ = self.expel(id),
            Some(avatar) if avatar.is_piece => self.retire_now(vec![avatar]),
            Some(avatar) => self.vacate(&avatar),
            None => {}
        }
    }

    fn act_on(&self, notice: Notice) {
        let (event, report, cause) = match notice {
            Notice::Played { event, report, cause } => (event, *report, cause),
            Notice::Shrink(id) => {
                return self
                    .avatar(id)
                    .filter(|it| it.is_piece)
                    .into_iter()
                    .for_each(|it| self.start_fade(it, Removal::Shrink));
            }
            Notice::Knock { id, position, speed } => {
                return self.avatar(id).into_iter().for_each(|it| self.tell_impacted(it, position, speed));
            }
            Notice::Nothing => return,
        };
        match event {
            Event::Hit(hit, targets) => return self.show_hit(*hit, &targets, report, cause),
            Event::Impact(impact) if impact.speed >= LEAST_IMPACT_SPEED => {
                let sides = impact.body.into_iter().chain(impact.other).filter_map(|id| self.avatar(id));
                sides.for_each(|avatar| self.tell_impacted(avatar, impact.position, impact.speed));
            }
            Event::Entered(id) => {
                let name = self
                    .with_follower(|follower| Some(follower.replica.label_of(id)?.name.clone()))
                    .flatten();
                self.sharing.borrow_mut().unclaimed.extend(name.map(|name| (name, id)));
                self.claim_bodies();
                self.snapshot(id)
                    .filter(|_| self.avatar(id).is_none())
                    .inspect(|body| self.adopt_piece(body, None, None));
            }
            Event::Impact(_) | Event::Other => {}
        }
        self.run_rules(|_, _| report);
    }

    fn show_hit(&self, hit: Hit, targets: &[BodyId], report: Report, cause: Cause) {
        let own = self.with_follower(|follower| {
            let (peer, number) = cause.answers?;
            (peer == follower.own_peer).then(|| follower.asked.remove(&number))?
        });
        let Asked { request, result, caller } = own.flatten().unwrap_or_else(|| {
            let request = AnyRequest::of_hit(self.dimension, &hit, |it| {
                (it.user_data, it.collision_mask) = (value_of(&cause.user_data), cause.collision_mask.into());
            });
            Asked { request, result: AnyResult::new(self.dimension), caller: None }
        });
        self.hit_count.set(self.hit_count.get() + 1);
        let report = self.change(|_, _| report);
        self.conclude(hit, &self.avatars_of(targets), &report, request, alive(&caller), result);
    }

    fn move_puppets(&self, seconds: f32) {
        let strides = self.with_follower(|follower| {
            let mut strides = std::mem::take(&mut follower.unplaced);
            strides.extend(follower.replica.advance(seconds).into_iter().map(|stride| (stride.id, stride)));
            strides
        });
        let mut strides = strides.unwrap_or_default();
        strides
            .retain(|&id, stride| self.avatar(id).is_some_and(|avatar| !self.place_puppet(&avatar, stride)));
        self.with_follower(|follower| follower.unplaced = strides);
        self.read_moved();
    }

    /// Returns whether the stride is done with.
    fn place_puppet(&self, avatar: &std::rc::Rc<Avatar>, stride: &Stride) -> bool {
        let (role, Some(mut node)) = (avatar.role.get(), avatar.landed_node()) else { return false };
        // One with no voxels left counts as standing, and still goes to where its authority has it.
        let is_loose = || self.snapshot(avatar.id).is_some_and(|it| it.is_free && it.tangible().is_empty());
        if matches!(role, Role::Rider(_)) || (role == Role::Standing && !is_loose()) {
            return false;
        } else if role == Role::Rubble {
            self.release_rubble(avatar);
            avatar.role.set(Role::Dynamic);
            node.hold_still(true);
        }
        node.set_global_transform(transform_at(&stride.placement));
        let is_alone = avatar.is_piece && avatar.moves_alone();
        if stride.is_last && is_alone {
            self.lay_to_rest(avatar);
        }
        true
    }
}

fn transform_at(placement: &Placement) -> Transform3D {
    glam::Affine3::from_rotation_translation(placement.turn(), placement.position).engine()
}
