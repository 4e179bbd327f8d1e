//! An authority and a replica, with a line between them that the test controls.

use fastrand::Rng;
use glam::{Affine3, IVec3, Vec3};
use sunder_core::scene::{BodyId, Hit, Scene};
use sunder_core::share::{Authority, Fault, Narrator, Outgoing, Replica, Request, RequestLimits};
use sunder_core::workers::Workers;

use crate::demolition::{Demolition, cast, jostle};
use crate::saves::{messages_of, mutate};
use crate::setup::*;

const TICK: f32 = 1.0 / 60.0;
const PEER: i32 = 2;
const LIMITS: RequestLimits = RequestLimits { reach: 5.0, per_second: 10.0 };

struct Game {
    host: Demolition,
    authority: Authority,
    narrator: Narrator,
    replica: Replica,
    copy: Scene,
    snapshots: u32,
    faults: Vec<Fault>,
}

impl Game {
    fn new(seed: u64, rounds_before: u32) -> Self {
        let mut host = Demolition::new(seed, 0);
        host.run(rounds_before).scene.set_journaling(true);
        let (authority, narrator, replica) = Default::default();
        let mut game = Self {
            host,
            authority,
            narrator,
            replica,
            copy: empty_scene(),
            snapshots: 0,
            faults: Vec::new(),
        };
        game.idle(5);
        assert_eq!(game.snapshots, 1);
        game
    }

    fn send(&mut self) -> Vec<Outgoing> {
        if let Some(call) = self.replica.call(TICK) {
            self.authority.receive(PEER, &call, LIMITS).unwrap();
        }
        let messages = messages_of(&mut self.host.scene, &mut self.narrator, TICK);
        let draft = self.authority.wants_draft().then(|| self.host.draft());
        self.authority.advance(TICK, &self.host.scene, &messages, draft, LIMITS).unwrap();
        self.authority.take_outgoing()
    }

    fn deliver(&mut self, packets: Vec<Outgoing>) {
        for Outgoing { bytes, is_reliable, .. } in packets {
            self.faults.extend(self.replica.receive(&bytes, is_reliable, &self.copy).err());
        }
        match self.replica.open_snapshot(&cast(), Workers::new(0)) {
            Ok(Some(opened)) => (self.copy, self.snapshots) = (opened.scene, self.snapshots + 1),
            other => self.faults.extend(other.err()),
        }
        let mut play =
            || self.replica.play_next(&mut self.copy, &cast()).map_err(|fault| self.faults.push(fault));
        while let Ok(Some(_)) = play() {}
        for stride in self.replica.advance(TICK) {
            let pose = self.copy.body(stride.id).map(|body| body.pose_at(&stride.placement));
            pose.inspect(|&pose| self.copy.set_pose(stride.id, pose));
        }
    }

    /// Returns the bytes sent.
    fn idle(&mut self, ticks: u32) -> usize {
        let mut tick = || {
            let packets = self.send();
            let bytes: usize = packets.iter().map(|packet| packet.bytes.len()).sum();
            self.deliver(packets);
            bytes
        };
        (0..ticks).map(|_| tick()).sum()
    }

    fn agrees(&mut self) -> bool {
        self.copy.lockstep_hash() == self.host.scene.lockstep_hash()
    }
}

#[test]
fn a_replica_follows_every_step_wherever_its_own_bodies_are() {
    for seed in 0..12 {
        let (mut game, random) = (Game::new(seed, 2 * seed as u32), &mut Rng::with_seed(seed + 99));
        for round in 0..80 {
            game.host.round();
            jostle(&mut game.copy, random);
            let id = random.choice(game.copy.body_ids()).unwrap();
            game.copy
                .set_pose(id, Affine3::from_translation(Vec3::X * 0.3) * game.copy.body(id).unwrap().pose);
            game.idle(1);
            assert!(game.agrees(), "seed {seed}, round {round}");
        }
        assert_eq!((game.snapshots, &game.faults), (1, &Vec::new()), "seed {seed}");
    }
}

#[test]
fn pieces_come_to_rest_in_the_same_place_though_poses_are_lost() {
    let (mut game, random) = (Game::new(3, 0), &mut Rng::with_seed(1));
    for _ in 0..60 {
        game.host.round();
        let mut packets = game.send();
        packets.retain(|packet| packet.is_reliable || random.bool());
        game.deliver(packets);
    }
    game.idle(40);
    let loose = game.host.scene.body_ids().into_iter().filter_map(|id| game.host.scene.body(id));
    let loose: Vec<_> = loose.filter(|body| body.is_free && body.carrier.is_none()).collect();
    assert!(loose.len() > 30);
    for body in loose {
        let distance =
            game.copy.body(body.id).unwrap().placement().position.distance(body.placement().position);
        assert!(distance < 1e-3, "{:?} is {distance} m off", body.id);
    }
    game.host.scene.settings.fire_enabled = false;
    game.host.scene.step_fire(30.0);
    game.idle(40);
    assert_eq!(game.idle(120), 0, "a quiet world sends nothing");
}

