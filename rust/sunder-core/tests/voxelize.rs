//! Meshes become true solids and whole shells, in their colors.

use std::collections::BTreeSet;
use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use glam::{Affine3A, IVec3, Quat, Vec2, Vec3, ivec3, vec2, vec3};
use sunder_core::model::Model;
use sunder_core::voxelize::{Surface, Texture, VoxelizeError, voxelize};
use sunder_core::voxels::{CellBox, Components};
use sunder_core::workers::Workers;

const RED: [u8; 4] = [200, 10, 30, 255];
const BLUE: [u8; 4] = [5, 60, 220, 128];

/// No triangle shares a vertex with another, as with flat shading.
#[derive(Clone, Default)]
struct Shape {
    positions: Vec<Vec3>,
    indices: Vec<u32>,
    uvs: Vec<Vec2>,
}

impl Shape {
    fn sheet(steps: u32, at: impl Fn(Vec2) -> Vec3) -> Self {
        let corners = [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)];
        let uvs: Vec<_> = (0..steps * steps)
            .flat_map(|i| {
                corners.map(|(u, v)| vec2((i % steps + u) as f32, (i / steps + v) as f32) / steps as f32)
            })
            .collect();
        Self {
            positions: uvs.iter().map(|&uv| at(uv)).collect(),
            indices: (0..uvs.len() as u32).collect(),
            uvs,
        }
    }

    fn quad(corner: Vec3, u: Vec3, v: Vec3) -> Self {
        Self::sheet(1, |uv| corner + u * uv.x + v * uv.y)
    }

    /// From the top of a sphere down to an angle.
    fn dome(radius: f32, angle: f32) -> Self {
        Self::sheet(48, |uv| {
            let (around, down) = (uv.x * TAU, uv.y * angle);
            vec3(down.sin() * around.cos(), down.cos(), down.sin() * around.sin()) * radius
        })
    }

    fn cuboid_in_steps(min: Vec3, size: Vec3, steps: [u32; 3]) -> Self {
        (0..3).fold(Self::default(), |shape, axis| {
            let [normal, u, v] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3] * size);
            shape
                .and(Self::sheet(steps[axis], |uv| min + v * uv.x + u * uv.y))
                .and(Self::sheet(steps[axis], |uv| min + normal + u * uv.x + v * uv.y))
        })
    }

    fn cuboid(min: Vec3, size: Vec3) -> Self {
        Self::cuboid_in_steps(min, size, [1; 3])
    }

    fn cube(min: f32, size: f32) -> Self {
        Self::cuboid(Vec3::splat(min), Vec3::splat(size))
    }

    fn and(mut self, other: Self) -> Self {
        self.indices.extend(other.indices.iter().map(|index| index + self.positions.len() as u32));
        self.positions.extend(other.positions);
        self.uvs.extend(other.uvs);
        self
    }

    fn reversed(mut self) -> Self {
        self.indices.reverse();
        self
    }

    fn placed(mut self, by: Affine3A) -> Self {
        self.positions.iter_mut().for_each(|position| *position = by.transform_point3(*position));
        self
    }

    fn surface(&self) -> Surface<'_> {
        Surface { uvs: Some(&self.uvs), ..Surface::new(&self.positions, &self.indices) }
    }

    fn model(&self) -> Model {
        model_of(&[self.surface()])
    }

    fn count(&self) -> u64 {
        self.model().grid.count()
    }
}

fn model_of(surfaces: &[Surface]) -> Model {
    voxelize(surfaces, 1.0, &Workers::default()).unwrap()
}

fn placements(count: usize) -> impl Iterator<Item = Affine3A> {
    let mut random = Rng::with_seed(5);
    let mut vector = move || vec3(random.f32(), random.f32(), random.f32()) - 0.5;
    let plain = [Quat::IDENTITY, Quat::from_rotation_y(PI / 4.0)].map(Affine3A::from_quat);
    let turned = (0..count).map(move |_| {
        Affine3A::from_rotation_translation(Quat::from_scaled_axis(vector() * TAU), vector() * 500.0)
    });
    plain.into_iter().chain(turned)
}

