//! Every kind of harm at once, on every kind of body.

use fastrand::Rng;
use glam::Vec3;
use sunder_core::material::{Material, Materials};
use sunder_core::scene::Earthwork;
use sunder_core::scene::{BreakMode, DamageKind, Hit, Impact, Scene, Support, Traits};
use sunder_core::workers::Workers;

use crate::setup::*;

fn random_traits(random: &mut Rng) -> Traits {
    let mut material = || Material {
        inside_color: random.bool().then_some([9; 4]),
        ..Material::preset(
            random.choice(["wood", "wood", "glass", "concrete", "foliage", "bedrock"]).unwrap(),
        )
        .unwrap()
    };
    Traits {
        materials: Materials::new(material(), [(2, material()), (3, material())]),
        break_mode: if random.u8(..3) == 0 { BreakMode::Shatter } else { BreakMode::Carve },
        explosion_radius: f32::from(random.u8(..2)),
        ..Traits::default()
    }
}

fn random_damage(random: &mut Rng) -> Hit {
    Hit {
        damage: random.f32() * 300.0,
        falloff: random.f32(),
        kind: random.choice(DamageKind::ALL).unwrap(),
        shielding: random.bool(),
        ..random_hit(random, 5.0)
    }
}

fn mayhem(seed: u64, threads: usize) -> Scene {
    let (random, mut scene) = (&mut Rng::with_seed(seed), Scene::new(Workers::new(threads)));
    scene.settings.fire_seconds = 5.0;
    scene.add(spec(block([60, 12, 60]), [-0.5, -0.7, -0.5], Support::Deep));
    for support in [Support::Auto, Support::Auto, Support::Neighbors, Support::None] {
        scene.add(with_traits(
            spec(random_frame(random), [0.0; 3].map(|_| random.f32()), support),
            random_traits(random),
        ));
    }
    settle(&mut scene);
    for _ in 0..40 {
        let (position, size) =
            (Vec3::new(random.f32(), random.f32(), random.f32()) * 4.0, 0.2 + random.f32());
        let [body, other] = [(); 2].map(|()| random.choice(scene.body_ids()));
        let ground = position.with_y(0.5);
        match random.u8(..12) {
            0 => _ = detonate(&mut scene, position.into(), 2.0 * size, 150.0),
            1 | 2 => {
                _ = scene.impact(Impact {
                    body,
                    other,
                    position,
                    normal: Vec3::Y,
                    speed: 12.0 * size,
                    mass: 900.0,
                })
            }
            3 => _ = scene.apply_damage(body.unwrap(), 30.0),
            4 => {
                _ = scene.move_earth(Earthwork::Hole { position: ground, radius: size, depth: 0.5 }).unwrap()
            }
            5 => {
                _ = scene
                    .move_earth(Earthwork::Mound { position: ground, radius: size, height: 0.5 })
                    .unwrap()
            }
            6 => {
                _ = scene
                    .move_earth(Earthwork::Crater { position: ground, radius: size, depth: 0.5 })
                    .unwrap()
            }
            _ => _ = strike(&mut scene, &random_damage(random)),
        }
        scene.validate().unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
        scene.step_fire(0.4);
        if let Some(hit) = scene.next_explosion() {
            strike(&mut scene, &hit);
        }
        scene.validate().unwrap_or_else(|fault| panic!("seed {seed}, after fire: {fault}"));
    }
    scene
}

fn state(scene: &Scene) -> impl PartialEq + use<> {
    let wear = |id| {
        let body = scene.body(id).unwrap();
        let shares: Vec<_> = body.grid().voxels().map(|(cell, _)| body.wear().damage_at(cell)).collect();
        (shares, body.wear().burning().clone(), body.health(), quads(scene, id))
    };
    (snapshot(scene), scene.body_ids().into_iter().map(wear).collect::<Vec<_>>(), scene.pending_explosions())
}

#[test]
fn the_scene_stays_valid_and_names_a_destroyed_body_once() {
    for seed in 0..30 {
        let mut destroyed = mayhem(seed, 0).take_changes().destroyed;
        destroyed.sort();
        assert!(destroyed.is_sorted_by(|a, b| a < b), "seed {seed}");
    }
}

#[test]
fn workers_change_no_damage() {
    let outcome = |threads| {
        let mut scene = mayhem(1, threads);
        assert!(detonate(&mut scene, [2.0; 3], 4.0, 100.0).removed_voxels > 0);
        strike(&mut scene, &damaging([2.0; 3], 4.0, 20.0));
        state(&scene)
    };
    assert!(outcome(0) == outcome(3));
}

#[test]
fn a_preview_of_a_blast_changes_nothing_and_tells_the_truth() {
    let mut scene = mayhem(2, 0);
    let (before, hit) = (state(&scene), scene.blast_hit(Vec3::new(2.0, 1.0, 2.0), 3.0, 150.0));
    let preview = scene.preview(&hit, &scene.bodies_in(&hit));
    assert!(preview.report.removed_voxels > 0 && state(&scene) == before);
    assert_eq!(strike(&mut scene, &hit), preview.report);
    assert!(state(&scene) == state(&preview.after));
}
