//! The fast kernels against plain versions that go cell by cell, on seeded random grids.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use fastrand::Rng;
use glam::{Affine3, DVec3, IVec3, Mat3, Quat, Vec2, Vec3};
use sunder_core::cut::{Cut, Shape};
use sunder_core::geometry::{Cuboid, Fit, Mesh, TileJob, Tiling, chunk_quads, exact_boxes, simplified};
use sunder_core::mass::Moments;
use sunder_core::material::{Material, Materials};
use sunder_core::model::Palette;
use sunder_core::space::random_direction;
use sunder_core::voxels::{CellBox, Components, Grid, MAX_EXTENT, Side};

type Cell = [i32; 3];

struct Case {
    name: String,
    grid: Grid,
    /// What the grid should hold, kept without its help.
    voxels: BTreeMap<Cell, u8>,
    cells: CellBox,
}

type Pattern = fn(IVec3, &mut Rng) -> u8;

const PATTERNS: [(&str, Pattern); 9] = [
    ("full", |_, _| 7),
    ("full in layers", |cell, _| 1 + (cell / IVec3::new(5, 3, 7)).element_sum().rem_euclid(3) as u8),
    ("full of noise", |_, random| random.u8(254..)),
    ("sparse", |_, random| if random.u8(..40) == 0 { random.u8(1..) } else { 0 }),
    ("barely connected", |_, random| u8::from(random.u8(..3) == 0)),
    ("dense", |_, random| if random.u8(..12) == 0 { 0 } else { 1 + u8::from(random.u8(..9) == 0) }),
    ("checkerboard", |cell, _| (cell.element_sum() & 1) as u8),
    ("colored checkerboard", |cell, random| (cell.element_sum() & 1) as u8 * random.u8(1..)),
    ("walls", |cell, _| (cell % 15).cmpeq(IVec3::ZERO).bitmask() as u8),
];

/// At the origin, over whole chunks, across a corner of regions, and at the far edge.
fn places() -> [CellBox; 4] {
    [
        CellBox::new(IVec3::ZERO, IVec3::new(19, 11, 35)),
        CellBox::new(IVec3::new(48, 16, 16), IVec3::new(80, 32, 32)),
        CellBox::new(IVec3::new(55, 46, 119), IVec3::new(73, 81, 133)),
        CellBox::new(MAX_EXTENT - IVec3::new(18, 21, 17), IVec3::splat(MAX_EXTENT)),
    ]
}

fn point_in(cells: CellBox, random: &mut Rng) -> Vec3 {
    cells.min.as_vec3() + cells.size().as_vec3() * Vec3::new(random.f32(), random.f32(), random.f32())
}

fn random_turn(random: &mut Rng) -> Quat {
    Quat::from_axis_angle(random_direction(random), random.f32() * 6.0)
}

fn random_cut(cells: CellBox, random: &mut Rng) -> Cut {
    let size = 1.0 + random.f32() * 6.0;
    let shapes =
        [Shape::sphere(size), Shape::cuboid(Vec3::new(size, 40.0, 2.0)), Shape::capsule(size * 0.5, 20.0)];
    let transform = Affine3::from_rotation_translation(random_turn(random), point_in(cells, random));
    Cut::new(shapes[random.usize(..3)], &transform, &Affine3::IDENTITY)
}

impl Case {
    fn new(name: String, cells: CellBox, mut index_at: impl FnMut(IVec3) -> u8) -> Self {
        let indexed = cells.cells().map(|cell| (cell.to_array(), index_at(cell)));
        let voxels: BTreeMap<_, _> = indexed.filter(|voxel| voxel.1 != 0).collect();
        let grid = Grid::from_fn(cells, |cell| voxels.get(&cell.to_array()).copied().unwrap_or(0));
        Self { name, grid, voxels, cells }
    }

    fn after_cuts(&self, random: &mut Rng) -> Self {
        let (mut grid, mut voxels) = (self.grid.clone(), self.voxels.clone());
        for _ in 0..random.usize(1..6) {
            let cut = random_cut(self.cells, random);
            // Fills the caches, which the cut must not leave stale.
            Components::of(&grid);
            grid.chunks().for_each(|(key, chunk)| chunk_quads(&grid, key, chunk, &mut Vec::new()));
            grid.take_all(&cut.select(&grid));
            voxels.retain(|&cell, _| !cut.contains(center(cell)));
        }
        Self { name: format!("{}, cut", self.name), grid, voxels, cells: self.cells }
    }

