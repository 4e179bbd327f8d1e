//! Times the core beside its peers. `cargo xtask bench` turns the output into tables.

mod boxes;
mod components;
mod damage;
mod memory;
mod meshing;
mod models;
mod report;
mod stress;
mod stress_scene;
mod threads;
mod voxelize;

fn main() {
    let filter = std::env::args().nth(1).unwrap_or_default();
    let benches: [(&str, fn()); _] = [
        ("meshing", meshing::run),
        ("components", components::run),
        ("boxes", boxes::run),
        ("damage", damage::run),
        ("memory", memory::run),
        ("stress", stress::run),
        ("voxelize", voxelize::run),
        ("threads", threads::run),
        ("stress-scene", stress_scene::run),
    ];
    benches.iter().filter(|(name, _)| name.contains(&filter)).for_each(|(_, run)| run());
}
