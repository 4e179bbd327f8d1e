//! Finds collisions by the change of velocity that they cause, as reported impulses are not usable.

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use glam::{Affine3, Vec3};

use sunder_core::Set;
use sunder_core::mass::MassProperties;
use sunder_core::scene::{Body, BodyId, Impact, LEAST_IMPACT_SPEED};
use sunder_core::space::Motion;

use crate::hub::Hub;
use crate::hub::avatar::{Avatar, Role};
use crate::hub::signals::emit;
use crate::physics::{Touch, hardest, reported_touches};
use crate::twin::AnyBody;

/// Smaller pieces can neither dent nor break, so physics is spared reporting their contacts.
const LEAST_WATCHED_MASS: f32 = 100.0;
const LEAST_WATCHED_LENGTH: f32 = 0.6;
/// Past so many the softest are dropped, or they would act long after they happened.
const MOST_WAITING: usize = 64;
/// Breaking a larger piece takes a good part of a frame.
const MOST_CHUNKS_BROKEN_QUICKLY: usize = 27;
const CONTACTS: i32 = 8;
/// Physics keeps the deepest contacts. On a body of so many meters, those of a load would hide its feet.
const LEAST_SPAN: f32 = 2.0;
const CONTACTS_OF_SPAN: i32 = 24;
/// A change of velocity, in m/s, from which a collision is looked for.
pub(super) const JOLT: f32 = 1.0;
/// Seconds over which a collision's momentum passes. The crushing at the contact takes that long.
const BLOW_TIME: f32 = 0.06;

/// Impacts that have not acted yet, each with its points and the pose that the moving body had.
pub type Waiting = VecDeque<(Impact, Vec<Vec3>, Option<Affine3>)>;

fn is_watched(avatar: &Avatar, body: &Body, mass: f32) -> bool {
    !avatar.is_piece || mass >= LEAST_WATCHED_MASS || body.length_of(body.bounds()) >= LEAST_WATCHED_LENGTH
}

/// Asks physics for the contacts of a body whose collisions matter.
pub(in crate::hub) fn watch(avatar: &Avatar, node: &AnyBody, body: &Body, mass: f32) {
    let contacts = if body.length_of(body.bounds()) < LEAST_SPAN { CONTACTS } else { CONTACTS_OF_SPAN };
    if is_watched(avatar, body, mass) && node.get_max_contacts_reported() < contacts {
        node.report_contacts(contacts);
    }
}

/// The mass that a push along `normal` at a point meets.
fn mass_at(properties: &MassProperties, point: Vec3, normal: Vec3) -> f32 {
    let lever = (point - properties.center).cross(normal).as_dvec3();
    1.0 / (1.0 / properties.mass + lever.dot(properties.inertia.as_dmat3().inverse() * lever) as f32)
}

impl Hub {
    /// Looks at each voxel body that physics has moved in this step.
    pub(in crate::hub) fn find_impacts(&self, seconds: f32) {
        let stirred = std::mem::take(&mut self.poses.borrow_mut().stirred);
        let (fall, mut met) = (self.scene.borrow().stress.settings.gravity * seconds, Set::default());
        let mut impacts = Vec::new();
        for avatar in &stirred {
            avatar.is_stirred.set(false);
            impacts.extend(self.impact_of(avatar, fall, &mut met));
        }
        impacts.extend(self.foreign_impacts(fall));
        for avatar in stirred {
            self.scene.borrow().body(avatar.id).inspect(|body| avatar.last_motion.set(body.motion));
        }
        self.impacts
            .borrow_mut()
            .extend(impacts.into_iter().map(|(impact, points)| (impact, points, self.pose_of(impact.body))));
        let mut waiting = self.impacts.borrow_mut();
        if waiting.len() > MOST_WAITING {
            let energy = |(impact, ..): &(Impact, _, _)| impact.mass * impact.speed * impact.speed;
            waiting.make_contiguous().sort_by(|a, b| energy(b).total_cmp(&energy(a)));
            waiting.truncate(MOST_WAITING);
        }
        drop(waiting);
        // A collapse lands in many places at once. Those that do not fit wait for the next tick.
        let share = self.options.borrow().frame_budget / 8;
        self.run_impacts((self.clock.spent() + share).min(3 * share));
    }

