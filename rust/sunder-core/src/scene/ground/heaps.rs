//! Adding voxels on top of the ground, column by column. Like its anchors, it takes y for up.

use std::collections::BTreeMap;

use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};

use super::{Bowl, MAX_GROUND_CELLS};
use crate::scene::{Body, BodyId, Report, Scene, no_ground};
use crate::voxels::{CellBox, Chunk, DenseCells, Grid, Key, Spot};

/// A rim runs from the crater's edge to this many radii from its center.
const RIM_REACH: f32 = 1.5;
/// As a share of the crater's depth. The rim then takes about half of what came out.
const RIM_HEIGHT: f32 = 0.4;
/// The slope at which loose soil rests.
const REPOSE: f32 = 0.6;
/// A heap is laid out this much too wide, and then cut down to the voxels that there are.
const HEAP_MARGIN: f32 = 1.15;

/// A voxel that may be added, and how far under the heap's surface it would lie.
type Grain = (f32, IVec3, u8);

impl Body {
    /// The top voxel of a column between two heights, unless the upper one is under the ground.
    fn ground_in(&self, column: IVec3, top: f32, bottom: f32) -> Option<(IVec3, u8)> {
        let middle = column.as_vec3() + 0.5;
        let hit = self.tangible().raycast(self.bounds(), middle.with_y(top), middle.with_y(bottom))?;
        (hit.normal != IVec3::ZERO).then_some((hit.cell, hit.index))
    }
}

impl Scene {
    /// The voxels that raise the columns within `radius` meters of `center`, which is in cell space.
    /// For a column's share of that radius, `span` gives the heights between which to look for the
    /// ground, and `top` the new height from that of the ground.
    fn grains(
        &mut self,
        id: BodyId,
        (center, radius): (Vec3, f32),
        span: impl Fn(f32) -> [f32; 2],
        top: impl Fn(f32, f32) -> f32,
    ) -> Vec<Grain> {
        let body = self.at(id);
        let reach = radius / body.cell_size();
        let place = CellBox::covering(center - reach, center + reach);
        let others = self.near(body.bounds_of(place), |_, other| other.id != id && !other.is_piece());
        let body = self.at(id);
        let others: Vec<_> = others
            .iter()
            .map(|&other| self.at(other))
            .map(|it| (it, it.pose.inverse() * body.pose))
            .collect();
        let is_taken = |cell: IVec3| {
            let seen = |into: &glam::Affine3| into.transform_point3(cell.as_vec3() + 0.5).floor().as_ivec3();
            body.grid().get(cell) > 0
                || others.iter().any(|(other, into)| other.tangible().get(seen(into)) > 0)
        };
        let (first, last) = (place.min.max(body.bounds().min), place.max.min(body.bounds().max));
        let mut grains = Vec::new();
        for column in CellBox::new(first.with_y(0), last.with_y(1)).cells() {
            let share = ((column.as_vec3() + 0.5 - center) / reach).xz().length();
            let [upper, lower] = span(share);
            let Some((ground, index)) = (share < 1.0).then(|| body.ground_in(column, upper, lower)).flatten()
            else {
                continue;
            };
            let top = top(share, ground.y as f32 + 1.0);
            let cells =
                (ground.y + 1..(top.round() as i32).min(CellBox::ALL.max.y)).map(|y| ground.with_y(y));
            grains.extend(
                cells.take_while(|&cell| !is_taken(cell)).map(|cell| (top - cell.y as f32, cell, index)),
            );
        }
        grains
    }

    /// Returns how many there were.
    fn pour(&mut self, id: BodyId, grains: &[Grain], report: &mut Report) -> u64 {
        let mut chunks = BTreeMap::<Key, Box<DenseCells>>::new();
        for &(_, cell, index) in grains {
            let Some(key) = Key::of_cell(cell) else { continue };
            chunks.entry(key).or_insert_with(|| Box::new([0; 4096]))[Spot::of(cell).index()] = index;
        }
        let voxels: Grid = chunks.iter().map(|(key, cells)| (*key, Chunk::from_dense(cells))).collect();
        if !voxels.is_empty() {
            self.put(id, &voxels, &mut no_ground);
            self.collapse(report);
        }
        report.added_voxels += voxels.count();
        voxels.count()
    }

