use godot::prelude::*;

use super::DestructibleVoxel;
use crate::advice::Warnings;
use crate::convert::OrReport;
use crate::hub::Hub;
use crate::tree::{ancestor, descendants};

/// An assembly that moves: a lift, a train, a door or a rig.
///
/// The bodies under it connect only to each other, stay attached however they are animated, and
/// carry what stands on them. Their `support` holds them to the group instead of the world.
#[derive(GodotClass)]
#[class(base = Node3D, init, tool)]
pub struct VoxelGroup {
    /// The run of the world in which it got its id, and that id.
    id: Option<(u64, u64)>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for VoxelGroup {
    fn on_notification(&mut self, what: godot::classes::notify::Node3DNotification) {
        crate::busy::put_off_freeing(self, what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
    }
}

#[godot_api]
impl VoxelGroup {
    /// One of its bodies has come loose.
    #[signal]
    pub fn member_detached(body: Gd<DestructibleVoxel>);

    /// The id that its bodies and all their pieces share. Zero outside the tree.
    #[func(gd_self)]
    fn get_group_id(mut this: Gd<Self>) -> i64 {
        Hub::of(&this).map_or(0, |hub| this.bind_mut().id_in(&hub) as i64)
    }

    /// Its bodies, loose ones too, without their pieces.
    #[func(gd_self)]
    fn get_bodies(this: Gd<Self>) -> Array<Gd<DestructibleVoxel>> {
        let found = descendants(&this, "DestructibleVoxel");
        let bodies = found.iter_shared().filter_map(|node| node.try_cast::<DestructibleVoxel>().ok());
        bodies.filter(|body| !body.bind().is_piece && ancestor(body).as_ref() == Some(&this)).collect()
    }

    /// Frees its bodies, joined by a [ConeTwistJoint3D] wherever they were attached, and returns
    /// those joints. Severed limbs stay severed.
    #[func(gd_self)]
    fn ragdoll(mut this: Gd<Self>) -> Array<Gd<godot::classes::Joint3D>> {
        let Some(hub) = Hub::of(&this).and_then(|hub| hub.ensure_own_say().map(|()| hub)).or_report(&this)
        else {
            return Array::new();
        };
        let id = this.bind_mut().id_in(&hub);
        hub.ragdoll(id)
    }
}

impl VoxelGroup {
    /// For a world that has been loaded.
    pub fn take_id(&mut self, hub: &Hub, id: u64) {
        self.id = Some((hub.run(), id));
    }

    pub(crate) fn warnings(&self) -> PackedStringArray {
        let mut warnings = Warnings::default();
        warnings.add_if(
            descendants(&self.base(), "DestructibleVoxel").is_empty(),
            "It has no bodies. Put the DestructibleVoxel nodes that move together under it.",
        );
        warnings.0
    }

    pub fn id_in(&mut self, hub: &Hub) -> u64 {
        let known = self.id.filter(|(run, _)| *run == hub.run());
        self.id.insert(known.unwrap_or_else(|| (hub.run(), hub.next_id()))).1
    }
}
