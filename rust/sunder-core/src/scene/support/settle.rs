//! Gives bodies their anchors and contacts when they enter the world, or move in it.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Affine3;

use crate::scene::{Body, BodyId, Report, Scene, Settings, Support, Traits};
use crate::sets::DisjointSets;
use crate::space::Aabb;
use crate::voxels::{CellBox, Grid};
use crate::{Map, Set};

/// A body has moved once a corner of it is this many meters from where its contacts were found.
const MOVED: f32 = 1e-3;

/// Finds the voxels of a body that touch the engine's static colliders.
pub trait Ground: FnMut(&Body, &Settings) -> Grid {}
impl<T: FnMut(&Body, &Settings) -> Grid> Ground for T {}

/// The `Ground` of a world without static colliders.
pub fn no_ground(_: &Body, _: &Settings) -> Grid {
    Grid::default()
}

impl Body {
    /// How far the body is from where `shift`, a move in world space, would have taken it.
    fn distance_from(&self, shift: &Affine3) -> f32 {
        let (expected, bounds) = (*shift * self.linked_pose, self.bounds());
        let corners =
            [bounds.min, bounds.max, bounds.min.with_x(bounds.max.x), bounds.min.with_z(bounds.max.z)];
        let distance = |corner: glam::IVec3| {
            expected.transform_point3(corner.as_vec3()).distance(self.pose.transform_point3(corner.as_vec3()))
        };
        corners.map(distance).into_iter().fold(0.0, f32::max)
    }
}

impl Scene {
    /// Whether `settle` has anything to do.
    pub fn is_unsettled(&self) -> bool {
        !(self.pending.unsettled.is_empty()
            && self.pending.displaced.is_empty()
            && self.pending.doubts.is_empty()
            && self.pending.slack_cables.is_empty())
            || (!self.pending.shaken_groups.is_empty() && !self.pending.rules.is_empty())
    }

    /// The bodies whose anchors and contacts are not final.
    pub fn provisional(&self) -> &BTreeSet<BodyId> {
        &self.pending.provisional
    }

    pub(crate) fn find_support(&mut self, is_final: bool, ground: &mut impl Ground) -> Report {
        let mut report = Report::default();
        self.follow_displaced();
        self.follow_rules(ground);
        let entering = if is_final {
            self.pending.provisional.clone()
        } else {
            self.provisional_around(self.pending.unsettled.iter().copied().collect())
        };
        self.pending.unsettled.clear();
        if !entering.is_empty() {
            self.enter(&entering, ground, &mut report);
            let standing = entering.iter().map(|id| &self.bodies[id]).filter(|body| !body.is_free);
            self.intact.extend(standing.map(|body| (body.id, body.clone())));
        }
        if is_final {
            self.pending.provisional.clear();
        }
        self.collapse(&mut report);
        self.note_stress_changes();
        report
    }

    /// Finds anchors anew where a rule has changed them. Contacts stay: a rig may be in mid-stride.
    fn follow_rules(&mut self, ground: &mut impl Ground) {
        let mut ids = &self.pending.unsettled - &self.pending.provisional;
        ids.retain(|&id| !self.at(id).is_free);
        for id in ids {
            self.reset_anchors(id, ground);
            self.anchor_loose_sets(&BTreeSet::from([id]));
            self.doubt_all_of(id);
        }
    }

    /// The provisional ones among some bodies, and all provisional ones that lie against those.
    fn provisional_around(&mut self, mut waiting: Vec<BodyId>) -> BTreeSet<BodyId> {
        let mut found = BTreeSet::new();
        while let Some(id) = waiting.pop() {
            if self.pending.provisional.contains(&id) && found.insert(id) {
                let reach = self.at(id).world_bounds().grown(self.settings.connection_leniency + MOVED);
                let is_new = |scene: &Self, body: &Body| {
                    scene.pending.provisional.contains(&body.id) && !found.contains(&body.id)
                };
                waiting.extend(self.told(|scene| scene.overlapping(reach), is_new));
                waiting.extend(self.at(id).links.others());
            }
        }
        found
    }

    /// Makes final what is known about bodies that are about to change.
    pub(crate) fn confirm(&mut self, ids: &[BodyId]) {
        for id in self.provisional_around(ids.to_vec()) {
            if !self.pending.unsettled.contains(&id) {
                self.pending.provisional.remove(&id);
            }
        }
    }