fn center(model: &Model, cell: IVec3) -> Vec3 {
    cell.as_vec3() + 0.5 - model.pivot
}

fn index_at(model: &Model, point: Vec3) -> u8 {
    model.grid.get((point + model.pivot).floor().as_ivec3())
}

fn color_at(model: &Model, point: Vec3) -> [u8; 4] {
    model.palette[usize::from(index_at(model, point))]
}

fn assert_volume(model: &Model, volume: f32) {
    let ratio = model.grid.count() as f32 / volume;
    assert!((ratio - 1.0).abs() < 0.03, "{ratio} times the volume");
}

/// Connected by faces, and with a voxel at each of some points that are away from the bounds.
fn assert_whole(model: &Model, points: impl Iterator<Item = Vec3>) {
    assert_eq!(Components::of(&model.grid).count(), 1);
    points.for_each(|point| {
        let is_on_border = (point + model.pivot - (point + model.pivot).round()).abs().min_element() < 0.002;
        assert!(index_at(model, point) != 0 || is_on_border, "a hole at {point}");
    });
}

fn points_of(steps: u32, at: impl Fn(Vec2) -> Vec3) -> impl Iterator<Item = Vec3> {
    Shape::sheet(steps, at).positions.into_iter().step_by(6)
}

#[test]
fn a_meter_box_is_ten_cells_each_way_where_it_lay() {
    for min in [0.0, -0.5, 0.05, 123.456] {
        let model = voxelize(&[Shape::cube(min, 1.0).surface()], 0.1, &Workers::default()).unwrap();
        assert_eq!((model.size, model.grid.count()), (IVec3::splat(10), 1000));
        assert!(model.pivot.abs_diff_eq(Vec3::splat(-min * 10.0), 1e-2));
    }
}

#[test]
fn solids_keep_their_volume_and_place() {
    for by in placements(12) {
        let sphere = Shape::dome(25.0, PI).placed(by).model();
        assert_volume(&sphere, 4.0 / 3.0 * PI * 25f32.powi(3));
        let middle = Vec3::from(by.translation);
        assert!(sphere.grid.voxels().all(|(cell, _)| center(&sphere, cell).distance(middle) < 25.01));
        let cube = Shape::cube(0.0, 50.0).placed(by).model();
        assert_volume(&cube, 125_000.0);
        assert_eq!(cube.grid.bounds().union(cube.cell_box()), cube.cell_box());
    }
}

#[test]
fn winding_does_not_matter() {
    let mut mixed = Shape::dome(12.0, PI);
    let (expected, mut random) = (mixed.model(), Rng::with_seed(1));
    assert_eq!(mixed.clone().reversed().model(), expected);
    mixed.indices.chunks_mut(3).filter(|_| random.bool()).for_each(<[u32]>::reverse);
    assert_eq!(mixed.model(), expected);
}

#[test]
fn overlapping_and_touching_solids_unite() {
    let cube = || Shape::cube(0.0, 20.0);
    assert_eq!(cube().and(Shape::cube(10.0, 20.0)).count(), 15_000);
    assert_eq!(cube().and(Shape::cube(10.0, 20.0).reversed()).count(), 15_000);
    assert_eq!(cube().and(Shape::cube(5.0, 10.0)).count(), 8000);
    assert_eq!(cube().and(cube()).count(), 8000);
    assert_eq!(cube().and(Shape::cuboid(Vec3::X * 20.0, Vec3::splat(20.0))).count(), 16_000);
}

#[test]
fn cavities_stay_empty_but_for_what_is_in_them() {
    let hollow = Shape::cube(0.0, 30.0).and(Shape::cube(5.0, 20.0).reversed());
    assert_eq!(hollow.count(), 19_000);
    assert_eq!(hollow.clone().reversed().count(), 19_000);
    assert_eq!(hollow.and(Shape::cube(10.0, 10.0)).count(), 20_000);
}

