//! The making of pieces and dust, and the wholes in which bodies move together.

pub(super) mod launch;

use glam::Vec3;

use crate::chips::{Burst, MOST_OBSTACLES};
use crate::mass::MassProperties;
use crate::scene::support::links::Pair;
use crate::scene::support::search::Doubt;
use crate::scene::{Birth, BodyId, Report, Scene};
use crate::space::Aabb;
use crate::voxels::Grid;

impl Scene {
    /// Makes a free piece of voxels that have left `source`.
    pub(crate) fn spawn(&mut self, source: BodyId, voxels: Grid, is_fragment: bool) -> BodyId {
        let id = BodyId(self.next_id());
        let mut piece = self.at(source).piece(id, voxels);
        piece.wear = self.at_mut(source).wear.take(piece.grid());
        let burning = piece.wear.burning.clone();
        self.changes.touch(id).extend(piece.tiling.tiles_of(piece.grid()));
        self.changes.births.push(Birth { id, source, is_fragment });
        self.insert(piece);
        self.tend(id, &burning);
        id
    }

    /// Moves voxels into a new piece. `lost` are the links that they had.
    pub(crate) fn part_from(&mut self, source: BodyId, cells: &Grid, lost: &[Pair]) -> BodyId {
        let hanging = self.at(source).hanging.among(cells);
        let voxels = self.take(source, cells, lost);
        let piece = self.spawn(source, voxels, false);
        self.at_mut(piece).hanging = hanging;
        piece
    }

    /// Counts voxels that have left `source` as dust, and shows them as chips.
    pub(crate) fn scatter(&mut self, source: BodyId, dust: &Grid, burst: Option<Burst>, report: &mut Report) {
        report.dust_voxels += dust.count();
        self.ledger.in_bodies -= dust.count();
        self.ledger.dust += dust.count();
        if !self.at(source).wear.is_empty() {
            self.at_mut(source).wear.take(dust);
        }
        self.throw_chips(source, dust, burst);
    }

    /// Without a `burst` they just drop.
    pub(crate) fn throw_chips(&mut self, source: BodyId, voxels: &Grid, burst: Option<Burst>) {
        if voxels.is_empty() {
            return;
        }
        let body = &self.bodies[&source];
        let bounds = body.bounds_of(voxels.bounds());
        let mut burst =
            burst.unwrap_or_else(|| Burst::falling(bounds.center(), body.traits.frag.chip_amount));
        burst.amount *= self.settings.detail;
        let standing_in =
            |reach| Vec::from_iter(self.standing_in(reach).map(|it| (it.id, it.world_bounds())));
        let mut obstacles = standing_in(bounds.grown(1.0));
        if obstacles.len() < MOST_OBSTACLES {
            obstacles =
                standing_in(Aabb { min: bounds.min - Vec3::new(3.0, 20.0, 3.0), max: bounds.max + 3.0 });
        }
        self.chips.throw(body, voxels, &burst, obstacles);
    }

    pub(crate) fn drop_chips_of(&mut self, id: BodyId) {
        if let Some(voxels) = self.body(id).map(|body| body.grid().clone()) {
            let burst = Burst::falling(
                self.at(id).world_bounds().center(),
                self.at(id).traits.frag.chip_amount * 0.25,
            );
            self.throw_chips(id, &voxels, Some(burst));
        }
    }

    /// Moves the chips on by `seconds`.
    pub fn step_chips(&mut self, seconds: f32, gravity: Vec3) {
        self.chips.step(seconds, gravity, &self.workers, |id| self.bodies.get(&id).map(|body| &**body));
    }

    /// Frees bodies to move as one. The heaviest carries the others.
    pub(crate) fn form_whole(&mut self, mut members: Vec<BodyId>, report: &mut Report) {
        // The bits of a float that is not negative sort as the float does.
        members
            .sort_by_cached_key(|&id| std::cmp::Reverse(self.at(id).mass_properties().mass.abs().to_bits()));
        for &id in &members {
            self.leave_whole(id);
            self.displaced.remove(&id);
            self.stress.changed.insert(id);
            let body = self.at_mut(id);
            if !std::mem::replace(&mut body.is_free, true) {
                body.set_anchor_zone(Grid::default());
                let (bounds, group) = (body.world_bounds(), body.group);
                self.changes.vacated.push(bounds);
                self.shaken_groups.insert(group);
                report.released.push(id);
            }
        }
        self.set_whole(members);
    }

    fn set_whole(&mut self, members: Vec<BodyId>) {
        let Some((&carrier, riders)) = members.split_first() else { return };
        for &id in &members {
            self.at_mut(id).carrier = (id != carrier).then_some(carrier);
            self.changes.touch(id);
        }
        self.at_mut(carrier).riders = riders.to_vec();
    }

    pub(crate) fn leave_whole(&mut self, id: BodyId) {
        let body = self.at_mut(id);
        let (carrier, riders) = (body.carrier.take(), std::mem::take(&mut body.riders));
        if let Some(carrier) = carrier {
            self.at_mut(carrier).riders.retain(|&rider| rider != id);
            self.changes.touch(carrier);
        }
        self.set_whole(riders);
    }

    /// The bodies that move as one with this one, their carrier first.
    pub fn whole_of(&self, id: BodyId) -> impl Iterator<Item = BodyId> + Clone {
        let carrier = self.body(id).map(|body| self.at(body.carrier.unwrap_or(id)));
        carrier
            .into_iter()
            .flat_map(|carrier| std::iter::once(carrier.id).chain(carrier.riders.iter().copied()))
    }

    pub fn whole_mass(&self, id: BodyId) -> MassProperties {
        MassProperties::joined(self.whole_of(id).map(|member| self.at(member).mass_properties()))
    }

    /// Ends all that joins a body to others. What it held falls at the next `collapse`.
    pub(crate) fn detach(&mut self, id: BodyId) {
        self.loosen(id, |other| other != id);
        self.leave_whole(id);
    }

    /// Ends a body's links to some others, and doubts what those held.
    pub(crate) fn loosen(&mut self, id: BodyId, is_lost: impl Fn(BodyId) -> bool) -> Vec<Pair> {
        let lost = self.unlink_bodies(id, is_lost);
        if !lost.is_empty() {
            self.doubts.push(Doubt::about(id, lost.iter().map(|pair| pair.other).collect()));
            self.note_slack_cables(id, &Grid::default(), &lost);
            self.shaken_groups.insert(self.at(id).group);
        }
        lost
    }
}
