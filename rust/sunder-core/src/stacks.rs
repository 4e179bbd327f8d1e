//! Passes the weight of things that lie on each other down to the standing bodies that bear it. A change
//! costs only what lies under it.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use crate::Map;
use crate::id::BodyId;

/// A weight is passed down through this many things. That also ends it among things that lean on each other.
const TALLEST_STACK: usize = 8;

/// Anything that physics moves, by the engine's number for it.
pub type ThingId = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bearer {
    Standing(BodyId),
    /// What does not rest on anything itself, such as the ground, passes nothing on.
    Thing(ThingId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Foot {
    pub point: Vec3,
    pub on: Bearer,
}

pub struct Thing {
    pub feet: Vec<Foot>,
    /// Its own mass, then that of what lies right on it, and so on up.
    layers: [f32; TALLEST_STACK],
}

impl Thing {
    pub fn mass(&self) -> f32 {
        self.layers[0]
    }
}

#[derive(Default)]
pub struct Stacks {
    things: BTreeMap<ThingId, Thing>,
    above: Map<Bearer, BTreeSet<ThingId>>,
    unsummed: BTreeSet<ThingId>,
    /// Standing bodies whose loads have changed.
    pub reloaded: BTreeSet<BodyId>,
}

impl Stacks {
    pub fn thing(&self, id: ThingId) -> Option<&Thing> {
        self.things.get(&id)
    }

    /// The thing with the next number, and after the last one the first.
    pub fn thing_after(&self, id: ThingId) -> Option<ThingId> {
        self.things.range(id.saturating_add(1)..).chain(&self.things).next().map(|(&id, _)| id)
    }

    /// Without feet, it is forgotten.
    pub fn rest(&mut self, id: ThingId, mass: f32, feet: Vec<Foot>) {
        if self.thing(id).is_some_and(|old| old.mass() == mass && old.feet == feet) {
            return;
        }
        for Foot { on, .. } in self.things.remove(&id).into_iter().flat_map(|old| old.feet) {
            self.note_change(on);
            if self.above.get_mut(&on).is_some_and(|above| above.remove(&id) && above.is_empty()) {
                self.above.remove(&on);
            }
        }
        for foot in &feet {
            self.note_change(foot.on);
            self.above.entry(foot.on).or_default().insert(id);
        }
        if !feet.is_empty() {
            let layers = std::array::from_fn(|layer| if layer == 0 { mass } else { 0.0 });
            self.things.insert(id, Thing { feet, layers });
            self.unsummed.insert(id);
        }
    }

    fn note_change(&mut self, bearer: Bearer) {
        match bearer {
            Bearer::Standing(id) => _ = self.reloaded.insert(id),
            Bearer::Thing(id) => self.unsummed.extend(self.things.contains_key(&id).then_some(id)),
        }
    }

    /// Each foot on a bearer, with the layers of its thing that it carries.
    fn feet_on(&self, bearer: Bearer) -> impl Iterator<Item = (Vec3, [f32; TALLEST_STACK])> {
        let things = self.above.get(&bearer).into_iter().flatten().map(|id| &self.things[id]);
        things.flat_map(move |Thing { feet, layers }| {
            let share = layers.map(|mass| mass / feet.len() as f32);
            feet.iter().filter(move |foot| foot.on == bearer).map(move |foot| (foot.point, share))
        })
    }

    /// The points at which something is loaded, each with its kilograms.
    pub fn loads_on(&self, bearer: Bearer) -> impl Iterator<Item = (Vec3, f32)> {
        self.feet_on(bearer).map(|(point, layers)| (point, layers.iter().sum()))
    }

    /// Brings up to `most` things up to date, and returns those of them that carry something.
    pub fn sum(&mut self, most: usize) -> BTreeSet<ThingId> {
        let mut burdened = BTreeSet::new();
        for _ in 0..most {
            let Some(id) = self.unsummed.pop_first() else { break };
            let mut carried = [0.0; TALLEST_STACK - 1];
            for (_, layers) in self.feet_on(Bearer::Thing(id)) {
                carried.iter_mut().zip(layers).for_each(|(sum, mass)| *sum += mass);
            }
            let Some(thing) = self.things.get_mut(&id) else { continue };
            burdened.extend((carried[0] > 0.0).then_some(id));
            if thing.layers[1..] != carried {
                thing.layers[1..].copy_from_slice(&carried);
                thing.feet.clone().into_iter().for_each(|foot| self.note_change(foot.on));
            }
        }
        burdened
    }
}
