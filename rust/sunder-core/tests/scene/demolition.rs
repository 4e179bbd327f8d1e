//! A seeded demolition that uses every command, and gives the same hash everywhere.

use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3, IVec3, Quat, Vec3};
use sunder_core::cut::Shape;
use sunder_core::fracture::FragSettings;
use sunder_core::material::Material;
use sunder_core::placement::Placement;
use sunder_core::scene::stress::Failure;
use sunder_core::scene::{
    BodyId, BodySpec, BreakMode, DamageKind, Earthwork, Hit, Impact, Rule, Scene, Support, Traits,
};
use sunder_core::share::{Draft, Label, Name, Presence};
use sunder_core::space::random_direction;
use sunder_core::voxels::{CellBox, Grid};
use sunder_core::workers::Workers;

use crate::setup::*;

/// Changes with any rule that decides voxels or ids. Recordings then need a new version.
const PINNED_HASH: u64 = 18031887075171577763;

fn house() -> Grid {
    let mut grid =
        grid_of(&[([0, 0, 0], [40, 30, 40], 1), ([0, 14, 0], [40, 2, 40], 2), ([8, 18, 0], [20, 8, 3], 3)]);
    for floor in [0, 16] {
        grid.fill(CellBox::new(IVec3::new(3, floor, 3), IVec3::new(37, floor + 12, 37)), 0);
    }
    grid
}

fn specs() -> Vec<BodySpec> {
    let wood = Material { inside_color: Some([200, 150, 90, 255]), ..Material::preset("wood").unwrap() };
    let wooden =
        || Traits { materials: sunder_core::material::Materials::new(wood, []), ..Traits::default() };
    let drum = Traits { break_mode: BreakMode::Shatter, explosion_radius: 1.0, ..Traits::default() };
    let limb = |height| BodySpec { group: 900, ..spec(block([3, 8, 3]), [4.5, height, 1.0], Support::Auto) };
    vec![
        spec(block([70, 12, 70]), [-1.0, -1.2, -1.0], Support::Deep),
        with_traits(spec(house(), [0.0; 3], Support::Auto), made_of(&[(2, "wood"), (3, "glass")])),
        with_traits(spec(block([30, 3, 30]), [0.5, 3.0, 0.5], Support::Neighbors), wooden()),
        with_traits(spec(block([4, 12, 4]), [1.0, 3.3, 1.0], Support::Neighbors), wooden()),
        with_traits(spec(block([8, 8, 8]), [2.0, 0.0, 2.0], Support::None), wooden()),
        with_traits(spec(block([6, 9, 6]), [1.0, 0.0, 2.5], Support::None), drum),
        limb(0.0),
        limb(0.8),
    ]
}

fn name(index: usize) -> Name {
    Name { key: "body".into(), number: index as u32 }
}

/// The models of a fresh copy of the scene.
pub fn cast() -> impl Fn(&Name) -> Option<Arc<Grid>> {
    let models: Vec<_> = specs().into_iter().map(|spec| Arc::new(spec.grid)).collect();
    move |name| models.get(name.number as usize).cloned()
}

fn random_turn(random: &mut Rng) -> Quat {
    Quat::from_vec4(random_direction(random).extend(random.f32()).normalize())
}

fn pick<T: Clone>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.u32(..choices.len() as u32) as usize].clone()
}

/// Stands in for physics: moves each loose body somewhere.
pub fn jostle(scene: &mut Scene, random: &mut Rng) {
    for id in scene.body_ids() {
        let body = scene.body(id).unwrap();
        if body.is_free && random.bool() {
            let position = body.placement().position + random_direction(random) * 0.2;
            scene.set_pose(id, body.pose_at(&Placement::new(position, random_turn(random))));
        }
    }
}

pub struct Demolition {
    pub scene: Scene,
    pub random: Rng,
}

impl Demolition {
    pub fn new(seed: u64, threads: usize) -> Self {
        let mut scene = Scene::new(Workers::new(threads));
        scene.settings.fire_seconds = 4.0;
        scene.reseed(seed);
        specs().into_iter().for_each(|spec| _ = scene.add(spec));
        scene.set_rule(BodyId(8), Some(Rule { required: vec![Some(BodyId(7))], ..Rule::default() }));
        settle(&mut scene);
        Self { scene, random: Rng::with_seed(seed) }
    }

    pub fn draft(&self) -> Draft {
        let label = |(index, spec): (usize, BodySpec)| {
            let id = BodyId(index as u64 + 1);
            let presence =
                self.scene.body(id).map_or(Presence::Gone, |_| Presence::Required(spec.grid.digest()));
            Label { id, name: name(index), presence }
        };
        Draft::new(&self.scene, specs().into_iter().enumerate().map(label).collect(), Vec::new())
    }

    pub fn run(&mut self, rounds: u32) -> &mut Self {
        (0..rounds).for_each(|_| self.round());
        self
    }

