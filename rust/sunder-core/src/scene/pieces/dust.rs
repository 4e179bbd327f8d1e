//! Voxels that become no piece, and the chips that show them.

use glam::Vec3;

use crate::chips::{Burst, MOST_OBSTACLES, Solid, Source};
use crate::scene::{BodyId, Report, Scene};
use crate::space::Aabb;
use crate::voxels::Grid;

impl Scene {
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
        if voxels.is_empty() || self.is_hidden(source) {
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
        let source = Source {
            id: body.id,
            lineage: body.lineage,
            pose: body.pose,
            motion: body.motion,
            cell: body.cell_size().min_element(),
            is_flat: body.traits.is_flat,
            palette: &body.traits.palette,
            finishes: &body.traits.finishes,
        };
        self.chips.throw(&source, voxels, &burst, obstacles);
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
        self.chips.step(seconds, gravity, &self.workers, |id| {
            let body = self.bodies.get(&id).filter(|body| !body.is_free)?;
            Some(Solid { voxels: body.tangible().clone(), bounds: body.bounds(), pose: body.pose })
        });
    }
}
