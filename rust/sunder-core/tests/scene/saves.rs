//! Saves and recordings: what they bring back, and what they refuse.

use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use sunder_core::scene::Scene;
use sunder_core::share::{Fault, Message, Narrator, Recorder, Recording, Snapshot};
use sunder_core::workers::Workers;

use crate::demolition::{Demolition, cast};
use crate::setup::*;

const HEADER: usize = 17;
/// Of the scene in the committed save and at the end of the committed recording.
const FIXTURE_HASH: u64 = 11070732454816370453;

fn saved(demolition: &Demolition) -> Vec<u8> {
    Snapshot::from(demolition.draft()).to_bytes().unwrap()
}

fn loaded(bytes: &[u8]) -> Result<Scene, Fault> {
    Ok(Snapshot::from_bytes(bytes)?.open(&cast(), Workers::new(0))?.scene)
}

fn replayed(bytes: &[u8]) -> Result<Scene, Fault> {
    Ok(Recording::from_bytes(bytes)?.replay(&cast(), Workers::new(0))?.scene)
}

pub fn messages_of(scene: &mut Scene, narrator: &mut Narrator, seconds: f32) -> Vec<Message> {
    let steps = scene.take_steps(|_| false).into_iter().map(Message::Step);
    steps.chain(narrator.advance(seconds, scene)).collect()
}

fn recorded(demolition: &mut Demolition, rounds: u32) -> Vec<u8> {
    demolition.scene.set_journaling(true);
    let (mut recorder, mut narrator) = (Recorder::new(demolition.draft()), Narrator::default());
    for _ in 0..rounds {
        recorder.advance(0.03, &messages_of(&mut demolition.run(1).scene, &mut narrator, 0.03));
    }
    recorder.finish(demolition.draft()).unwrap()
}

pub fn mutate(bytes: &mut Vec<u8>, random: &mut Rng) {
    for _ in 0..random.u8(1..4) {
        let at = random.usize(..bytes.len());
        match random.u8(..8) {
            0 if bytes.len() > 1 => _ = bytes.remove(at),
            1 => bytes.insert(at, random.u8(..)),
            2 => bytes[at] = random.choice([0, 1, 0x7f, 0x80, 0xff]).unwrap(),
            _ => bytes[at] ^= 1 << random.u8(..8),
        }
    }
}

/// Changes the content, and makes the checksum fit, as one who means harm would.
fn forged(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    let length = u32::from_le_bytes(bytes[5..9].try_into().unwrap());
    let mut content = lz4_flex::block::decompress(&bytes[HEADER..], length as usize).unwrap();
    mutate(&mut content, random);
    let packed = lz4_flex::block::compress(&content);
    let numbers = [content.len() as u32, packed.len() as u32, crc32fast::hash(&packed)].map(u32::to_le_bytes);
    [&bytes[..5], numbers.as_flattened(), &packed].concat()
}

#[test]
fn a_loaded_scene_has_the_same_hash_and_looks_and_goes_on_alike() {
    for seed in 0..6 {
        let mut original = Demolition::new(seed, 0);
        let bytes = saved(original.run(20 + 10 * seed as u32));
        let mut copy = Demolition { scene: loaded(&bytes).unwrap(), random: original.random.clone() };
        copy.scene.validate().unwrap();
        assert_eq!(copy.scene.ledger(), original.scene.ledger());
        for id in original.scene.body_ids() {
            assert_eq!(quads(&copy.scene, id), quads(&original.scene, id), "seed {seed}, {id:?}");
            let [own, others] = [&copy, &original].map(|it| it.scene.body(id).unwrap().world_bounds());
            assert!(own.min.abs_diff_eq(others.min, 1e-3), "seed {seed}, {id:?}");
            // To the last bit, which a save does not promise.
            copy.scene.set_pose(id, original.scene.body(id).unwrap().pose);
        }
        for round in 0..30 {
            assert_eq!(
                copy.scene.lockstep_hash(),
                original.scene.lockstep_hash(),
                "seed {seed}, round {round}"
            );
            copy.round();
            original.round();
        }
    }
}

