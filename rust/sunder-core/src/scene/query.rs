//! Questions that change nothing.

use std::collections::BTreeMap;

use glam::{IVec3, Vec3};

use super::{Body, BodyId, Hit, Report, Scene};
use crate::space::Aabb;
use crate::voxels::Grid;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SceneHit {
    pub body: BodyId,
    pub position: Vec3,
    /// Against the ray when it starts inside a voxel.
    pub normal: Vec3,
    pub cell: IVec3,
    pub index: u8,
    pub fraction: f32,
}

/// What a hit would do: its report, and the scene that the report speaks of.
pub struct Preview {
    pub report: Report,
    pub after: Scene,
}

impl Body {
    /// Its voxels that hold or are held by another body, for each such body.
    pub fn contact_voxels(&self) -> BTreeMap<BodyId, Grid> {
        let mut cells = BTreeMap::<_, Vec<_>>::new();
        for pair in self.links.pairs(self.id).filter(|pair| pair.other.0 != self.id) {
            cells.entry(pair.other.0).or_default().push(pair.own.1);
        }
        cells.into_iter().map(|(other, cells)| (other, Grid::of_cells(cells))).collect()
    }

    /// The tangible voxel nearest to a point in world space, within some meters and a cell.
    pub(crate) fn voxel_near(&self, point: Vec3, meters: f32) -> Option<IVec3> {
        let reach = meters / self.cell_size().min_element() + 1.0;
        self.tangible().nearest_within(self.in_cells(point), reach)
    }

    /// The first voxel between two points in world space, decor aside.
    pub fn raycast(&self, from: Vec3, to: Vec3) -> Option<SceneHit> {
        let to_cells = self.pose.matrix3.inverse();
        let [start, end] = [from, to].map(|point| to_cells * (point - self.pose.translation));
        let hit = self.tangible().raycast(self.bounds(), start, end)?;
        let normal =
            (to_cells.transpose() * hit.normal.as_vec3()).normalize_or((from - to).normalize_or_zero());
        let position = from.lerp(to, hit.fraction);
        Some(SceneHit {
            body: self.id,
            position,
            normal,
            cell: hit.cell,
            index: hit.index,
            fraction: hit.fraction,
        })
    }
}

impl Scene {
    /// The bodies whose bounds reach into `bounds`, sorted by id.
    pub fn overlapping(&self, bounds: Aabb) -> Vec<BodyId> {
        self.broad_phase.overlapping(bounds)
    }

    /// Those of them that stand, in no order.
    pub fn standing_in(&self, bounds: Aabb) -> impl Iterator<Item = &Body> {
        self.broad_phase.standing_in(bounds).into_iter().map(|id| self.at(id)).filter(|body| !body.is_free)
    }

    /// The first voxel of the bodies that `admits` lets in. It is asked only about those on the ray.
    pub fn raycast(&self, from: Vec3, to: Vec3, mut admits: impl FnMut(BodyId) -> bool) -> Option<SceneHit> {
        let ids = self.overlapping(Aabb { min: from.min(to), max: from.max(to) });
        let mut hits: Vec<_> = ids.into_iter().filter_map(|id| self.at(id).raycast(from, to)).collect();
        hits.sort_by(|a, b| a.fraction.total_cmp(&b.fraction));
        hits.into_iter().find(|hit| admits(hit.body))
    }

    pub fn preview(&self, hit: &Hit, targets: &[BodyId]) -> Preview {
        let mut after = self.fork();
        Preview { report: after.hit(hit, targets), after }
    }
}