    fn has(&self, cell: IVec3) -> bool {
        self.voxels.contains_key(&cell.to_array())
    }

    fn filled_cells(&self) -> Vec<Cell> {
        self.voxels.keys().copied().collect()
    }

    fn exposed_faces(&self) -> Vec<(Cell, Side, u8)> {
        let faces = self.voxels.iter().flat_map(|(&cell, &index)| Side::ALL.map(|side| (cell, side, index)));
        faces.filter(|&(cell, side, _)| !self.has(IVec3::from(cell) + side.normal())).collect()
    }
}

static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let random = &mut Rng::with_seed(1);
    let mut cases = vec![
        Case::new("empty".into(), CellBox::CHUNK, |_| 0),
        Case::new("one voxel".into(), CellBox::of_cell(IVec3::splat(15)), |_| 255),
    ];
    for (name, pattern) in PATTERNS {
        for cells in places() {
            let whole = Case::new(format!("{name} at {}", cells.min), cells, |cell| pattern(cell, random));
            cases.extend([whole.after_cuts(random), whole]);
        }
    }
    cases
});

fn center(cell: Cell) -> Vec3 {
    IVec3::from(cell).as_vec3() + 0.5
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort_unstable();
    items
}

fn voxels_of(grid: &Grid) -> BTreeMap<Cell, u8> {
    grid.voxels().map(|(cell, index)| (cell.to_array(), index)).collect()
}

fn cells_of(grid: &Grid) -> Vec<Cell> {
    sorted(grid.voxels().map(|(cell, _)| cell.to_array()))
}

fn cells_in(boxes: impl IntoIterator<Item = CellBox>) -> Vec<Cell> {
    sorted(boxes.into_iter().flat_map(CellBox::cells).map(|cell| cell.to_array()))
}

fn steps(diagonals: bool) -> Vec<IVec3> {
    let around = CellBox::of_cell(IVec3::ZERO).grown(1).cells();
    around.filter(|step| diagonals || step.length_squared() <= 1).collect()
}

/// Takes the cells that `steps` connect to `seed` out of `open`.
fn flood(open: &mut BTreeSet<Cell>, seed: Cell, steps: &[IVec3]) -> Vec<Cell> {
    let (mut reached, mut waiting) = (Vec::new(), Vec::from_iter(open.take(&seed)));
    while let Some(cell) = waiting.pop() {
        reached.push(cell);
        waiting.extend(steps.iter().filter_map(|step| open.take(&(IVec3::from(cell) + step).to_array())));
    }
    sorted(reached)
}

/// Names the first difference, where `assert_eq` would print thousands of cells.
#[track_caller]
fn assert_same<T: PartialEq + std::fmt::Debug>(found: &[T], expected: &[T], case: &Case) {
    for at in 0..found.len().max(expected.len()) {
        assert_eq!(found.get(at), expected.get(at), "{}", case.name);
    }
}

#[test]
fn cuts_take_the_voxels_whose_centers_they_hold() {
    for case in &*CASES {
        assert_same(&sorted(voxels_of(&case.grid)), &sorted(case.voxels.clone()), case);
        assert_eq!(case.grid.count(), case.voxels.len() as u64, "{}", case.name);
    }
}

#[test]
fn a_clone_is_unaffected_by_writes() {
    let random = &mut Rng::with_seed(2);
    for case in &*CASES {
        let mut written = case.grid.clone();
        let corner = point_in(case.cells, random).as_ivec3();
        written.fill(CellBox::of_cell(corner).grown(5), 9);
        written.take_all(&random_cut(case.cells, random).select(&written));
        written.set(corner, 10);
        assert_eq!(written.get(corner), 10);
        assert!(voxels_of(&case.grid) == case.voxels, "{}", case.name);
    }
}

/// Each quad's cells, side and palette index.
fn quads_of(grid: &Grid) -> Vec<(CellBox, Side, u8)> {
    let (mut quads, mut placed) = (Vec::new(), Vec::new());
    for (key, chunk) in grid.chunks() {
        chunk_quads(grid, key, chunk, &mut quads);
        placed.extend(quads[placed.len()..].iter().map(|quad| {
            let first = key.origin() + quad.first_cell();
            (CellBox::new(first, first + quad.size()), quad.side(), quad.index())
        }));
    }
    placed
}

#[test]
fn quads_cover_each_exposed_face_once_in_its_color() {
    for case in &*CASES {
        let faces = quads_of(&case.grid)
            .into_iter()
            .flat_map(|(cells, side, index)| cells.cells().map(move |cell| (cell.to_array(), side, index)));
        assert_same(&sorted(faces), &case.exposed_faces(), case);
    }
}

