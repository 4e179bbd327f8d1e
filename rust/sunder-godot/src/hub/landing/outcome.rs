//! The signals that follow a hit once its pieces land.

use std::rc::Rc;

use godot::prelude::*;
use sunder_core::scene::{Hit, Report};

use crate::convert::{ToCore, ToEngine, alive};
use crate::hub::Hub;
use crate::hub::avatar::{Avatar, Role};
use crate::hub::signals::emit;
use crate::physics::Foreign;
use crate::twin::{AnyResult, AnyRigid, Bodies, Dimension, each};

/// A break that has not wholly landed.
pub struct Outcome {
    pub dimension: Dimension,
    pub result: Option<AnyResult>,
    pub caller: Option<Gd<Node>>,
    /// For the game's own rigid bodies on some layers.
    pub push: Option<(Hit, u32)>,
    pub fragments: Vec<Rc<Avatar>>,
    pub islands: Vec<Rc<Avatar>>,
    /// Each source with its new pieces.
    pub broods: Vec<(Rc<Avatar>, Vec<Rc<Avatar>>)>,
    /// The fragments that the caller has been told of.
    pub told: usize,
}

fn landed(dimension: Dimension, avatars: &[Rc<Avatar>]) -> Bodies {
    let nodes = avatars.iter().filter_map(|avatar| avatar.landed_node().or_else(|| avatar.reparented_node()));
    Bodies(dimension, nodes.collect())
}

impl Outcome {
    /// Fragments land in their order.
    pub(super) fn tell_progress(&mut self, hub: &Hub) {
        let done = self.fragments.iter().take_while(|fragment| fragment.role.get() != Role::Unborn).count();
        if let Some(caller) = alive(&self.caller).filter(|_| done > self.told) {
            let (batch, progress) =
                (self.fragments[self.told..done].to_vec(), done as f32 / self.fragments.len() as f32);
            hub.announce(move |hub| {
                emit(
                    &caller,
                    "fragment_batch_created",
                    &[landed(hub.dimension, &batch).to_variant(), progress.to_variant()],
                )
            });
        }
        self.told = done;
    }

    pub(in crate::hub) fn finish(self, hub: &Hub) {
        let landed = |avatars| landed(self.dimension, avatars);
        let (fragments, islands) = (landed(&self.fragments), landed(&self.islands));
        for (source, pieces) in &self.broods {
            let pieces = landed(pieces);
            source
                .node()
                .filter(|_| !pieces.1.is_empty())
                .inspect(|node| emit(node, "fragments_created", &[pieces.to_variant()]));
        }
        let Some(mut result) = self.result else { return };
        // In place, as this may run while a script reads `targets`.
        each!(&result, |result| {
            result.bind().fragments.clone().extend_array(&fragments.typed());
            result.bind().islands.clone().extend_array(&islands.typed());
        });
        result.complete();
        if let Some(caller) = &self.caller {
            let request = each!(&result, |it| it.bind().request.to_variant());
            emit(caller, "fragments_completed", &[landed(&self.fragments).to_variant()]);
            emit(caller, "islands_created", &[landed(&self.islands).to_variant(), request]);
            emit(caller, "destruction_completed", &[result.to_variant()]);
        }
        if each!(&result, |it| it.bind().request.is_some() && it.bind().error.is_empty()) {
            emit(&hub.node(), "hit_completed", &[result.to_variant()]);
        }
    }
}

impl Hub {
    pub(in crate::hub) fn outcome_of(&self, report: &Report, result: Option<AnyResult>) -> Outcome {
        let (fragments, islands) = (self.avatars_of(&report.fragments), self.avatars_of(&report.islands));
        let mut broods = std::collections::BTreeMap::<_, Vec<_>>::new();
        for piece in fragments.iter().chain(&islands) {
            piece
                .origin
                .borrow()
                .iter()
                .for_each(|origin| broods.entry(origin.source).or_default().push(piece.clone()));
        }
        let broods =
            broods.into_iter().filter_map(|(source, pieces)| Some((self.avatar(source)?, pieces))).collect();
        Outcome {
            dimension: self.dimension,
            result,
            caller: None,
            push: None,
            fragments,
            islands,
            broods,
            told: 0,
        }
    }

    /// Gives a hit's impulse to the game's own rigid bodies in its shape.
    pub(super) fn push_foreign(&self, hit: &Hit, mask: u32) {
        let shapes = self.foreign_shapes(hit.shape.bounds(&hit.transform), mask);
        let mut bodies: Vec<_> = shapes.iter().filter_map(Foreign::rigid).collect();
        bodies.sort_by_key(AnyRigid::instance_id);
        bodies.dedup();
        for mut body in bodies {
            let impulse = hit.impulse_on(body.get_global_position().core(), body.get_mass());
            body.apply_central_impulse(impulse.engine());
        }
    }
}
