//! Tells the core when a node's properties have changed.

use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use sunder_core::scene::BodyId;

use super::members::rebuild;
use crate::convert::OrReport;
use crate::hub::Hub;
use crate::hub::avatar::Avatar;
use crate::hub::landing::embody::LEAST_MASS;
use crate::nodes::BodyNode;
use crate::twin::{AnyBody, Embodied, Twin};

pub(super) fn at_home(node: &AnyBody, act: impl FnOnce(&Hub, &Avatar)) {
    let home = node.home();
    if let Some((hub, avatar)) = home.and_then(|(hub, id)| hub.avatar(id).map(|avatar| (hub, avatar))) {
        act(&hub, &avatar);
    }
}

/// A body that has been hit takes only the colors and materials of its changed model.
pub fn follow_model(node: &mut impl Embodied) {
    let node = &mut node.any();
    let home = node.home();
    if home.and_then(|(hub, id)| hub.avatar(id)).is_some_and(|avatar| avatar.is_altered.get()) {
        refresh_traits(node);
    } else {
        rebuild(node, false);
    }
}

pub fn refresh_traits(node: &mut impl Embodied) {
    let node = &mut node.any();
    at_home(node, |hub, avatar| {
        hub.read_traits(avatar);
        hub.weigh(avatar);
        hub.absorb_changes();
        hub.schedule_landing();
    });
}

pub fn refresh_support(node: &mut impl Embodied) {
    let node = &mut node.any();
    let support = node.support_mode();
    node.with_stash(|stash| {
        if let Some(body) = stash.as_mut().map(|stash| Arc::make_mut(&mut stash.body)) {
            (body.support, body.is_free) = (support, support == sunder_core::scene::Support::None);
        }
    });
    at_home(node, |hub, avatar| {
        hub.read_options();
        hub.read_pose(avatar.id);
        hub.run_rules(|scene, ground| scene.refresh_support(avatar.id, support, &mut { ground }));
    });
}

/// For a script that has turned `freeze` off.
pub fn let_fall(node: &impl Embodied) {
    let mut node = node.any();
    let stands = |(hub, id): (Rc<Hub>, BodyId)| {
        !hub.is_replica() && hub.snapshot(id).is_some_and(|body| !body.is_free)
    };
    if node.home().is_some_and(stands) {
        node.set_deferred("support", &crate::nodes::DestructibleVoxel::SUPPORT_NONE.to_variant());
    }
}

pub fn refresh_collider(node: &mut impl Embodied) {
    let node = &mut node.any();
    at_home(node, |hub, avatar| {
        avatar.fit.set(None);
        hub.touch(avatar.id);
    });
}

pub fn refresh_look(node: &mut BodyNode) {
    at_home(&node.any(), |hub, avatar| hub.thaw(avatar.id));
    let body = node.bind();
    body.figure.try_borrow_mut().iter_mut().for_each(|figure| figure.view.set_look(&body.look()));
}

impl Hub {
    /// Resources and lists change without notice, so they are read again before they matter.
    pub(in crate::hub) fn read_traits(&self, avatar: &Avatar) {
        self.note_visibility(avatar.id);
        let Some(node) = avatar.node().filter(|_| !avatar.keeps_traits.get()) else { return };
        let id_of = |other: &BodyNode| {
            other.bind().place.filter(|place| place.world == self.key).map(|place| place.id)
        };
        let lineage_of = |other: &BodyNode| Some(self.snapshot(id_of(other)?)?.lineage);
        let (traits, rule) = node.traits_and_rule(avatar.mass_scale.get(), id_of, lineage_of);
        if let Twin::Flat(sprite) = &node {
            let picture = sprite.bind().sheet().map(|sheet| (avatar.id, sheet.picture.clone()));
            self.scene.borrow_mut().chips.pictures.extend(picture);
        }
        let is_new_fault = avatar.fault.replace(traits.as_ref().err().cloned()) != *avatar.fault.borrow();
        self.scene.borrow_mut().set_rule(avatar.id, rule);
        match traits {
            Ok(traits) => self.scene.borrow_mut().set_traits(avatar.id, Arc::new(traits)),
            Err(_) if is_new_fault => _ = traits.or_report(&node),
            Err(_) => {}
        }
    }

    /// At once, as a script may read `mass` next. A whole is weighed as it lands.
    pub(super) fn weigh(&self, avatar: &Avatar) {
        self.fit_mass(avatar);
        let body = self.snapshot(avatar.id).filter(|body| body.riders.is_empty());
        if let Some((mut node, body)) = avatar.landed_node().zip(body) {
            node.set_mass(body.mass_properties().mass.max(LEAST_MASS));
        }
    }

    /// For what a script has done to the node of a standing body that has moved.
    pub(super) fn follow_standing(&self, avatar: &Avatar, node: &AnyBody, is_rescaled: bool) {
        if is_rescaled {
            self.weigh(avatar);
        }
        if !node.is_flat() && !node.is_freeze_enabled() {
            let_fall(node);
        }
    }

    /// `mass_override` scales the densities, so that pieces, pushes and loads all agree with it.
    pub(super) fn fit_mass(&self, avatar: &Avatar) {
        let (Some(node), Some(body)) = (avatar.node(), self.snapshot(avatar.id)) else { return };
        let whole_mass = body.mass_properties().mass / body.voxel_share();
        let scale = match node.mass_override() {
            Some(mass) if whole_mass > 0.0 => avatar.mass_scale.get() * mass / whole_mass,
            None if !avatar.is_piece => 1.0,
            _ => return,
        };
        if (scale / avatar.mass_scale.get() - 1.0).abs() > 1e-5 {
            avatar.mass_scale.set(scale);
            self.read_traits(avatar);
        }
    }
}