#[test]
fn no_two_quads_of_a_chunk_make_a_rectangle() {
    for case in &*CASES {
        let quads = quads_of(&case.grid);
        let by_start: BTreeMap<_, _> =
            quads.iter().map(|&(cells, side, index)| ((cells.min.to_array(), side, index), cells)).collect();
        for (cells, side, index) in quads {
            for axis in (0..3).filter(|&axis| cells.max[axis] % 16 != 0) {
                let start = cells.min + IVec3::AXES[axis] * cells.size();
                if let Some(&next) = by_start.get(&(start.to_array(), side, index)) {
                    assert!(cells.union(next).volume() > cells.volume() + next.volume(), "{}", case.name);
                }
            }
        }
    }
}

#[test]
fn a_solid_block_shows_one_quad_for_each_outer_side_of_a_chunk() {
    let mut grid = Grid::default();
    grid.fill(CellBox::new(IVec3::splat(48), IVec3::splat(96)), 3);
    assert_eq!(quads_of(&grid).len(), 6 * 9);
}

fn index_palette() -> Palette {
    std::array::from_fn(|index| [index as u8, 0, 0, 255])
}

fn decoded_normal(octahedral: [u16; 2]) -> Vec3 {
    let flat = Vec2::from(octahedral.map(f32::from)) / 65535.0 * 2.0 - 1.0;
    let z = 1.0 - flat.abs().element_sum();
    (flat - flat.signum() * (-z).max(0.0)).extend(z).normalize()
}

/// The faces that a mesh shows, each on the side from which its corners wind clockwise.
fn shown_faces(mesh: &Mesh, pose: &Affine3) -> Vec<(Cell, Side, u8)> {
    let (to_cells, mut faces) = (pose.inverse(), Vec::new());
    for ((corners, &normal), face) in mesh.positions.iter().zip(&mesh.normals).zip(&mesh.faces) {
        let [a, b, c, d] = *corners;
        let outward = (c - a).cross(b - a).normalize();
        assert!(outward.dot((d - a).cross(c - a).normalize()) > 0.999);
        assert!(decoded_normal(normal).dot(outward) > 0.999);
        let bounds = mesh.bounds.grown(0.01);
        assert!(corners.iter().all(|&corner| corner.clamp(bounds.min, bounds.max) == corner));

        let normal = to_cells.transform_vector3(outward).normalize().round().as_ivec3();
        let side = Side::ALL.into_iter().find(|side| side.normal() == normal).expect("along an axis");
        let [a, c] = [a, c].map(|corner| to_cells.transform_point3(corner).round().as_ivec3());
        let cells = CellBox::new(a.min(c) - normal.max(IVec3::ZERO), a.max(c) - normal.min(IVec3::ZERO));
        faces.extend(cells.cells().map(|cell| (cell.to_array(), side, face.color[0])));
    }
    faces
}

#[test]
fn tiles_show_the_exposed_faces_and_box_the_voxels() {
    for (case, tiling) in CASES.iter().flat_map(|case| [(case, Tiling::Whole), (case, Tiling::Cubes)]) {
        let (shown, solid) = (case.grid.clone(), case.grid.clone());
        let job = TileJob {
            look: Default::default(),
            finishes: Arc::default(),
            shown,
            solid,
            palette: Arc::new(index_palette()),
            tiling,
            fit: Fit::Exact,
        };
        let tiles: Vec<_> = tiling.tiles_of(&case.grid).into_iter().map(|tile| job.build(tile)).collect();
        let faces = tiles.iter().flat_map(|tile| shown_faces(&tile.mesh, &Affine3::IDENTITY));
        assert_same(&sorted(faces), &case.exposed_faces(), case);
        let boxes = tiles.iter().flat_map(|tile| &tile.cuboids).map(|cuboid| {
            let [min, max] = corners_of(cuboid);
            CellBox::new(min.as_ivec3(), max.as_ivec3())
        });
        assert_same(&cells_in(boxes), &case.filled_cells(), case);
    }
}

#[test]
fn posed_meshes_face_outward_mirrored_or_not() {
    let random = &mut Rng::with_seed(3);
    for case in CASES.iter().filter(|case| case.cells.max.x < 100) {
        let scale = Vec3::new(if random.bool() { -0.1 } else { 0.1 }, 0.2, 0.15);
        let pose = Affine3::from_scale_rotation_translation(scale, random_turn(random), Vec3::X);
        let mut mesh = Mesh::default();
        let chunks = case.grid.chunks().map(|(key, chunk)| (key, &**chunk));
        mesh.append(Mesh::of(&case.grid, chunks, &index_palette()), &pose);
        assert_same(&sorted(shown_faces(&mesh, &pose)), &case.exposed_faces(), case);
    }
}