#[test]
fn t_junctions_and_small_holes_leave_a_solid_without_streaks() {
    for by in placements(4) {
        let cracked = Shape::cuboid_in_steps(Vec3::ZERO, Vec3::splat(50.0), [1, 3, 4]);
        assert_volume(&cracked.placed(by).model(), 125_000.0);
        let mut sphere = Shape::dome(20.0, PI - 0.15).placed(by);
        sphere.indices.drain(6000..6012);
        let (model, middle) = (sphere.model(), Vec3::from(by.translation));
        assert_volume(&model, 4.0 / 3.0 * PI * 8000.0);
        assert!(model.grid.voxels().all(|(cell, _)| center(&model, cell).distance(middle) < 20.01));
    }
}

#[test]
fn flat_sheets_and_panes_are_one_voxel_thick() {
    let (u, v) = (Vec3::X * 20.0, Vec3::Z * 10.0);
    assert_eq!(Shape::quad(Vec3::ZERO, u, v).model().size, ivec3(20, 1, 10));
    for height in [12.0, 12.3, 12.5, 12.9] {
        let corner = Vec3::Y * height;
        for flat in [Shape::quad(corner, u, v), Shape::cuboid(corner, u + v + Vec3::Y * 0.3)] {
            assert_eq!(flat.count(), 200);
            assert_eq!(flat.and(Shape::cube(0.0, 10.0)).and(Shape::cube(20.0, 10.0)).count(), 2200);
        }
    }
}

#[test]
fn walls_of_about_one_cell_are_not_thickened() {
    for wall in [0.3, 0.7, 1.0, 1.3] {
        let hollow = Shape::cube(0.0, 20.0).and(Shape::cube(wall, 20.0 - 2.0 * wall).reversed());
        assert_eq!(hollow.count(), 20 * 20 * 20 - 18 * 18 * 18, "{wall} thick");
    }
}

#[test]
fn a_thin_pane_closes_a_small_opening() {
    let block = |x| Shape::cuboid(Vec3::X * x, Vec3::splat(6.0));
    let pane = Shape::cuboid(vec3(6.0, 0.0, 2.9), vec3(2.0, 6.0, 0.1));
    let model = block(0.0).and(block(8.0)).and(pane).model();
    assert_eq!((model.grid.count(), Components::of(&model.grid).count()), (2 * 216 + 12, 1));
}

#[test]
fn tilted_sheets_panes_and_poles_are_whole() {
    for by in placements(12) {
        let across = |depth| points_of(60, move |uv| by.transform_point3((uv * 34.0 + 3.0).extend(depth)));
        assert_whole(
            &Shape::quad(Vec3::ZERO, Vec3::X * 40.0, Vec3::Y * 40.0).placed(by).model(),
            across(0.0),
        );
        for thickness in [0.0001, 0.2, 0.7] {
            let pane = Shape::cuboid(Vec3::ZERO, vec3(40.0, 40.0, thickness));
            assert_whole(&pane.placed(by).model(), across(thickness / 2.0));
        }
        for width in [0.0001, 0.1, 0.9] {
            let pole = Shape::cuboid(Vec3::ZERO, vec3(width, 90.0, width)).placed(by).model();
            assert_whole(
                &pole,
                (3..87).map(|y| by.transform_point3(vec3(width / 2.0, y as f32, width / 2.0))),
            );
        }
    }
}