    /// Weighs a moving body when it is its turn, and finds what has jolted it. `met` holds the pairs
    /// that have been found from the other side.
    fn impact_of(
        &self,
        avatar: &Rc<Avatar>,
        fall: Vec3,
        met: &mut Set<(BodyId, BodyId)>,
    ) -> Option<(Impact, Vec<Vec3>)> {
        let scene = self.scene.borrow();
        let body = scene.body(avatar.id).filter(|_| avatar.role.get() == Role::Dynamic)?;
        let (was, now, reach) = (avatar.last_motion.get(), body.motion, body.length_of(body.bounds()) * 0.5);
        let is_jolted =
            (now.linear - was.linear - fall).length() + (now.angular - was.angular).length() * reach > JOLT;
        // Most bodies end here, and the engine is not asked about them.
        let (id, mass) = (avatar.node_id()?, || avatar.node().map_or(0.0, |node| node.get_mass()));
        if !is_jolted && !self.is_due_for_weighing(id, mass) {
            return None;
        }
        let node = avatar.landed_node()?;
        let mass = node.get_mass();
        if !is_watched(avatar, body, mass) {
            let (way, speed) = (was.linear + fall - now.linear).normalize_and_length();
            if speed >= LEAST_IMPACT_SPEED && was.linear.dot(way) > 0.5 * speed {
                drop(scene);
                let position = now.center + way * reach;
                self.tell(|| Some(sunder_core::share::Message::Knock { id: avatar.id, position, speed }));
                if node.has_connections("impacted") {
                    self.tell_impacted(avatar.clone(), position, speed);
                }
            }
            return None;
        }
        drop(scene);
        let touches = reported_touches(&node);
        self.note_resting(id, mass, &touches, now.linear.length() < JOLT / 4.0);
        self.scene.borrow_mut().strain_free(avatar.id, now.angular, &[]);
        // The contacts of a flat landing may all be reported at one corner, but momentum tells.
        let mass_met = |point, normal: Vec3| {
            let properties = self.scene.borrow().whole_mass(avatar.id);
            let stopped = (now.linear - was.linear).dot(normal) / -was.velocity_at(point).dot(normal);
            mass_at(&properties, point, normal).max(properties.mass * stopped.clamp(0.0, 1.0))
        };
        let (impact, points) = is_jolted.then(|| self.impact_among(&touches, was, mass_met))??;
        let is_first =
            impact.other.is_none_or(|other| met.insert((avatar.id.min(other), avatar.id.max(other))));
        is_first
            .then(|| (Impact { body: Some(self.member_at(avatar.id, impact.position)), ..impact }, points))
    }

    fn pose_of(&self, id: Option<BodyId>) -> Option<Affine3> {
        Some(self.scene.borrow().body(id?)?.pose)
    }

    fn may_break_large(&self, impact: &Impact) -> bool {
        let scene = self.scene.borrow();
        let mut sides = impact.body.into_iter().chain(impact.other).filter_map(|id| scene.body(id));
        sides.any(|body| body.is_free && body.grid().chunk_count() > MOST_CHUNKS_BROKEN_QUICKLY)
    }

    /// Runs waiting impacts until the frame's clock passes `deadline`, and at least one. That of a
    /// large piece may wait one frame, for more room.
    pub(in crate::hub) fn run_impacts(&self, deadline: Duration) {
        let may_run = |(impact, ..): &mut (Impact, _, _)| {
            !self.may_break_large(impact) || deadline == Duration::MAX || !self.clock.must_draw()
        };
        let next = || self.impacts.borrow_mut().pop_front_if(may_run);
        while let Some((mut impact, mut points, pose)) = next() {
            // One that has waited is still at the same voxels of what moved.
            if let Some(shift) = pose.zip(self.pose_of(impact.body)).map(|(then, now)| now * then.inverse()) {
                points
                    .iter_mut()
                    .chain([&mut impact.position])
                    .for_each(|point| *point = shift.transform_point3(*point));
            }
            self.strike(impact, &points);
            if self.clock.spent() > deadline {
                return;
            }
        }
    }