#[test]
fn exact_boxes_hold_each_voxel_once() {
    for case in &*CASES {
        assert_same(&cells_in(exact_boxes(&case.grid)), &case.filled_cells(), case);
    }
}

fn corners_of(cuboid: &Cuboid) -> [Vec3; 2] {
    [-0.5, 0.5].map(|half| cuboid.center() + cuboid.size() * half)
}

#[test]
fn simplified_boxes_keep_their_cap_and_hold_every_center() {
    for case in &*CASES {
        let exact = exact_boxes(&case.grid);
        for (tightness, most) in [(0.0, 1), (0.0, 8), (0.6, 3), (0.9, 24), (1.0, 12)] {
            let cuboids: Vec<_> = simplified(&exact, tightness, most).iter().map(corners_of).collect();
            assert!(cuboids.len() <= most.min(exact.len()), "{}", case.name);
            assert!(cuboids.iter().all(|[min, max]| min.cmplt(*max).all()), "{}", case.name);
            for point in case.voxels.keys().map(|&cell| center(cell)) {
                assert!(cuboids.iter().any(|&[min, max]| point.clamp(min, max) == point), "{}", case.name);
            }
        }
    }
}

#[test]
fn components_equal_a_flood_fill() {
    let steps = steps(false);
    for case in &*CASES {
        let mut open: BTreeSet<_> = case.voxels.keys().copied().collect();
        let mut expected = Vec::new();
        while let Some(&seed) = open.first() {
            expected.push(flood(&mut open, seed, &steps));
        }
        let sizes = sorted(expected.iter().map(|cells| cells.len() as u64));
        assert_same(&sorted(Components::of(&case.grid).sizes), &sizes, case);
        assert_same(&sorted(case.grid.clone().into_components().iter().map(cells_of)), &expected, case);
    }
}

#[test]
fn runs_equal_a_flood_fill_with_diagonals() {
    let (random, steps) = (&mut Rng::with_seed(4), steps(true));
    for case in &*CASES {
        let anywhere = point_in(case.cells.grown(1), random).as_ivec3().to_array();
        for seed in random.choice(case.filled_cells()).into_iter().chain([anywhere]) {
            let expected = flood(&mut case.voxels.keys().copied().collect(), seed, &steps);
            assert_same(&cells_of(&case.grid.run_at(seed.into())), &expected, case);
        }
    }
}

#[test]
fn growing_adds_the_cells_around() {
    for (case, diagonals) in CASES.iter().flat_map(|case| [(case, false), (case, true)]) {
        let steps = steps(diagonals);
        let near = case.cells.grown(1).intersection(CellBox::ALL).cells();
        let expected = near.filter(|cell| steps.iter().any(|step| case.has(cell + step)));
        let expected = sorted(expected.map(|cell| cell.to_array()));
        assert_same(&cells_of(&case.grid.grown(diagonals)), &expected, case);
    }
}

/// When a ray is in a cell. One that runs along a seam belongs to the cell above it.
fn times_in(cell: Cell, from: DVec3, travel: DVec3) -> Option<[f64; 2]> {
    let (mut entry, mut exit) = (0.0f64, 1.0f64);
    for axis in 0..3 {
        let low = f64::from(cell[axis]);
        if travel[axis] != 0.0 {
            let [a, b] = [low, low + 1.0].map(|plane| (plane - from[axis]) / travel[axis]);
            (entry, exit) = (entry.max(a.min(b)), exit.min(a.max(b)));
        } else if from[axis].floor() != low {
            return None;
        }
    }
    (entry <= exit + 1e-9).then_some([entry, exit])
}

