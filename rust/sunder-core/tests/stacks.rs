//! Weights that are passed down through things that lie on each other.

use glam::Vec3;
use sunder_core::scene::BodyId;
use sunder_core::stacks::{Bearer, Foot, Stacks};

const PIERS: [Bearer; 2] = [Bearer::Standing(BodyId(1)), Bearer::Standing(BodyId(2))];

fn feet(bearers: &[Bearer]) -> Vec<Foot> {
    bearers.iter().map(|&on| Foot { point: Vec3::ZERO, on }).collect()
}

fn borne(stacks: &mut Stacks) -> [f32; 2] {
    stacks.sum(usize::MAX);
    PIERS.map(|pier| stacks.loads_on(pier).map(|(_, mass)| mass).sum())
}

#[test]
fn a_plank_shares_its_load_between_its_piers_until_that_leaves() {
    let mut stacks = Stacks::default();
    stacks.rest(7, 100.0, feet(&[Bearer::Thing(8)]));
    stacks.rest(8, 20.0, feet(&PIERS));
    assert_eq!(borne(&mut stacks), [60.0; 2]);
    stacks.reloaded.clear();
    stacks.rest(7, 100.0, Vec::new());
    assert_eq!(borne(&mut stacks), [10.0; 2]);
    assert_eq!(stacks.reloaded.len(), 2);
}

#[test]
fn any_order_of_changes_gives_the_loads_of_the_last_state() {
    let (mut random, mut stacks) = (fastrand::Rng::with_seed(1), Stacks::default());
    let bearers: Vec<_> = (0..12).map(Bearer::Thing).chain(PIERS).collect();
    for _ in 0..400 {
        let under: Vec<_> = (0..random.usize(..4)).map(|_| bearers[random.usize(..14)]).collect();
        stacks.rest(random.u64(..12), 20.0 + random.f32() * 99.0, feet(&under));
        stacks.sum(random.usize(..3));
        let mut fresh = Stacks::default();
        for (id, thing) in (0..12).filter_map(|id| Some((id, stacks.thing(id)?))) {
            fresh.rest(id, thing.mass(), thing.feet.clone());
        }
        if random.bool() {
            assert_eq!(borne(&mut stacks), borne(&mut fresh));
        }
    }
}