    /// One command of any kind, and a tick.
    pub fn round(&mut self) {
        let Self { scene, random } = self;
        let position = Vec3::new(random.f32(), random.f32(), random.f32()) * 4.0;
        let (size, ground) = (0.2 + 0.6 * random.f32(), position.with_y(0.0));
        let [id, other] = [(); 2].map(|()| pick(random, &scene.body_ids()));
        let (center, cell) =
            scene.body(id).map(|it| (it.world_bounds().center(), it.grid().first_cell())).unwrap();
        let (center, cell) = (if cell.is_some() { center } else { position }, cell.unwrap_or_default());
        match random.u8(..24) {
            0 | 1 => _ = detonate(scene, position.into(), 2.0 * size, 150.0),
            2 | 3 => {
                let (body, other) = (Some(id), Some(other));
                scene.impact(Impact {
                    body,
                    other,
                    position: center,
                    normal: Vec3::Y,
                    speed: 15.0,
                    mass: 900.0,
                });
            }
            4 => _ = scene.apply_damage(BodyId(6), 15.0),
            5 => _ = scene.move_earth(Earthwork::Hole { position: ground, radius: size, depth: 0.5 }),
            6 => _ = scene.move_earth(Earthwork::Mound { position: ground, radius: size, height: 0.5 }),
            7 => _ = scene.move_earth(Earthwork::Tunnel { from: ground, to: position, radius: 0.3 }),
            8 if id.0 > 2 => _ = scene.fracture(id, &FragSettings::default()),
            9 if id.0 > 1 => {
                let normal = random_direction(random);
                _ = scene.slice(id, normal, normal.dot(center));
            }
            10 => _ = scene.ignite(BodyId(3), Vec3::new(1.5, 3.2, 1.5)),
            11 => {
                _ = scene.set_voxel(id, cell + IVec3::Y, random.u8(..3), &mut |body: &_, _: &_| {
                    sunder_core::scene::Body::grid(body).clone()
                })
            }
            12 if id.0 > 2 => _ = scene.remove(id),
            13 => {
                _ = scene.add(spec(
                    block([5, 5, 5]),
                    position.into(),
                    pick(random, &[Support::Auto, Support::None]),
                ))
            }
            14 => {
                let cells = grid_of(&[([0, random.i32(..12).max(0), 0], [40, 1, 40], 1)]);
                scene.apply_failures(&[Failure {
                    body: id,
                    cells,
                    parts_from: random.bool().then_some(other),
                }]);
            }
            15 => {
                // A script moves and scales a body, standing or not.
                let shift = Affine3::from_scale_rotation_translation(
                    Vec3::splat(1.01),
                    Quat::IDENTITY,
                    Vec3::X * 0.05,
                );
                scene.set_pose(id, shift * scene.body(id).unwrap().pose);
            }
            16 if random.u8(..4) == 0 => _ = scene.ragdoll(900),
            17 => scene.set_traits(id, Arc::new(made_of(&[(1, "wood")]))),
            18 => scene.settings.bullet_marks = random.bool(),
            _ => {
                let shapes = [
                    Shape::sphere(size),
                    Shape::capsule(size / 2.0, 2.0),
                    Shape::cuboid(Vec3::new(4.0, 0.2, size)),
                ];
                let hit = Hit {
                    shape: pick(random, &shapes),
                    transform: Affine3::from_rotation_translation(
                        random_turn(random),
                        pick(random, &[position, center]),
                    ),
                    kind: pick(random, &DamageKind::ALL),
                    ..damaging([0.0; 3], 0.0, pick(random, &[f32::INFINITY, 90.0]))
                };
                strike(scene, &hit);
            }
        }
        scene.settle(random.bool(), &mut no_ground);
        scene.step_fire(0.3);
        if let Some(hit) = scene.next_explosion() {
            strike(scene, &hit);
        }
        jostle(scene, random);
    }
}

#[test]
fn one_demolition_gives_one_hash_on_any_number_of_workers() {
    for threads in [0, 1, 2, 8] {
        let mut demolition = Demolition::new(1, threads);
        let scene = &mut demolition.run(150).scene;
        assert!(scene.body_ids().len() > 100 && scene.ledger().dust > 5000, "{:?}", scene.ledger());
        assert_eq!(scene.state_hash(), PINNED_HASH, "{threads} workers");
    }
}

#[test]
fn noting_steps_and_asking_for_hashes_change_nothing() {
    let mut demolition = Demolition::new(1, 0);
    demolition.scene.set_journaling(true);
    for _ in 0..150 {
        demolition.run(1).scene.state_hash();
        demolition.scene.validate().unwrap();
    }
    assert_eq!(demolition.scene.state_hash(), PINNED_HASH);
}

#[test]
fn the_hash_tells_a_voxel_a_color_and_a_scratch_but_no_pose() {
    let hash_after = |change: fn(&mut Scene)| {
        let mut scene = Demolition::new(1, 0).scene;
        scene.state_hash();
        change(&mut scene);
        scene.state_hash()
    };
    let hashes = [
        hash_after(|_| {}),
        hash_after(|scene| _ = scene.set_voxel(BodyId(2), IVec3::ZERO, 0, &mut no_ground)),
        hash_after(|scene| _ = scene.set_voxel(BodyId(2), IVec3::ZERO, 2, &mut no_ground)),
        hash_after(|scene| _ = strike(scene, &damaging([0.1; 3], 0.1, 1.0))),
        hash_after(|scene| _ = strike(scene, &damaging([0.1; 3], 0.1, 2.0))),
        hash_after(|scene| _ = scene.ignite(BodyId(3), Vec3::new(1.5, 3.2, 1.5))),
    ];
    assert_eq!(std::collections::BTreeSet::from(hashes).len(), hashes.len());
    assert_eq!(hash_after(|scene| jostle(scene, &mut Rng::with_seed(3))), hashes[0]);
}