/// A ray that only touches a voxel may hit or miss it.
fn check_ray(case: &Case, bounds: CellBox, from: Vec3, to: Vec3) {
    let label = format!("{}: {from} to {to}", case.name);
    let (start, travel) = (from.as_dvec3(), to.as_dvec3() - from.as_dvec3());
    let passages = case.voxels.keys().filter_map(|&cell| times_in(cell, start, travel));
    let first = passages.filter(|[entry, exit]| exit - entry > 1e-9).map(|times| times[0]).reduce(f64::min);
    let Some(hit) = case.grid.raycast(bounds, from, to) else { return assert_eq!(first, None, "{label}") };
    assert_eq!(Some(&hit.index), case.voxels.get(&hit.cell.to_array()), "{label}");
    let [entry, _] = times_in(hit.cell.to_array(), start, travel).expect(&label);
    assert!((f64::from(hit.fraction) - entry).abs() < 1e-6, "{label}");
    assert!(first.is_none_or(|first| entry <= first + 1e-9), "{label}");
    if hit.normal == IVec3::ZERO {
        assert_eq!(hit.cell, from.floor().as_ivec3(), "{label}");
    } else {
        let from_center = start + travel * entry - center(hit.cell.to_array()).as_dvec3();
        assert!((from_center.dot(hit.normal.as_dvec3()) - 0.5).abs() < 1e-6, "{label}");
        assert!(travel.dot(hit.normal.as_dvec3()) < 0.0, "{label}");
    }
}

#[test]
fn rays_stop_at_the_first_voxel() {
    let random = &mut Rng::with_seed(5);
    for case in &*CASES {
        for round in 0..12 {
            let bounds = if round % 2 == 0 { case.grid.bounds() } else { case.cells.grown(20) };
            let [from, to] = [3, 3].map(|margin| point_in(case.cells.grown(margin), random));
            let along = Side::ALL[round / 2].normal().as_vec3() * 50.0;
            let corner = from.round();
            check_ray(case, bounds, from, to);
            check_ray(case, bounds, from, from);
            check_ray(case, bounds, corner, corner);
            check_ray(case, bounds, corner, to.round());
            check_ray(case, bounds, corner, corner + along);
            check_ray(case, bounds, corner - along, corner + along);
        }
    }
}

#[test]
fn nearest_finds_the_least_distance() {
    let random = &mut Rng::with_seed(6);
    for case in &*CASES {
        for margin in [0, 0, 0, 3, 30, 900, 50_000] {
            let point = point_in(case.cells.grown(margin), random);
            let least = case.voxels.keys().map(|&cell| point.distance_squared(center(cell))).reduce(f32::min);
            let found = case.grid.nearest(point);
            assert!(found.is_none_or(|cell| case.has(cell)), "{}", case.name);
            assert_eq!(found.map(|cell| point.distance_squared(center(cell.into()))), least, "{}", case.name);
        }
    }
}

#[test]
fn samples_take_one_voxel_from_each_run() {
    let random = &mut Rng::with_seed(7);
    for case in &*CASES {
        let ranks: BTreeMap<_, _> = case.grid.voxels().map(|(cell, _)| cell.to_array()).zip(0..).collect();
        for wanted in [0, 1, 37, usize::MAX] {
            let (samples, count) = (case.grid.samples(wanted, random), wanted.min(ranks.len()));
            assert_eq!(samples.len(), count, "{}", case.name);
            for (run, cell) in samples.into_iter().enumerate() {
                let run = run * ranks.len() / count..(run + 1) * ranks.len() / count;
                assert!(run.contains(&ranks[&cell.to_array()]), "{}", case.name);
            }
        }
    }
}

#[test]
fn moments_equal_sums_over_cubes() {
    let materials =
        Materials::new(Material::CONCRETE, [(2, Material { density: 500.0, ..Material::CONCRETE })]);
    for case in CASES.iter().filter(|case| !case.voxels.is_empty()) {
        let cubes = case
            .voxels
            .iter()
            .map(|(&cell, &index)| (center(cell).as_dvec3(), f64::from(materials.of(index).density)));
        let mass: f64 = cubes.clone().map(|(_, mass)| mass).sum();
        let middle = cubes.clone().map(|(point, mass)| point * mass).sum::<DVec3>() / mass;
        let inertia = Mat3::from_cols_array_2d(&DVec3::AXES.map(|axis| {
            let arms = cubes.clone().map(|(point, mass)| (point - middle, mass));
            let column: DVec3 =
                arms.map(|(arm, mass)| (arm.cross(axis.cross(arm)) + axis / 6.0) * mass).sum();
            column.as_vec3().to_array()
        }));
        let found = Moments::of(&case.grid, &materials).properties(&Affine3::IDENTITY);
        assert_eq!(found.mass, mass as f32, "{}", case.name);
        assert!(found.center.abs_diff_eq(middle.as_vec3(), 2e-3), "{}", case.name);
        assert!(found.inertia.abs_diff_eq(inertia, inertia.x_axis.x * 1e-5), "{}", case.name);
    }
}
