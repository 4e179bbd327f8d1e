use glam::{Affine3, Mat3, Quat, Vec3};
use sunder_core::scene::{BodySpec, Support};

use crate::setup::*;

#[test]
fn chips_of_any_speed_come_to_lie_on_a_floor_one_voxel_thick() {
    for (height, turn, seconds) in [(0.5, 0.0, 1.0 / 60.0), (4.0, 0.7, 1.0 / 60.0), (8.0, 2.0, 0.05)] {
        let mut scene = empty_scene();
        let pose = Affine3::from_scale_rotation_translation(
            Vec3::splat(0.1),
            Quat::from_rotation_y(turn),
            Vec3::ZERO,
        ) * Affine3::from_translation(Vec3::new(-100.0, -1.0, -100.0));
        scene.add(BodySpec { pose, ..spec(block([200, 1, 200]), [0.0; 3], Support::Fixed) });
        let lump = scene.add(spec(block([12, 12, 12]), [0.0, height, 0.0], Support::None));
        settle(&mut scene);
        scene.shed_chips(lump);
        (0..(2.2 / seconds) as usize).for_each(|_| scene.step_chips(seconds, Vec3::NEG_Y * 30.0));

        let mut instances = vec![[0.0; 16]; scene.chips.count()];
        let bounds = scene.chips.write_instances(&mut instances);
        assert!(instances.len() > 400);
        for rows in instances {
            let place = Vec3::new(rows[3], rows[7], rows[11]);
            let axes =
                Mat3::from_cols_array_2d(&[0, 4, 8].map(|row| [rows[row], rows[row + 1], rows[row + 2]]));
            let size = axes.x_axis.length();
            assert!((0.0..0.3).contains(&place.y), "from {height} m a chip lies at {place}");
            assert_eq!(place, place.clamp(bounds.min, bounds.max));
            assert!((axes * axes.transpose() / (size * size)).abs_diff_eq(Mat3::IDENTITY, 1e-3));
            assert!(axes.determinant() > 0.0);
        }
    }
}