    fn enter(&mut self, ids: &BTreeSet<BodyId>, ground: &mut impl Ground, report: &mut Report) {
        for &id in ids {
            // A group's members stay attached as they entered, whatever an animation does next.
            let body = self.at(id);
            let is_grouped = body.group != 0 && body.support != Support::None && !body.is_free;
            self.loosen(id, |other| other == id || !is_grouped);
            self.at_mut(id).hanging = Grid::default();
            self.reset_anchors(id, ground);
        }
        self.find_contacts(ids);
        let mut unsupported = self.anchor_loose_sets(ids);
        // A part that now hangs may hold another body, which then has parts to hang in its turn.
        loop {
            unsupported.retain(|id, _| ids.contains(id));
            let is_partial = |id: &BodyId, voxels: &mut Grid| voxels.count() < self.at(*id).solid().count();
            let partial: Vec<_> = unsupported.extract_if(.., is_partial).collect();
            if partial.is_empty() {
                break;
            }
            partial.into_iter().for_each(|(id, voxels)| self.hang(id, voxels));
            unsupported = self.voxels_of(self.find_unsupported(unsupported.into_keys()));
        }
        for &id in ids {
            if self.at(id).is_free || unsupported.contains_key(&id) {
                self.hang(id, self.at(id).solid().clone());
                self.doubt_all_of(id);
            }
        }
        self.collapse(report);
    }

    fn reset_anchors(&mut self, id: BodyId, ground: &mut impl Ground) {
        self.pin(id);
        self.leave_whole(id);
        self.changes.touch(id);
        self.stress.changed.insert(id);
        let is_ruled = self.pending.rules.get(&id).is_some_and(|rule| rule.is_anchor);
        let body = &self.bodies[&id];
        let mut zone = match body.support {
            Support::None => Grid::default(),
            _ if is_ruled => body.tangible().clone(),
            Support::Auto if body.group == 0 => self.journal.ground(|| ground(body, &self.settings)),
            Support::Auto | Support::Neighbors => Grid::default(),
            Support::Bottom => body.lowest_layer(),
            Support::Deep => body.deep_voxels(),
            Support::Fixed => body.tangible().clone(),
        };
        if body.support != Support::None {
            zone.paint_all(&body.anchored_by_material());
        }
        self.pending.shaken_groups.insert(body.group);
        let zone = self.alike.grid(zone);
        let body = self.at_mut(id);
        (body.is_free, body.linked_pose) = (body.support == Support::None, body.pose);
        body.anchor_layer =
            matches!(body.support, Support::Bottom | Support::Deep).then(|| body.lowest_slab());
        body.set_anchor_zone(zone);
        self.broad_phase.put(&self.bodies[&id]);
    }

    /// Those of the wanted bodies that some cells of one may touch.
    pub(crate) fn neighbors_of(
        &mut self,
        id: BodyId,
        cells: CellBox,
        is_wanted: impl Fn(BodyId) -> bool,
    ) -> Vec<BodyId> {
        let reach = self.at(id).bounds_of(cells).grown(self.settings.connection_leniency + 1e-3);
        self.near(reach, |scene, other| is_wanted(other.id) && scene.at(id).may_touch(other))
    }

    /// Links each of some bodies to the neighbors that it has no link to yet.
    fn find_contacts(&mut self, ids: &BTreeSet<BodyId>) {
        let mut couples = Vec::new();
        for &id in ids {
            self.pin(id);
            let linked = self.at(id).links.others();
            let is_new =
                |other| (id < other || !ids.contains(&other)) && linked.binary_search(&other).is_err();
            couples.extend(
                self.neighbors_of(id, self.at(id).bounds(), is_new).into_iter().map(|other| [id, other]),
            );
        }
        let couples: Vec<_> = couples.into_iter().map(|ids| ids.map(|id| self.at(id))).collect();
        let settings = &self.settings;
        let contacts = self.workers.map_contained(&couples, 16, |[body, other]| {
            body.contacts(body.tangible(), body.bounds(), other, settings)
        });
        contacts.iter().for_each(|pairs| self.link(pairs));
    }

