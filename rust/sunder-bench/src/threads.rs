//! Large jobs with no worker, and with two.

use std::sync::Arc;

use glam::{IVec3, Vec3};
use sunder_core::fracture::FragSettings;
use sunder_core::geometry::Fit;
use sunder_core::scene::{BodyId, Scene, Support};
use sunder_core::voxels::{CellBox, Grid};
use sunder_core::workers::Workers;

use crate::damage::scene_of;
use crate::models::{hills, tower};
use crate::report::{Row, best_ms};

const LEAST_GAIN: f64 = 1.7;

fn race<O>(case: &str, grid: &Grid, job: impl Fn(&mut Scene, BodyId) -> O) {
    let [one, two] = [0, 2].map(Workers::new).map(|workers| {
        let prepare = || {
            let (mut scene, id) = scene_of(grid.clone(), "concrete", Support::Bottom);
            scene.workers = Arc::clone(&workers);
            (scene, id)
        };
        best_ms(prepare, |(scene, id)| job(scene, *id))
    });
    print(case, one, two);
}

pub fn print(case: &str, one_ms: f64, two_ms: f64) {
    let row = Row::new("threads", case).figure("one", one_ms, "ms").figure("two", two_ms, "ms");
    row.figure("gain", one_ms / two_ms, "x").at_least("gain", LEAST_GAIN).print();
}

pub fn run() {
    let filled = |size: [i32; 3], index_at| Grid::from_fn(CellBox::new(IVec3::ZERO, size.into()), index_at);
    let (land, blocks) = (filled([800, 64, 800], hills as fn(_) -> _), filled([400, 213, 400], tower));
    race("meshes and boxes of 25 million voxels", &land, |scene, id| {
        let body = scene.body(id).expect("it has been added");
        let job = body.tile_job(Fit::Exact);
        scene.workers.map(&body.tiling.tiles_of(body.grid()), 0, |&tile| job.build(tile).mesh.quad_count())
    });
    race("fracturing 7 million voxels into 500", &blocks, |scene, id| {
        scene.fracture(id, &FragSettings { max_fragments: 500, max_size: 100.0, ..FragSettings::default() })
    });
    race("a blast of 20 m", &blocks, |scene, id| {
        scene.hit(&scene.blast_hit(Vec3::new(21.0, 10.0, 21.0), 20.0, 300.0), &[id])
    });
    crate::voxelize::race_threads();
}
