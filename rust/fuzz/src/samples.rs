//! A small world with a little of everything, in each form that is parsed.

use std::sync::{Arc, LazyLock};

use glam::{Affine3, IVec3, Vec3};
use sunder_core::fracture::FragSettings;
use sunder_core::material::{Material, Materials};
use sunder_core::model::Model;
use sunder_core::scene::stress::Failure;
use sunder_core::scene::{BodyId, BodySpec, BreakMode, Earthwork, Hit, Impact, Rule, Scene, Support, Traits};
use sunder_core::share::{
    Authority, Draft, Label, Message, Name, Narrator, Presence, Recorder, Replica, Snapshot,
};
use sunder_core::voxels::{CellBox, Grid};

use crate::{LIMITS, no_ground};

const GROUND: BodyId = BodyId(1);
const POST: BodyId = BodyId(2);
const LID: BodyId = BodyId(3);

static GRID: LazyLock<Arc<Grid>> = LazyLock::new(|| Arc::new(model().grid));
pub static MODEL_BYTES: LazyLock<Vec<u8>> = LazyLock::new(|| model().to_bytes());
/// The packets that bring a replica to `scene`.
pub static WELCOME: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let (mut authority, scene) = (Authority::default(), scene());
    authority.receive(2, &Replica::default().call(1.0).unwrap(), LIMITS).unwrap();
    authority.advance(0.1, &scene, &[], Some(draft(&scene)), LIMITS).unwrap();
    authority.take_outgoing().into_iter().map(|packet| packet.bytes).collect()
});

pub fn model() -> Model {
    let model = Model::new(IVec3::new(18, 6, 6)).unwrap();
    Model { grid: Grid::from_fn(model.cell_box(), |cell| 1 + cell.y as u8 / 3), ..model }
}

pub fn cast(_: &Name) -> Option<Arc<Grid>> {
    Some(GRID.clone())
}

fn block(size: [i32; 3]) -> Grid {
    Grid::from_fn(CellBox::new(IVec3::ZERO, size.into()), |_| 1)
}

fn spec(grid: Grid, height: f32, support: Support) -> BodySpec {
    let wood = Material { inside_color: Some([9; 4]), ..Material::preset("wood").unwrap() };
    let traits = Arc::new(Traits { materials: Materials::new(wood, []), ..Traits::default() });
    let pose = Affine3::from_translation(Vec3::Y * height) * Affine3::from_scale(Vec3::splat(0.1));
    BodySpec { grid, pose, support, traits, ..BodySpec::default() }
}

pub fn scene() -> Scene {
    let mut scene = Scene::new(Arc::default());
    scene.add(spec(Grid::clone(&GRID), -0.6, Support::Deep));
    scene.add(spec(block([2, 10, 2]), 0.0, Support::Neighbors));
    scene.add(spec(block([4, 2, 4]), 1.0, Support::Neighbors));
    scene.settle(true, &mut no_ground);
    scene
}

fn draft(scene: &Scene) -> Draft {
    let name = Name { key: "ground".into(), number: 0 };
    Draft::new(
        scene,
        vec![Label { id: GROUND, name, presence: Presence::Required(GRID.digest()) }],
        Vec::new(),
    )
}

/// Gives a command of each kind.
fn wreck(scene: &mut Scene) -> Vec<Message> {
    scene.set_journaling(true);
    scene.set_rule(LID, Some(Rule { required: vec![Some(POST)], ..Rule::default() }));
    let traits = Traits { break_mode: BreakMode::Shatter, explosion_radius: 0.3, ..Traits::default() };
    scene.set_traits(LID, Arc::new(traits));
    scene.ignite(POST, Vec3::ZERO);
    scene.step_fire(0.5);
    scene.hit(&Hit { damage: 40.0, ..Hit::sphere(Vec3::X, 0.15) }, &[GROUND]);
    scene.apply_damage(LID, 2.5);
    scene.set_voxel(POST, IVec3::new(2, 1, 0), 2, &mut no_ground);
    scene
        .move_earth(Earthwork::Hole { position: Vec3::new(1.5, 0.0, 0.3), radius: 0.15, depth: 0.1 })
        .unwrap();
    scene.apply_failures(&[Failure { body: POST, cells: block([2, 7, 1]), parts_from: None }]);
    scene.slice(POST, Vec3::Y, 0.5).unwrap();
    let (body, other) = (Some(LID), Some(GROUND));
    scene.impact(Impact { body, other, position: Vec3::ZERO, normal: Vec3::Y, speed: 4.0, mass: 20.0 });
    let prop = scene.add(spec(block([3; 3]), 2.0, Support::None));
    scene.refresh_support(prop, Support::None, &mut no_ground);
    scene.set_pose(prop, Affine3::from_scale(Vec3::splat(0.2)));
    scene.fracture(prop, &FragSettings { max_fragments: 2, ..FragSettings::default() }).unwrap();
    scene.remove(prop);
    scene.ragdoll(7);
    let steps = scene.take_steps(|_| false).into_iter().map(Message::Step);
    steps.chain(Narrator::default().advance(1.0, scene)).collect()
}

pub fn save() -> Vec<u8> {
    let mut scene = scene();
    wreck(&mut scene);
    Snapshot::from(draft(&scene)).to_bytes().unwrap()
}

pub fn recording() -> Vec<u8> {
    let mut scene = scene();
    let mut recorder = Recorder::new(draft(&scene));
    recorder.advance(1.0, &wreck(&mut scene));
    recorder.finish(draft(&scene)).unwrap()
}

pub fn batch() -> Vec<u8> {
    postcard::to_allocvec(&wreck(&mut scene())).unwrap()
}

/// `ToReplica::Batch`, which is its third kind.
pub fn batch_packet(messages: &[u8]) -> Vec<u8> {
    postcard::to_allocvec(&(2u32, messages.len(), lz4_flex::block::compress(messages))).unwrap()
}
