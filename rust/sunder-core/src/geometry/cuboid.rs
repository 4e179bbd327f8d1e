//! Collider shapes that follow the voxels loosely.

use glam::{IVec3, Vec3};

use crate::voxels::CellBox;

/// Colliders are measured in eighths of a cell, so that equal ones can share a shape.
const STEPS: i32 = 8;
/// At tightness zero, a box may hold this many empty cells. Keeps holes in large pieces open.
const MOST_EMPTY_CELLS: f32 = 400.0;

/// In cells.
const PLATE_SIDE: i32 = 8;
/// Joining costs the square of this. Smaller plates keep their seams.
const MOST_JOINED_PLATES: usize = 32;

/// A collider box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cuboid(CellBox);

impl From<CellBox> for Cuboid {
    fn from(cells: CellBox) -> Self {
        Self(CellBox::new(cells.min * STEPS, cells.max * STEPS))
    }
}

impl Cuboid {
    /// In cell space.
    pub fn center(&self) -> Vec3 {
        self.0.center() / STEPS as f32
    }

    /// In cells.
    pub fn size(&self) -> Vec3 {
        self.0.size().as_vec3() / STEPS as f32
    }

    pub fn around(cuboids: impl Iterator<Item = Self>) -> Option<Self> {
        cuboids.reduce(|a, b| Self(a.0.union(b.0)))
    }

    /// Whether it is wide enough for things to slide on.
    pub fn is_plate(&self) -> bool {
        self.0.size().cmpge(IVec3::splat(PLATE_SIDE * STEPS)).bitmask().count_ones() >= 2
    }

    /// Lets each plate, the largest first, take from its neighbors what makes it larger still. A hole
    /// then leaves seams only near itself, and none across the rest of a floor.
    pub fn join_plates(cuboids: &mut Vec<Self>) {
        let mut plates: Vec<_> = cuboids.extract_if(.., |it| it.is_plate()).collect();
        Self::join_seams(&mut plates);
        plates.sort_by_key(|it| std::cmp::Reverse(bulk(it.0)));
        cuboids.extend(plates.drain(plates.len().min(MOST_JOINED_PLATES)..));
        let mut plates: Vec<_> = plates.into_iter().map(|it| it.0).collect();
        while let Some(largest) = (0..plates.len()).max_by_key(|&index| bulk(plates[index])) {
            let mut plate = plates.swap_remove(largest);
            while let Some(joined) = plates
                .iter()
                .filter_map(|&other| run_through(plate, other, &plates))
                .max_by_key(|&joined| bulk(joined))
                .filter(|&joined| bulk(joined) > bulk(plate))
            {
                let overlaps =
                    |it: &mut CellBox| it.min.cmplt(joined.max).all() && joined.min.cmplt(it.max).all();
                let cut: Vec<_> = plates.extract_if(.., overlaps).chain([plate]).collect();
                for rest in cut.into_iter().flat_map(|old| without(old, joined)) {
                    if Self(rest).is_plate() { plates.push(rest) } else { cuboids.push(Self(rest)) }
                }
                plate = joined;
            }
            cuboids.push(Self(plate));
        }
    }

    /// Joins boxes that meet with a whole face, as those of neighboring tiles do.
    pub fn join_seams(cuboids: &mut Vec<Self>) {
        for axis in [0, 2, 1] {
            let section = |Self(cells): &Self| {
                [1, 2].map(|next| [cells.min[(axis + next) % 3], cells.max[(axis + next) % 3]])
            };
            cuboids.sort_unstable_by_key(|cuboid| (section(cuboid), cuboid.0.min[axis]));
            cuboids.dedup_by(|next, kept| {
                let meets = section(next) == section(kept) && next.0.min[axis] == kept.0.max[axis];
                if meets {
                    kept.0.max[axis] = next.0.max[axis];
                }
                meets
            });
        }
    }
}

fn bulk(steps: CellBox) -> u64 {
    steps.size().as_u64vec3().element_product()
}

/// The largest box through two that touch, drawn out through all `others` that it fits into.
fn run_through(a: CellBox, b: CellBox, others: &[CellBox]) -> Option<CellBox> {
    let mut run = CellBox::new(a.min.max(b.min), a.max.min(b.max));
    let axis = (0..3).find(|&axis| run.min[axis] == run.max[axis])?;
    (run.min[axis], run.max[axis]) = (a.min[axis].min(b.min[axis]), a.max[axis].max(b.max[axis]));
    run.min.cmplt(run.max).all().then_some(())?;
    let continues = |run: CellBox, it: &CellBox| {
        (it.min[axis] == run.max[axis] || it.max[axis] == run.min[axis])
            && (0..3).all(|across| {
                across == axis || (it.min[across] <= run.min[across] && run.max[across] <= it.max[across])
            })
    };
    while let Some(next) = others.iter().find(|it| continues(run, it)) {
        (run.min[axis], run.max[axis]) =
            (run.min[axis].min(next.min[axis]), run.max[axis].max(next.max[axis]));
    }
    Some(run)
}