#[test]
fn a_bowl_and_a_thin_walled_ball_are_shells() {
    for by in placements(4) {
        let ball = Shape::dome(20.0, PI).and(Shape::dome(19.7, PI).reversed());
        for shape in [Shape::dome(20.0, PI / 2.0), ball] {
            let (model, middle) = (shape.placed(by).model(), Vec3::from(by.translation));
            let on_top = Shape::dome(20.0, PI / 2.0).placed(by).positions.into_iter();
            let within = CellBox::new(IVec3::ONE, model.size - 1);
            assert_whole(&model, on_top.filter(|&point| within.contains((point + model.pivot).as_ivec3())));
            assert!(model.grid.voxels().all(|(cell, _)| center(&model, cell).distance(middle) > 18.5));
        }
    }
}

#[test]
fn thin_features_hold_on_to_their_solid() {
    // One closed surface: a ball that narrows into a needle.
    let mut needled = Shape::dome(15.0, PI);
    for point in needled.positions.iter_mut().filter(|point| point.y > 14.8) {
        *point = vec3(point.x * 0.1, if point.y > 14.9 { 45.0 } else { point.y }, point.z * 0.1);
    }
    let flagged = Shape::cube(0.0, 20.0).and(Shape::quad(Vec3::ZERO, Vec3::Y * 20.0, Vec3::X * -20.0));
    for by in placements(12) {
        let model = needled.clone().placed(by).model();
        assert_whole(&model, (0..43).map(|y| by.transform_point3(Vec3::Y * y as f32)));
        assert_volume(&model, 4.0 / 3.0 * PI * 15f32.powi(3));
        let model = flagged.clone().placed(by).model();
        for point in [Vec3::splat(10.0), vec3(-10.3, 10.3, 0.01)] {
            assert_ne!(index_at(&model, by.transform_point3(point)), 0);
        }
    }
}

#[test]
fn a_speck_is_one_voxel() {
    assert_eq!([0.0, 1e-6, 0.3].map(|size| Shape::cube(7.0, size).count()), [1; 3]);
}

#[test]
fn colors_multiply_in_linear_light() {
    let quad = Shape::quad(Vec3::ZERO, Vec3::X * 4.0, Vec3::Y * 4.0);
    // 188 is half of the light, 138 a quarter and 100 an eighth.
    let model = model_of(&[Surface {
        base_color: [188, 188, 188, 255],
        colors: Some(&[[255, 188, 188, 255]; 6]),
        texture: Some(Texture { width: 1, height: 1, pixels: &[255, 255, 188, 51] }),
        ..quad.surface()
    }]);
    assert_eq!(color_at(&model, vec3(1.5, 2.5, 0.0)), [188, 138, 100, 51]);
}

#[test]
fn a_repeating_texture_of_255_colors_is_kept_exactly() {
    let mut random = Rng::with_seed(2);
    let pixels: Vec<_> = (0..255).map(|i| [i, random.u8(..), random.u8(..), 255]).collect();
    let mut quad = Shape::quad(Vec3::ZERO, Vec3::X * 34.0, Vec3::Y * 30.0);
    quad.uvs.iter_mut().for_each(|uv| *uv = *uv * 2.0 - 1.0);
    let texture = Some(Texture { width: 17, height: 15, pixels: pixels.as_flattened() });
    let model = model_of(&[Surface { texture, ..quad.surface() }]);
    assert_eq!(model.grid.count(), 34 * 30);
    for (cell, index) in model.grid.voxels() {
        assert_eq!(model.palette[usize::from(index)], pixels[(cell.y % 15 * 17 + cell.x % 17) as usize]);
    }
}

#[test]
fn inner_voxels_take_a_nearby_color() {
    let (top, bottom) = (Shape::dome(60.0, PI / 2.0), Affine3A::from_rotation_x(PI));
    let bottom = top.clone().placed(bottom);
    let model = model_of(&[
        Surface { base_color: RED, ..top.surface() },
        Surface { base_color: BLUE, ..bottom.surface() },
    ]);
    assert_volume(&model, 4.0 / 3.0 * PI * 60f32.powi(3));
    for (cell, index) in model.grid.voxels() {
        let at = center(&model, cell);
        if at.y.abs() > if at.length() > 59.0 { 2.0 } else { 24.0 } {
            assert_eq!(model.palette[usize::from(index)], if at.y > 0.0 { RED } else { BLUE }, "at {at}");
        }
    }
}