#[test]
fn a_loaded_structure_is_held_against_its_intact_self() {
    let deck =
        grid_of(&[([0, 0, 0], [6, 20, 10], 1), ([86, 0, 0], [6, 20, 10], 1), ([0, 20, 0], [92, 4, 10], 1)]);
    let mut scene = empty_scene();
    let id = place(&mut scene, deck, [0.0; 3], sunder_core::scene::Support::Bottom, Default::default());
    scene.finish_stress();
    blast(&mut scene, [8.9, 1.0, 0.5], 0.8);
    let standing = voxels(&scene, id);
    let draft = sunder_core::share::Draft::new(&scene, Vec::new(), Vec::new());
    let mut copy = loaded(&Snapshot::from(draft).to_bytes().unwrap()).unwrap();
    scene.finish_stress();
    copy.finish_stress();
    assert!(voxels(&copy, id) < standing / 2, "the deck that was about to break has broken");
    assert_eq!(copy.state_hash(), scene.state_hash());
}

#[test]
fn a_recording_reaches_the_same_hash() {
    for seed in 0..8 {
        let mut demolition = Demolition::new(seed, 0);
        let bytes = recorded(demolition.run(seed as u32), 90);
        let mut scene = replayed(&bytes).unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
        assert_eq!(scene.state_hash(), demolition.scene.state_hash());
        scene.validate().unwrap();
    }
}

#[test]
fn the_first_version_of_each_format_still_opens() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    // Only for a version that has not been released.
    if std::env::var_os("SUNDER_WRITE_FIXTURES").is_some() {
        let mut demolition = Demolition::new(5, 0);
        std::fs::write(folder.join("recording_v1.bin"), recorded(&mut demolition, 45)).unwrap();
        std::fs::write(folder.join("save_v1.bin"), saved(&demolition)).unwrap();
    }
    let read = |name| std::fs::read(folder.join(name)).unwrap();
    assert_eq!(loaded(&read("save_v1.bin")).unwrap().state_hash(), FIXTURE_HASH);
    assert_eq!(replayed(&read("recording_v1.bin")).unwrap().state_hash(), FIXTURE_HASH);
}

#[test]
fn a_bad_save_is_refused_with_its_cause() {
    let bytes = saved(Demolition::new(2, 0).run(10));
    let fault_with = |at: usize, byte: u8| {
        let mut bytes = bytes.clone();
        bytes[at] = byte;
        loaded(&bytes).err().unwrap()
    };
    assert!(
        (1..bytes.len()).step_by(7).all(|length| loaded(&bytes[..length]).err() == Some(Fault::Truncated))
    );
    assert_eq!(fault_with(0, b'X'), Fault::Foreign("save"));
    assert_eq!(fault_with(4, 2), Fault::Newer(2));
    assert!(matches!(fault_with(8, 0xff), Fault::TooLarge { .. }));
    assert_eq!(replayed(&bytes).err(), Some(Fault::Foreign("recording")));
    for at in (0..bytes.len()).step_by(11) {
        fault_with(at, !bytes[at]);
    }
    let snapshot = Snapshot::from_bytes(&bytes).unwrap();
    let other = snapshot.open(&|_| Some(Arc::new(block([2; 3]))), Workers::new(0)).err();
    assert!(matches!(other, Some(Fault::OtherModel(_))));
    assert!(matches!(snapshot.open(&|_| None, Workers::new(0)).err(), Some(Fault::MissingBody(_))));
}

#[test]
fn a_forged_save_is_refused_or_can_be_played_on() {
    let (bytes, mut counts) = (saved(Demolition::new(4, 0).run(25)), [0; 2]);
    for seed in 0..500 {
        let scene = loaded(&forged(&bytes, &mut Rng::with_seed(seed)));
        counts[usize::from(scene.is_ok())] += 1;
        let Ok(mut scene) = scene else { continue };
        let hit = scene.blast_hit([1.0, 3.0, 1.0].into(), 0.7, 200.0);
        scene.hit(&hit, &scene.bodies_in(&hit));
        scene.step_fire(0.5);
        scene.body_ids().into_iter().for_each(|id| _ = scene.remove(id));
        scene.settle(true, &mut no_ground);
    }
    assert!(counts.iter().all(|&count| count > 50), "{counts:?}");
}

#[test]
fn a_forged_recording_is_refused_or_reaches_its_hash() {
    let mut demolition = Demolition::new(4, 0);
    let (bytes, mut refused) = (recorded(&mut demolition, 12), 0);
    for seed in 0..200 {
        match replayed(&forged(&bytes, &mut Rng::with_seed(seed))) {
            Ok(mut scene) => assert_eq!(scene.state_hash(), demolition.scene.state_hash(), "seed {seed}"),
            Err(_) => refused += 1,
        }
    }
    assert!((50..200).contains(&refused), "{refused}");
}