    /// Anchors the lowest layer of each set of touching bodies in which nothing stands, so that a
    /// model in an empty scene does. Returns the voxels that have no support even then.
    fn anchor_loose_sets(&mut self, ids: &BTreeSet<BodyId>) -> super::graph::Cluster {
        let unsupported = self.voxels_of(self.find_unsupported(ids.iter().copied()));
        let stands = |id: BodyId| {
            let body = self.at(id);
            unsupported.get(&id).map_or(0, Grid::count) < body.solid().count()
                || !body.anchor_zone().is_empty()
        };
        let members: Vec<_> = ids.iter().copied().filter(|&id| !self.at(id).is_free).collect();
        let places: Map<_, _> = members.iter().copied().zip(0..).collect();
        let mut sets = DisjointSets::new(members.len());
        let mut standing = Vec::new();
        for (&id, place) in members.iter().zip(0..) {
            for other in self.at(id).links.others().into_iter().chain([id]) {
                places.get(&other).into_iter().for_each(|&other| sets.join(place, other));
                standing.extend(stands(other).then_some(place));
            }
        }
        let standing: Set<_> = standing.into_iter().map(|place| sets.find(place)).collect();
        let mut floors = Map::<u32, f32>::default();
        let mut candidates = Vec::new();
        for (&id, place) in members.iter().zip(0..) {
            let (body, set) = (self.at(id), sets.find(place));
            if body.support == Support::Auto && !standing.contains(&set) && !body.tangible().is_empty() {
                let layer = body.lowest_layer();
                let height = body.bounds_of(layer.bounds()).min.y;
                floors.entry(set).and_modify(|floor| *floor = floor.min(height)).or_insert(height);
                candidates.push((id, set, height - 0.5 * body.cell_size().min_element(), layer));
            }
        }
        if candidates.is_empty() {
            return unsupported;
        }
        for (id, _, _, layer) in candidates.into_iter().filter(|(_, set, height, _)| *height <= floors[set]) {
            let body = self.at_mut(id);
            body.add_anchors(&layer);
            body.anchor_layer = Some(body.lowest_slab());
        }
        self.voxels_of(self.find_unsupported(ids.iter().copied()))
    }

    fn follow_displaced(&mut self) {
        let displaced = std::mem::take(&mut self.pending.displaced);
        let is_entering = |scene: &Self, body: &Body| scene.pending.provisional.contains(&body.id);
        let entering = self.told(|_| displaced.iter().copied().collect(), is_entering);
        self.pending.unsettled.extend(entering);
        let find_moved = |scene: &Self| {
            displaced
                .into_iter()
                .filter(|&id| scene.at(id).distance_from(&Affine3::IDENTITY) > MOVED)
                .collect()
        };
        let moved = self
            .told(find_moved, |scene, body| !(body.is_free || body.group != 0 || is_entering(scene, body)));
        let moved = BTreeSet::from_iter(moved);
        for &id in &moved {
            let find_left = |scene: &Self| {
                let (body, mut others) = (scene.at(id), scene.at(id).links.others());
                let shift = body.pose * body.linked_pose.inverse();
                others.retain(|&other| scene.at(other).distance_from(&shift) > MOVED);
                others
            };
            let left = self.told(find_left, |_, other| other.id != id);
            self.part_ways(id, |other| left.contains(&other));
        }
        self.find_contacts(&moved);
        for id in moved {
            let body = self.at_mut(id);
            let vacated = Aabb::from(body.bounds()).transformed(&body.linked_pose);
            body.linked_pose = body.pose;
            self.changes.vacated.push(vacated);
        }
    }

    pub(crate) fn renew_support(&mut self, id: BodyId, support: Support, ground: &mut impl Ground) -> Report {
        if self.body(id).is_none() {
            return Report::default();
        }
        self.at_mut(id).support = support;
        if self.pending.provisional.contains(&id) {
            self.pending.unsettled.insert(id);
        } else {
            self.part_ways(id, |other| other != id);
            self.reset_anchors(id, ground);
            let ids = BTreeSet::from([id]);
            self.find_contacts(&ids);
            self.anchor_loose_sets(&ids);
            self.doubt_all_of(id);
            self.changes.vacated.push(self.bodies[&id].world_bounds());
        }
        self.settle(false, ground)
    }

    pub(crate) fn change_traits(&mut self, id: BodyId, old: &Traits, traits: Arc<Traits>) {
        let body = self.at_mut(id);
        body.traits = traits.clone();
        if old.materials != traits.materials
            || old.palette != traits.palette
            || old.finishes != traits.finishes
        {
            body.apply_materials();
            let mut zone = body.anchor_zone().clone();
            if !body.is_free {
                zone.paint_all(&body.anchored_by_material());
            }
            body.set_anchor_zone(zone);
            let tiles = body.tiling.tiles_of(body.grid());
            self.changes.touch(id).extend(tiles);
        }
        self.stress.changed.insert(id);
        let holds_as_before = (old.structural, &old.attach_only_to)
            == (traits.structural, &traits.attach_only_to)
            && (1..=255).all(|index| old.materials.of(index).behavior == traits.materials.of(index).behavior);
        if holds_as_before {
            return;
        }
        if self.pending.provisional.contains(&id) {
            self.loosen(id, |other| other != id);
            self.pending.unsettled.insert(id);
        } else {
            if !self.at(id).is_free {
                self.part_ways(id, |other| other != id);
                self.find_contacts(&BTreeSet::from([id]));
            }
            self.doubt_all_of(id);
        }
    }
}