    /// Pours the lowest of some grains, made of up to `dust` voxels of the report's dust.
    fn pour_spoil(&mut self, id: BodyId, mut grains: Vec<Grain>, dust: u64, report: &mut Report) {
        if grains.len() as u64 > dust {
            grains.sort_by(|a, b| b.0.total_cmp(&a.0));
            grains.truncate(dust as usize);
        }
        let count = self.pour(id, &grains, report);
        self.ledger.entered -= count;
        self.ledger.dust -= count;
        report.dust_voxels -= count;
    }

    pub(crate) fn raise_rim(&mut self, id: BodyId, bowl: Bowl, dust: u64, report: &mut Report) {
        let body = self.at(id);
        // A blast is never refused, but the rim of so large a crater could take all memory.
        if bowl.volume() / body.cell_size().element_product() > MAX_GROUND_CELLS as f32 {
            return;
        }
        let (center, cell_height) = (body.in_cells(bowl.center), body.cell_size().y);
        let (reach, height) = (bowl.radius / cell_height, RIM_HEIGHT * bowl.depth / cell_height);
        let top = |share: f32, ground: f32| {
            // Steep toward the hole, and gentle away from it.
            let outward = (share * RIM_REACH - 1.0) / (RIM_REACH - 1.0);
            ground + height * (4.0 * outward).min((1.0 - outward) / 0.75)
        };
        let span = |_| [center.y + reach, center.y - reach];
        let grains = self.grains(id, (center, bowl.radius * RIM_REACH), span, top);
        self.pour_spoil(id, grains, dust, report);
    }

    /// Heaps what came out of a hole on the first side of it that has room for all, or else the most.
    pub(crate) fn heap_spoil(&mut self, id: BodyId, bowl: Bowl, spoil: &Grid, report: &mut Report) {
        let body = self.at(id);
        let (center, size) = (body.in_cells(bowl.center), body.cell_size());
        let volume = spoil.count() as f32 * size.element_product();
        let radius =
            HEAP_MARGIN * libm::cbrtf(3.0 * volume / (std::f32::consts::PI * REPOSE)) + size.max_element();
        let reach = (bowl.radius + 2.0 * radius) / size.y;
        let mut best = Vec::new();
        for toward in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
            let middle = center + toward.extend(0.0).xzy() * (bowl.radius + radius) / size;
            let top = |share: f32, ground: f32| ground + (1.0 - share) * radius * REPOSE / size.y;
            let grains = self.grains(id, (middle, radius), |_| [center.y + reach, center.y - reach], top);
            if grains.len() > best.len() {
                best = grains;
            }
            if best.len() as u64 >= spoil.count() {
                break;
            }
        }
        best.sort_by(|a, b| b.0.total_cmp(&a.0));
        best.iter_mut().zip(spoil.voxels()).for_each(|(grain, (_, index))| grain.2 = index);
        self.pour_spoil(id, best, spoil.count(), report);
    }

    /// Raises the ground to a dome over `position`, with new voxels of the color under them.
    pub(crate) fn raise_mound(
        &mut self,
        id: BodyId,
        position: Vec3,
        radius: f32,
        height: f32,
        report: &mut Report,
    ) {
        let body = self.at(id);
        let (center, height) = (body.in_cells(position), height / body.cell_size().y);
        let dome = |share: f32| center.y + height * (1.0 - share * share);
        let grains = self.grains(id, (center, radius), |share| [dome(share), 0.0], |share, _| dome(share));
        self.pour(id, &grains, report);
    }
}