/// What is left of a box beside another that overlaps it.
fn without(mut whole: CellBox, taken: CellBox) -> Vec<CellBox> {
    let mut rest = Vec::new();
    for axis in [1, 2, 0] {
        let (mut below, mut above) = (whole, whole);
        (below.max[axis], above.min[axis]) = (taken.min[axis], taken.max[axis]);
        rest.extend([below, above].into_iter().filter(|it| it.min[axis] < it.max[axis]));
        whole.min[axis] = whole.min[axis].max(taken.min[axis]);
        whole.max[axis] = whole.max[axis].min(taken.max[axis]);
    }
    rest
}

struct Cluster {
    boxes: Vec<CellBox>,
    bounds: CellBox,
    empty_cells: u64,
}

impl Cluster {
    fn of(boxes: Vec<CellBox>) -> Self {
        let bounds = boxes.iter().fold(CellBox::EMPTY, |all, &cells| all.union(cells));
        let empty_cells = bounds.volume() - boxes.iter().map(CellBox::volume).sum::<u64>();
        Self { boxes, bounds, empty_cells }
    }

    fn is_tight(&self, tightness: f32) -> bool {
        self.empty_cells as f32 <= (1.0 - tightness) * MOST_EMPTY_CELLS.min(self.bounds.volume() as f32)
    }

    /// Cuts at the box face nearest to the middle, along the axis that sheds most empty space.
    fn halves(&self) -> Option<[Self; 2]> {
        let planes = (0..3).filter_map(|axis| {
            let (min, max) = (self.bounds.min[axis], self.bounds.max[axis]);
            let faces = self.boxes.iter().flat_map(|cells| [cells.min[axis], cells.max[axis]]);
            Some((
                axis,
                faces.filter(|&at| min < at && at < max).min_by_key(|at| (2 * at - min - max).abs())?,
            ))
        });
        let (axis, at) = planes.min_by_key(|&(axis, at)| {
            let mut sides = [CellBox::EMPTY; 2];
            for &cells in &self.boxes {
                sides[0] = if cells.min[axis] < at { sides[0].union(cells) } else { sides[0] };
                sides[1] = if cells.max[axis] > at { sides[1].union(cells) } else { sides[1] };
            }
            (
                sides[0].split(axis, at)[0].volume() + sides[1].split(axis, at)[1].volume(),
                -self.bounds.size()[axis],
            )
        })?;
        Some([0, 1].map(|side| {
            let mut boxes = Vec::with_capacity(self.boxes.len());
            boxes.extend(
                self.boxes.iter().map(|cells| cells.split(axis, at)[side]).filter(|cells| !cells.is_empty()),
            );
            Self::of(boxes)
        }))
    }

    /// Drawn in toward the voxels' own volume, so that neighbors start with little overlap.
    fn cuboid(&self) -> Cuboid {
        let filled = 1.0 - self.empty_cells as f32 / self.bounds.volume() as f32;
        let inset =
            (self.bounds.size().as_vec3() * (1.0 - filled.cbrt().max(0.5)) * 0.5).min(Vec3::splat(0.5));
        let inset = (inset * STEPS as f32).round().as_ivec3();
        let Cuboid(outer) = self.bounds.into();
        Cuboid(CellBox::new(outer.min + inset, outer.max - inset))
    }
}

/// At most `most` boxes, and as few as leave each filled with voxels to the share `tightness`.
pub fn simplified(exact: &[CellBox], tightness: f32, most: usize) -> Vec<Cuboid> {
    let unchanged = || exact.iter().map(|&cells| cells.into()).collect();
    if exact.len() <= 1 || (tightness >= 1.0 && exact.len() <= most) {
        return unchanged();
    }
    let mut clusters = vec![Cluster::of(exact.to_vec())];
    while clusters.len() < most {
        if clusters.len() >= exact.len() {
            return unchanged();
        }
        let loose = clusters.iter().enumerate().filter(|(_, cluster)| !cluster.is_tight(tightness));
        let Some((loosest, cluster)) = loose.max_by_key(|(_, cluster)| cluster.empty_cells) else { break };
        let Some(halves) = cluster.halves() else { break };
        clusters.swap_remove(loosest);
        clusters.extend(halves);
    }
    clusters.iter().map(Cluster::cuboid).collect()
}

/// The outermost corners in 124 directions, in cell space: enough for a convex collider.
pub fn hull_points(cuboids: &[Cuboid]) -> Vec<Vec3> {
    let directions =
        CellBox::new(IVec3::splat(-2), IVec3::splat(3)).cells().filter(|&toward| toward != IVec3::ZERO);
    let outermost = |toward: IVec3| {
        let corners =
            cuboids.iter().map(|cuboid| IVec3::select(toward.cmpgt(IVec3::ZERO), cuboid.0.max, cuboid.0.min));
        corners.max_by_key(|corner| corner.dot(toward))
    };
    let mut points: Vec<_> = directions.filter_map(outermost).collect();
    points.sort_unstable_by_key(IVec3::to_array);
    points.dedup();
    points.into_iter().map(|point| point.as_vec3() / STEPS as f32).collect()
}
