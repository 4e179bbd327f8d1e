//! Which voxels of two bodies touch, at any rotation and voxel size.

use glam::{Affine3, IVec3, Vec3};

use super::links::{LinkKind, Pair};
use crate::scene::{Body, Settings};
use crate::space::{Aabb, cell_size};
use crate::voxels::{CellBox, Grid, Mask, Spot};

/// Voxels that overlap by less than this share of the smaller one meet only at an edge.
const SLIVER: f32 = 0.02;
/// Meters that rounding may open between bodies that were placed flush.
const ROUNDING: f32 = 2e-4;

/// One grid's voxels as boxes along another grid's axes.
struct Seen {
    transform: Affine3,
    /// Centers this far apart on an axis are flush.
    flush: Vec3,
    slack: Vec3,
    sliver: Vec3,
}

impl Seen {
    fn new(from: &Affine3, into: &Affine3, leniency: f32) -> Self {
        let to_cells = into.matrix3.inverse();
        let transform = Affine3::from_mat3_translation(
            to_cells * from.matrix3,
            to_cells * (from.translation - into.translation),
        );
        let size = transform.matrix3.abs() * Vec3::ONE;
        let slack = (leniency + ROUNDING) / cell_size(into);
        Self { transform, flush: 0.5 + size * 0.5, slack, sliver: size.min(Vec3::ONE) * SLIVER }
    }

    fn center(&self, cell: IVec3) -> Vec3 {
        self.transform.transform_point3(cell.as_vec3() + 0.5)
    }

    fn touches(&self, center: Vec3, cell: IVec3, diagonals: bool) -> bool {
        let gaps = (center - cell.as_vec3() - 0.5).abs() - self.flush;
        gaps.cmple(self.slack).all() && (diagonals || gaps.cmpgt(-self.sliver).bitmask().count_ones() <= 1)
    }
}

/// Visits the pairs of touching cells. The cost follows the voxels of `fine` that are near `coarse`.
pub fn for_each_touching(
    (fine, fine_pose): (&Grid, &Affine3),
    (coarse, coarse_pose): (&Grid, &Affine3),
    fine_bounds: CellBox,
    settings: &Settings,
    mut visit: impl FnMut(IVec3, IVec3),
) {
    let forth = Seen::new(fine_pose, coarse_pose, settings.connection_leniency);
    let back = Seen::new(coarse_pose, fine_pose, settings.connection_leniency);
    let near = |cells: CellBox, seen: &Seen| {
        let bounds = Aabb::from(cells).transformed(&seen.transform);
        CellBox::covering(bounds.min - seen.slack, bounds.max + seen.slack)
    };
    let reach = forth.flush - 0.5 + forth.slack;
    for (coarse_key, coarse_chunk) in coarse.chunks_in(near(fine_bounds, &forth)) {
        let coarse_cells = coarse_chunk.mask().bounds().moved(coarse_key.origin());
        let fine_cells = near(coarse_cells, &back).intersection(fine_bounds);
        for (key, chunk) in fine.chunks_in(fine_cells) {
            if near(key.cell_box(), &forth).intersection(coarse_cells).is_empty() {
                continue;
            }
            let candidates = chunk.mask() & &Mask::of_box_in(fine_cells, key);
            for cell in candidates.spots().map(|spot| spot.cell_in(key)) {
                let center = forth.center(cell);
                let is_filled = |other: IVec3| coarse_chunk.mask().get(Spot::of(other));
                let around = center.floor().as_ivec3();
                if coarse_cells.contains(around) && is_filled(around) {
                    visit(cell, around);
                    continue;
                }
                for other in
                    CellBox::covering(center - reach, center + reach).intersection(coarse_cells).cells()
                {
                    let diagonals = settings.diagonal_connections;
                    if is_filled(other)
                        && forth.touches(center, other, diagonals)
                        && back.touches(back.center(other), cell, diagonals)
                    {
                        visit(cell, other);
                    }
                }
            }
        }
    }
}

impl Body {
    pub(crate) fn may_touch(&self, other: &Body) -> bool {
        let admits = |body: &Body, other: &Body| {
            let allowed = body.traits.attach_only_to.as_ref();
            !body.is_free && allowed.is_none_or(|lineages| lineages.contains(&other.lineage))
        };
        self.lineage != other.lineage
            && self.group == other.group
            && (self.traits.structural || other.traits.structural)
            && admits(self, other)
            && admits(other, self)
    }

    /// The contacts of some of this body's voxels with another body.
    pub(crate) fn contacts(
        &self,
        voxels: &Grid,
        bounds: CellBox,
        other: &Body,
        settings: &Settings,
    ) -> Vec<Pair> {
        let mut pairs = Vec::new();
        let mut add = |own, theirs| {
            pairs.push(Pair { own: (self.id, own), other: (other.id, theirs), kind: LinkKind::Contact })
        };
        let (own, theirs) = ((voxels, &self.pose), (other.tangible(), &other.pose));
        if self.cell_size().element_product() <= other.cell_size().element_product() * 1.001 {
            for_each_touching(own, theirs, bounds, settings, add);
        } else {
            for_each_touching(theirs, own, other.bounds(), settings, |theirs, own| add(own, theirs));
        }
        pairs
    }
}
