//! Joining collider boxes changes what they fill in no way.

use fastrand::Rng;
use glam::IVec3;
use sunder_core::geometry::{Cuboid, exact_boxes};
use sunder_core::voxels::{CellBox, Grid};

fn joined(grid: &Grid) -> Vec<CellBox> {
    let mut cuboids: Vec<Cuboid> = exact_boxes(grid).into_iter().map(Cuboid::from).collect();
    Cuboid::join_plates(&mut cuboids);
    let corner = |it: &Cuboid, side: f32| (it.center() + it.size() * side).as_ivec3();
    cuboids.iter().map(|it| CellBox::new(corner(it, -0.5), corner(it, 0.5))).collect()
}

#[test]
fn joined_plates_fill_each_voxel_once_and_leave_a_lane_past_holes_without_a_seam() {
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let mut grid = Grid::default();
        grid.fill(CellBox::new(IVec3::ZERO, IVec3::new(140, random.i32(1..12), 32)), 1);
        let clear = grid.bounds().intersection(CellBox::new(IVec3::ZERO, IVec3::new(140, 99, 26)));
        for _ in 0..random.u32(..6) {
            let corner = IVec3::new(random.i32(0..140), 0, random.i32(26..32));
            grid.fill(CellBox::new(corner, corner + IVec3::new(random.i32(1..9), 99, 6)), 0);
        }
        let (boxes, mut filled) = (joined(&grid), Grid::default());
        boxes.iter().for_each(|&cells| filled.fill(cells, 1));
        assert_eq!(boxes.iter().map(CellBox::volume).sum::<u64>(), grid.count(), "seed {seed}");
        assert_eq!(filled.digest(), grid.digest(), "seed {seed}");
        assert!(boxes.iter().any(|cells| cells.intersection(clear) == clear), "seed {seed}");
    }
}
