//! Picks the bodies that a request hits.

use std::rc::Rc;

use godot::prelude::*;
use sunder_core::scene::Hit;

use crate::hub::Hub;
use crate::hub::avatar::{Avatar, Role};
use crate::hub::signals::emit;
use crate::twin::AnyRequest;

type Avatars = Vec<Rc<Avatar>>;

impl Hub {
    fn detect(&self, request: &AnyRequest) -> Result<(Hit, Avatars), String> {
        Hub::find(self.key).ok_or("a handler has freed its viewport")?;
        self.catch_up();
        let hit = request.to_core()?;
        let mut found = self.avatars_of(&self.scene.borrow().bodies_in(&hit));
        found.retain(|avatar| {
            avatar.role.get() != Role::Fading && request.read(|it| it.reaches_layer(self.layer_of(avatar)))
        });
        Ok((hit, found))
    }

    pub(in crate::hub) fn layer_of(&self, avatar: &Avatar) -> u32 {
        let inherited = || avatar.origin.borrow().as_ref().map(|origin| origin.heritage.collision_layer);
        avatar.node().map(|node| node.get_collision_layer()).or_else(inherited).unwrap_or(0)
    }

    fn listed(&self, request: &AnyRequest, mut avatars: Avatars) -> Avatars {
        let allows = request.read(|it| it.lists());
        avatars.retain(|avatar| {
            !avatar.is_gone() && self.scene.borrow().body(avatar.id).is_some_and(|body| allows(body.lineage))
        });
        avatars
    }

    fn breakable(&self, mut avatars: Avatars) -> Avatars {
        avatars.iter().for_each(|avatar| self.read_traits(avatar));
        avatars.retain(|avatar| {
            !avatar.is_gone() && self.scene.borrow().body(avatar.id).is_some_and(|body| body.traits.breakable)
        });
        avatars
    }

    pub(in crate::hub) fn targets(&self, request: &AnyRequest) -> Result<(Hit, Avatars), String> {
        let (hit, detected) = self.detect(request)?;
        Ok((hit, self.breakable(self.listed(request, detected))))
    }

    /// Emits the caller's signals up to `targets_found`, whose handlers may change anything.
    pub(super) fn ask_caller(&self, caller: &Gd<Node>, request: &AnyRequest) -> Result<(), String> {
        let signals = ["destruction_started", "objects_detected", "targets_filtered", "targets_found"];
        if !signals.iter().any(|&signal| caller.has_connections(signal)) {
            return Ok(());
        }
        emit(caller, signals[0], &[request.to_variant()]);
        let (_, detected) = self.detect(request)?;
        emit(caller, signals[1], &[self.nodes_of(&detected).to_variant()]);
        let listed = self.listed(request, detected);
        emit(caller, signals[2], &[self.nodes_of(&listed).to_variant()]);
        emit(
            caller,
            signals[3],
            &[self.nodes_of(&self.breakable(listed)).to_variant(), request.to_variant()],
        );
        Ok(())
    }
}
