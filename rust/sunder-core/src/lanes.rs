//! The 16 cells of a chunk's row in one vector. Only operations that round alike on every processor
//! are used, so each set of instructions gives the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x16};
use glam::{Mat3, Vec3};

/// A number for each cell of a chunk, by z, then y, then x.
pub type Field = [[[f32; 16]; 16]; 16];

/// The x, y and z of 16 points.
pub type Points<S> = [f32x16<S>; 3];

/// The widest instructions that the processor has.
#[inline]
pub fn level() -> Level {
    #[cfg(test)]
    if let Some(level) = tests::LEVEL.get() {
        return level;
    }
    Level::new()
}

/// From zero to 15.
#[inline(always)]
pub fn columns<S: Simd>(simd: S) -> f32x16<S> {
    f32x16::load_array(simd, [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.])
}

/// The cells of one row, where the chunk's first lies at `first` and the others `steps` apart.
#[inline(always)]
pub fn row_points<S: Simd>(simd: S, first: Vec3, steps: &Mat3, y: usize, z: usize) -> Points<S> {
    let (start, step, columns) =
        (first + steps.y_axis * y as f32 + steps.z_axis * z as f32, steps.x_axis, columns(simd));
    [columns * step.x + start.x, columns * step.y + start.y, columns * step.z + start.z]
}

#[inline(always)]
pub fn length_squared<S: Simd>([x, y, z]: Points<S>) -> f32x16<S> {
    x * x + y * y + z * z
}

#[cfg(test)]
pub(crate) mod tests {
    use std::cell::Cell;
    use std::sync::Arc;

    use glam::{Affine3, IVec3, Quat};

    use super::*;
    use crate::material::{Material, Materials};
    use crate::scene::{BodySpec, Scene, Support, Traits, no_ground};
    use crate::voxels::{CellBox, Grid};

    thread_local! {
        pub static LEVEL: Cell<Option<Level>> = const { Cell::new(None) };
    }

    pub fn assert_same_at_every_level<T: PartialEq>(work: impl Fn() -> T) {
        let at = |level| {
            LEVEL.set(Some(level));
            work()
        };
        let best = at(Level::new());
        assert!(at(Level::baseline()) == best);
        #[cfg(target_arch = "x86_64")]
        assert!(Level::new().as_avx2().is_none_or(|avx2| at(Level::Avx2(avx2)) == best));
    }

    fn hash_after_blasts() -> u64 {
        let (mut scene, mut random) = (Scene::new(Arc::default()), fastrand::Rng::with_seed(1));
        let cells = CellBox::new(IVec3::ZERO, IVec3::splat(50));
        let grid = Grid::from_fn(cells, |cell| u8::from((cell % 12).min_element() < 3) * random.u8(1..30));
        let kinds = (1..).zip(Material::PRESETS[..8].iter().map(|preset| preset.1));
        let traits = Traits { materials: Materials::new(Material::CONCRETE, kinds), ..Traits::default() };
        let pose = Affine3::from_quat(Quat::from_rotation_y(0.4)) * Affine3::from_scale(Vec3::splat(0.1));
        scene.add(BodySpec {
            grid,
            pose,
            support: Support::Bottom,
            traits: traits.into(),
            ..BodySpec::default()
        });
        scene.settle(true, &mut no_ground);
        for _ in 0..6 {
            let hit = scene.blast_hit(Vec3::new(random.f32(), random.f32(), random.f32()) * 3.0, 2.0, 250.0);
            assert!(scene.hit(&hit, &scene.bodies_in(&hit)).removed_voxels > 0);
        }
        scene.state_hash()
    }

    #[test]
    fn every_set_of_instructions_gives_the_same_pieces() {
        assert_same_at_every_level(hash_after_blasts);
    }
}