#[test]
fn many_colors_are_reduced_closely_and_alike_on_any_thread_count() {
    let cube = Shape::cuboid_in_steps(Vec3::ZERO, Vec3::splat(80.0), [20; 3]);
    let color = |at: Vec3| [(at.x * 3.0) as u8, (at.y * 3.0) as u8, 90, 255];
    let colors: Vec<_> = cube.positions.iter().copied().map(color).collect();
    let surfaces = [Surface { colors: Some(&colors), ..cube.surface() }];
    let model = model_of(&surfaces);
    assert!(model.grid.voxels().map(|(_, index)| index).collect::<BTreeSet<_>>().len() > 200);
    for at in points_of(80, |uv| (uv * 80.0 + 0.5).extend(0.5)) {
        let (found, wanted) = (color_at(&model, at), color(at));
        assert!(
            (0..4).all(|channel| found[channel].abs_diff(wanted[channel]) <= 16),
            "{found:?} for {wanted:?}"
        );
    }
    for threads in [1, 3] {
        assert!(voxelize(&surfaces, 1.0, &Workers::new(threads)).unwrap() == model);
    }
}

#[test]
fn memory_follows_the_surface_and_not_the_bounds() {
    let pole = Shape::quad(Vec3::ZERO, Vec3::splat(16_000.0), Vec3::X * 0.1);
    let sparse = pole.and(Shape::cube(0.0, 10.0)).and(Shape::cube(16_374.0, 10.0));
    let used = allocation_counter::measure(|| assert_eq!(sparse.model().size, IVec3::splat(16_384)));
    assert!(used.bytes_max < 64 << 20, "{} bytes", used.bytes_max);
}

#[test]
fn bad_input_is_refused_with_its_cause_before_any_work() {
    let cube = Shape::cube(0.0, 1.0);
    let (good, quad) = (cube.surface(), Shape::quad(Vec3::ZERO, Vec3::X, Vec3::Y));
    let not_finite = [Vec3::ZERO, Vec3::NAN, Vec3::ONE];
    let texture = |width, pixels| Some(Texture { width, height: 1, pixels });
    let cases = [
        (Surface::new(&[], &[]), 0.1, "no triangles"),
        (good, 0.0, "above zero"),
        (good, -1.0, "above zero"),
        (good, f32::NAN, "above zero"),
        (good, f32::INFINITY, "finite size"),
        (Surface::new(&not_finite, &[0, 1, 2]), 0.1, "vertex 1 of surface 0 is not finite"),
        (Surface { indices: &[0, 1, 36], ..good }, 0.1, "index 36 but only 36 vertices"),
        (Surface { indices: &[0, 1], ..good }, 0.1, "three for each triangle"),
        (Surface { uvs: Some(&[]), ..good }, 0.1, "0 UVs for 36 vertices"),
        (Surface { colors: Some(&[RED]), ..good }, 0.1, "1 colors for 36 vertices"),
        (Surface { texture: texture(2, &RED), ..good }, 0.1, "RGBA8"),
        (Surface { texture: texture(0, &[]), ..good }, 0.1, "at least one pixel"),
        (good, 1.0 / 16_385.0, "limit of 16384"),
        (good, 1e-40, "limit of 16384"),
        (good, 1.0 / 640.0, "limit of 256000000"),
        (quad.surface(), 1.0 / 16_384.0, "limit of 256000000"),
    ];
    for (surface, voxel_size, cause) in cases {
        let used = allocation_counter::measure(|| {
            let message = voxelize(&[surface], voxel_size, &Workers::default()).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        });
        assert!(used.bytes_total < 1 << 16);
    }
    assert_eq!(voxelize(&[], 0.1, &Workers::default()), Err(VoxelizeError::Empty));
}