#[test]
fn a_replica_changes_nothing_by_itself_and_is_repaired_if_it_differs() {
    let mut game = Game::new(1, 5);
    assert_eq!(blast(&mut game.copy, [0.1; 3], 1.0).removed_voxels, 0);
    assert!(game.copy.remove(BodyId(2)).is_none() && game.agrees());
    game.copy.set_replica(false);
    game.copy.set_voxel(BodyId(1), IVec3::ZERO, 0, &mut no_ground);
    game.copy.set_replica(true);
    blast(&mut game.host.scene, [0.1; 3], 0.3);
    game.idle(1);
    assert!(!game.agrees());
    game.idle(90);
    assert!(game.agrees());
    assert_eq!(game.snapshots, 2);
}

#[test]
fn a_damaged_packet_is_refused_and_changes_nothing() {
    let (mut game, random) = (Game::new(1, 5), &mut Rng::with_seed(0));
    for damage in 0..4 {
        blast(&mut game.host.scene, [0.1, 0.5 * damage as f32, 0.1], 0.3);
        let (mut packets, before) = (game.send(), game.copy.lockstep_hash());
        let bytes = &mut packets[0].bytes;
        match damage {
            0 => bytes[0] = 9,
            1 => bytes.truncate(3),
            2 => _ = bytes.pop(),
            _ => mutate(bytes, random),
        }
        game.deliver(packets);
        assert_eq!((game.copy.lockstep_hash(), game.faults.len()), (before, damage + 1));
        game.idle(90);
        assert!(game.agrees());
    }
    assert_eq!(game.faults[..2], [Fault::Newer(9), Fault::Truncated]);
}

fn forge(bytes: &mut Vec<u8>, random: &mut Rng) {
    let mut content = bytes.split_off(5);
    mutate(&mut content, random);
    *bytes = [&bytes[..1], &crc32fast::hash(&content).to_le_bytes(), &content].concat();
}

#[test]
fn forged_packets_do_no_harm_that_a_repair_does_not_mend() {
    for seed in 0..10 {
        let (mut game, random) = (Game::new(seed, 0), &mut Rng::with_seed(seed));
        for _ in 0..30 {
            game.host.round();
            let mut packets = game.send();
            packets.iter_mut().for_each(|packet| forge(&mut packet.bytes, random));
            game.deliver(packets);
            game.idle(if game.replica.is_following() { 0 } else { 70 });
        }
        game.replica.lose_track();
        game.idle(90);
        assert!(game.agrees() && !game.faults.is_empty(), "seed {seed}");
    }
}

fn request(radius: f32) -> Request {
    let hit = (&Hit::sphere(Vec3::ONE, radius)).into();
    Request {
        number: 7,
        hit,
        collision_mask: 1,
        whitelist: Vec::new(),
        blacklist: Vec::new(),
        user_data: Vec::new(),
    }
}

#[test]
fn requests_are_held_to_limits_of_size_and_rate() {
    let mut game = Game::new(1, 0);
    let mut ask = |request| {
        let taken = game.authority.receive(PEER, &Replica::packet_of(request).unwrap(), LIMITS).unwrap();
        let refusal = game.authority.take_outgoing().pop();
        let reason =
            refusal.map(|packet| game.replica.receive(&packet.bytes, true, &game.copy).unwrap().unwrap().1);
        assert_eq!(taken.is_some(), reason.is_none());
        reason.unwrap_or_default()
    };
    assert_eq!(ask(request(6.0)), "it reaches past the limit of 5 m");
    assert_eq!(ask(request(f32::NAN)), "`radius` is NaN, but must be from 0 to 1000");
    assert!((0..10).all(|_| ask(request(1.0)).is_empty()));
    assert_eq!(ask(request(1.0)), "it is over the limit of 10 requests a second");
    let large = Replica::packet_of(Request { user_data: vec![0; 5000], ..request(1.0) });
    assert!(matches!(large, Err(Fault::TooLarge { .. })));
    assert!(matches!(game.authority.receive(PEER, &[1; 5000], LIMITS), Err(Fault::TooLarge { .. })));
}

#[test]
fn a_forged_request_is_refused_or_within_the_limits() {
    let (packet, mut taken) = (Replica::packet_of(request(1.0)).unwrap(), 0);
    for seed in 0..3000 {
        let mut bytes = packet.clone();
        forge(&mut bytes, &mut Rng::with_seed(seed));
        if let Ok(Some(request)) = Authority::default().receive(PEER, &bytes, LIMITS) {
            assert!(request.hit.checked().unwrap().shape.reach() <= LIMITS.reach);
            taken += 1;
        }
    }
    assert!((100..2900).contains(&taken), "{taken}");
}

#[test]
fn a_large_step_comes_in_packets_that_any_peer_can_buffer() {
    let (mut game, random) = (Game::new(0, 0), &mut Rng::with_seed(1));
    let cells = sunder_core::voxels::CellBox::new(IVec3::ZERO, IVec3::splat(64)).cells();
    let mut noise = sunder_core::voxels::Grid::default();
    cells.for_each(|cell| noise.set(cell, random.u8(1..)));
    game.host.scene.add(spec(noise, [90.0; 3], sunder_core::scene::Support::Fixed));
    let sent: Vec<_> = (0..40).map(|_| game.idle(1)).collect();
    assert!(sent.iter().sum::<usize>() > 200_000 && sent.iter().all(|&bytes| bytes < 40_000), "{sent:?}");
    assert!(game.agrees() && game.snapshots == 1 && game.faults.is_empty());
}