    /// The member of a whole that has the voxel nearest to a point.
    fn member_at(&self, id: BodyId, point: Vec3) -> BodyId {
        let scene = self.scene.borrow();
        let gap = |body: &Body| {
            Some(
                body.center_of(body.grid().nearest(body.pose.inverse().transform_point3(point))?)
                    .distance(point),
            )
        };
        let members = scene.whole_of(id).filter(|_| scene.whole_of(id).nth(1).is_some());
        members
            .filter_map(|id| Some((gap(scene.body(id)?)?, id)))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(id, |nearest| nearest.1)
    }

    /// The hardest collision among the touches of something that moved as `was`, with its points.
    pub(super) fn impact_among(
        &self,
        touches: &[Touch],
        was: Motion,
        mass_at: impl Fn(Vec3, Vec3) -> f32,
    ) -> Option<(Impact, Vec<Vec3>)> {
        let speed_of =
            |touch: &Touch| (self.velocity_before(touch) - was.velocity_at(touch.position)).dot(touch.normal);
        let (touch, points) = hardest(touches, speed_of)?;
        let speed = Some(speed_of(&touch)).filter(|&speed| speed >= JOLT)?;
        let own_mass = mass_at(touch.position, touch.normal);
        let mass = touch.moving_mass().map_or(own_mass, |other| own_mass * other / (own_mass + other));
        let other = self.avatar_touched(&touch).map(|avatar| self.member_at(avatar.id, touch.position));
        Some((
            Impact { body: None, other, position: touch.position, normal: touch.normal, speed, mass },
            points,
        ))
    }

    fn velocity_before(&self, touch: &Touch) -> Vec3 {
        let motion = match self.avatar_touched(touch) {
            Some(avatar) if avatar.role.get() == Role::Dynamic => Some(avatar.last_motion.get()),
            Some(avatar) => self.scene.borrow().body(avatar.id).map(|body| body.motion),
            None => touch.other.and_then(|other| self.foreign_motion(other)),
        };
        motion.map_or(Vec3::ZERO, |motion| motion.velocity_at(touch.position))
    }

    pub(super) fn avatar_touched(&self, touch: &Touch) -> Option<Rc<Avatar>> {
        self.avatar(*self.ids_by_node.borrow().get(&touch.other?)?)
    }

    fn strike(&self, impact: Impact, points: &[Vec3]) {
        let sides = self.avatars_of(&[impact.body, impact.other].into_iter().flatten().collect::<Vec<_>>());
        for avatar in sides.iter().filter(|_| impact.speed >= LEAST_IMPACT_SPEED) {
            self.tell_impacted(avatar.clone(), impact.position, impact.speed);
        }
        if !self.options.borrow().is_enabled {
            return;
        }
        // A piece keeps the traits that it was born with, until a hit reads them again.
        sides.iter().filter(|avatar| !avatar.is_piece).for_each(|avatar| self.read_traits(avatar));
        let force = impact.normal
            * (impact.mass * impact.speed / BLOW_TIME * self.options.borrow().scene.impact_damage.sqrt());
        impact.other.inspect(|&other| self.note_blow(other, impact.position, -force));
        self.run_rules(|scene, _| {
            let report = scene.impact(impact);
            let may_snap = |body: &&Body| {
                body.generation < body.traits.frag.break_depth
                    && report.damaged.is_empty()
                    && impact.speed >= LEAST_IMPACT_SPEED
            };
            if let Some(body) = impact.body.and_then(|id| scene.body(id)).filter(may_snap) {
                // A force goes with the root of the energy.
                let share = force / (points.len() as f32 * body.hardening().max(1.0).sqrt());
                let forces: Vec<_> = points.iter().map(|&point| (point, share)).collect();
                scene.strain_free(body.id, body.motion.angular, &forces);
            }
            report
        });
    }

    pub(in crate::hub) fn tell_impacted(&self, avatar: Rc<Avatar>, position: Vec3, speed: f32) {
        self.announce(move |hub| {
            _ = avatar.node().inspect(|node| {
                emit(node, "impacted", &[hub.dimension.point(position), hub.dimension.speed(speed)])
            })
        });
    }
}
