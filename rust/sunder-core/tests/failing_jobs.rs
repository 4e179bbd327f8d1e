//! A scene stays whole while its jobs panic. The failures reach the whole process, so this test is alone.
#![cfg(debug_assertions)]

#[allow(dead_code)]
#[path = "scene/setup.rs"]
mod setup;

use std::sync::atomic::{AtomicU32, Ordering};

use setup::*;
use sunder_core::scene::{Scene, Support, Traits};
use sunder_core::workers::Workers;
use sunder_core::workers::sabotage::fail_one_job_in;

static FAILURES: AtomicU32 = AtomicU32::new(0);

/// Builds a bridge with a load, and blows away a pier. Returns the share of the bridge that stands.
fn fell_bridge(scene: &mut Scene, z: f32) -> f32 {
    let grid =
        grid_of(&[([0, 0, 0], [6, 20, 10], 1), ([86, 0, 0], [6, 20, 10], 1), ([0, 20, 0], [92, 4, 10], 1)]);
    let whole = grid.count();
    let bridge = place(scene, grid, [0.0, 0.0, z], Support::Bottom, Traits::default());
    place(scene, block([40, 40, 10]), [2.0, 2.4, z], Support::Neighbors, Traits::default());
    scene.finish_stress();
    detonate(scene, [4.0, 5.0, z + 0.5], 1.5, 400.0);
    blast(scene, [8.9, 1.0, z + 0.5], 0.8);
    scene.finish_stress();
    let prop = place_preset(scene, "crate", [12; 3], [20.0, 0.0, z]);
    scene.apply_damage(prop, f32::INFINITY);
    settle(scene);
    voxels(scene, bridge) as f32 / whole as f32
}

#[test]
fn a_scene_stays_whole_while_jobs_panic_and_works_afterwards() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| match panic.payload_as_str() {
        Some("a test fails this job") => _ = FAILURES.fetch_add(1, Ordering::Relaxed),
        _ => report(panic),
    }));
    for (period, threads) in [1, 2, 3, 5, 7].into_iter().flat_map(|period| [(period, 0), (period, 2)]) {
        let mut scene = Scene::new(Workers::new(threads));
        fail_one_job_in(period);
        fell_bridge(&mut scene, 0.0);
        fail_one_job_in(0);
        assert!(FAILURES.swap(0, Ordering::Relaxed) > 0, "one in {period}: the panics reach the hook");
        assert!(fell_bridge(&mut scene, 20.0) < 0.5, "one in {period}, {threads} threads: stress goes on");
    }
}
