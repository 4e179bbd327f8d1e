//! Each target reads its input, and then uses what it got as a game would. Checksums are made to
//! fit, so that the fuzzer gets past them. The empty input writes a first sample into the corpus.

mod samples;

use std::sync::Arc;

use sunder_core::geometry::Fit;
use sunder_core::model::Model;
use sunder_core::scene::{Scene, no_ground};
use sunder_core::share::{Authority, Recording, Replica, RequestLimits, Snapshot};

const LIMITS: RequestLimits = RequestLimits { reach: 5.0, per_second: 30.0 };
const ENVELOPE_HEADER: usize = 17;
/// The signature, the version and the checksum.
const MODEL_HEADER: usize = 9;

fn offer_sample(input: &[u8], target: &str, sample: impl FnOnce() -> Vec<u8>) {
    if input.is_empty() {
        std::fs::write(format!("{}/corpus/{target}/sample", env!("CARGO_MANIFEST_DIR")), sample()).unwrap();
    }
}

fn sealed(signature: &[u8], content: &[u8]) -> Vec<u8> {
    let packed = lz4_flex::block::compress(content);
    let numbers = [content.len() as u32, packed.len() as u32, crc32fast::hash(&packed)].map(u32::to_le_bytes);
    [signature, &[1], numbers.as_flattened(), &packed].concat()
}

fn unsealed(bytes: &[u8]) -> Vec<u8> {
    let length = u32::from_le_bytes(bytes[5..9].try_into().unwrap());
    lz4_flex::block::decompress(&bytes[ENVELOPE_HEADER..], length as usize).unwrap()
}

fn play_on(mut scene: Scene) {
    scene.set_replica(false);
    scene.settle(true, &mut no_ground);
    for body in scene.body_ids().into_iter().take(4).filter_map(|id| scene.snapshot(id)).collect::<Vec<_>>() {
        let job = body.tile_job(Fit::Exact);
        body.tiling.tiles_of(body.grid()).into_iter().take(4).for_each(|tile| _ = job.build(tile));
        let hit = scene.blast_hit(body.center_of(body.grid().first_cell().unwrap_or_default()), 0.3, 200.0);
        if hit.check().is_ok() {
            scene.hit(&hit, &scene.bodies_in(&hit));
        }
    }
    scene.step_fire(0.5);
    scene.step_stress();
    scene.state_hash();
    scene.body_ids().into_iter().for_each(|id| _ = scene.remove(id));
    scene.settle(true, &mut no_ground);
}

pub fn vox(input: &[u8]) {
    offer_sample(input, "vox", || sunder_core::vox::save(&samples::model()));
    if let Ok(loaded) = sunder_core::vox::load(input) {
        assert_eq!(
            Model::from_bytes(&loaded.model.to_bytes()).unwrap().grid.digest(),
            loaded.model.grid.digest()
        );
    }
}

pub fn model(input: &[u8]) {
    let sample = samples::MODEL_BYTES.as_slice();
    offer_sample(input, "model", || sample[MODEL_HEADER..].to_vec());
    let bytes = [&sample[..MODEL_HEADER - 4], &crc32fast::hash(input).to_le_bytes(), input].concat();
    if let Ok(model) = Model::from_bytes(&bytes) {
        assert_eq!(Model::from_bytes(&model.to_bytes()).unwrap().grid.digest(), model.grid.digest());
    }
}

pub fn save(input: &[u8]) {
    offer_sample(input, "save", || unsealed(&samples::save()));
    let snapshot = Snapshot::from_bytes(&sealed(b"SNDS", input));
    if let Ok(opened) = snapshot.and_then(|snapshot| snapshot.open(&samples::cast, Arc::default())) {
        play_on(opened.scene);
    }
}

pub fn recording(input: &[u8]) {
    offer_sample(input, "recording", || unsealed(&samples::recording()));
    let recording = Recording::from_bytes(&sealed(b"SNDR", input));
    if let Ok(opened) = recording.and_then(|recording| recording.replay(&samples::cast, Arc::default())) {
        play_on(opened.scene);
    }
}

/// The input is a packet for both sides, and also the messages of a batch for a replica that has joined.
pub fn packets(input: &[u8]) {
    offer_sample(input, "packets", samples::batch);
    let wrapped = |content: &[u8]| [&[1][..], &crc32fast::hash(content).to_le_bytes(), content].concat();
    if let Ok(Some(request)) = Authority::default().receive(2, &wrapped(input), LIMITS) {
        let (mut scene, hit) = (samples::scene(), request.hit.to_hit());
        scene.hit(&hit, &scene.bodies_in(&hit));
    }
    let (mut replica, mut scene) = (Replica::default(), Scene::new(Arc::default()));
    for packet in samples::WELCOME.iter() {
        replica.receive(packet, true, &scene).unwrap();
    }
    scene = replica.open_snapshot(&samples::cast, Arc::default()).unwrap().unwrap().scene;
    _ = replica.receive(&wrapped(&samples::batch_packet(input)), true, &scene);
    _ = replica.receive(&wrapped(input), false, &scene);
    while let Ok(Some(_)) = replica.play_next(&mut scene, &samples::cast) {}
    replica.advance(0.1);
    play_on(scene);
}
