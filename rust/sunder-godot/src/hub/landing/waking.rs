//! Disturbs what lay where voxels have gone. A sleeping body does not notice that by itself.

use sunder_core::scene::{BodyId, Hit};
use sunder_core::space::Aabb;

use crate::hub::Hub;
use crate::hub::avatar::Role;
use crate::twin::AnyBody;

/// Past this many places, one query around them all is cheaper.
const MOST_QUERIES: usize = 6;
/// The same for the search among chips and sleepers.
const MOST_PLACES: usize = 64;

/// What waits until the physics space can be asked.
#[derive(Default)]
pub struct Disturbances {
    pub vacated: Vec<Aabb>,
    /// For the game's own rigid bodies on some layers.
    pub pushes: Vec<(Hit, u32)>,
}

impl Disturbances {
    fn is_empty(&self) -> bool {
        self.vacated.is_empty() && self.pushes.is_empty()
    }
}

impl Hub {
    pub(in crate::hub) fn note_vacated(&self, place: Aabb) {
        self.disturbances.borrow_mut().vacated.push(place);
    }

    /// The node that moves a body, thawed if it was rubble.
    pub fn ready_to_move(&self, id: BodyId) -> Option<AnyBody> {
        // It has come loose in this step, and physics does not know yet.
        if self.avatar(id)?.role.get() == Role::Standing && self.snapshot(id)?.is_free {
            self.land(false);
        }
        let mover = self.avatar(id)?.mover();
        self.thaw(mover);
        self.avatar(mover)?.landed_node()
    }

    /// Chips, and the game's own rigid bodies.
    pub(in crate::hub) fn wake_foreign(&self, mut places: Vec<Aabb>) {
        let join_past = |most, places: &mut Vec<Aabb>| {
            if places.len() > most {
                *places = vec![places.iter().fold(Aabb::default(), |all, &place| all.union(place))];
            }
        };
        join_past(MOST_PLACES, &mut places);
        places.iter().for_each(|&place| self.scene.borrow_mut().chips.wake(place));
        self.keep_near_sleepers(&mut places);
        join_past(MOST_QUERIES, &mut places);
        let shapes = places.into_iter().flat_map(|place| self.foreign_shapes(place, u32::MAX));
        shapes.filter_map(|shape| shape.rigid()).for_each(|mut body| body.set_sleeping(false));
    }

    pub(in crate::hub) fn wake_vacated(&self) {
        if self.disturbances.borrow().is_empty() || !self.space.is_reachable() {
            return;
        }
        let Disturbances { vacated: mut places, pushes } = self.disturbances.take();
        places.iter_mut().for_each(|place| *place = place.grown(0.05));
        places.iter().for_each(|&place| self.wake_pieces(place));
        places.retain(|place| !place.is_empty());
        self.wake_foreign(places);
        pushes.iter().for_each(|(hit, mask)| self.push_foreign(hit, *mask));
    }
}
