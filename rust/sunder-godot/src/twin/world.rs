//! The node of a world, in either dimension, and how it drives its hub.

use std::rc::Rc;

use godot::classes::Viewport;
use godot::classes::node::InternalMode;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::Twin::{Flat, Solid};
use super::{Dimension, each, twins};
use crate::convert::OrReport;
use crate::flat::DestructionWorld2D;
use crate::hub::{Hub, Options};
use crate::nodes::DestructionWorld;
use crate::tree::descendants;

twins!(AnyWorld = DestructionWorld | DestructionWorld2D);

impl AnyWorld {
    /// The node that the addon makes to drive the hub of a `World3D` or a `World2D`.
    pub fn driver(dimension: Dimension, world: InstanceId) -> Self {
        let mut driver = match dimension {
            Solid(()) => Solid(DestructionWorld::automatic()),
            Flat(()) => Flat(DestructionWorld2D::automatic()),
        };
        each!(&mut driver, |node| node.bind_mut().is_automatic = true);
        driver.set_world(Some(world));
        let name = driver.get_class();
        driver.set_name(&name);
        driver
    }

    pub fn set_world(&mut self, world: Option<InstanceId>) {
        each!(self, |node| node.bind_mut().world = world);
    }

    pub fn has_world(&self) -> bool {
        each!(self, |node| node.bind().world.is_some())
    }

    pub fn options(&self) -> Options {
        each!(self, |node| node.bind().options())
    }

    pub fn known_hub(&self) -> Option<Rc<Hub>> {
        each!(self, |node| node.bind().world).and_then(Hub::find)
    }

    pub fn hub(&self) -> Result<Rc<Hub>, String> {
        self.known_hub().map_or_else(|| Hub::serving(&self.to_node(), self.dimension()), Ok)
    }

    /// Runs `use_it`, or reports why it cannot run or did not work.
    pub fn with_hub<R>(&self, use_it: impl FnOnce(&Hub) -> Result<R, String>) -> Option<R> {
        self.hub().and_then(|hub| use_it(&hub)).or_report(self)
    }

    /// Whether `serve` has anything to do.
    pub fn heeds(what: NodeNotification) -> bool {
        use NodeNotification as N;
        matches!(
            what,
            N::INTERNAL_PHYSICS_PROCESS
                | N::INTERNAL_PROCESS
                | N::PAUSED
                | N::PREDELETE
                | N::ENTER_TREE
                | N::EXIT_TREE
        )
    }

    pub fn serve(mut self, what: NodeNotification) {
        match (what, each!(&self, |node| node.bind().is_automatic), self.known_hub()) {
            (NodeNotification::INTERNAL_PHYSICS_PROCESS, true, Some(hub)) if hub.follow_viewport() => {
                hub.counting(|| hub.tick(self.get_physics_process_delta_time() as f32))
            }
            (NodeNotification::INTERNAL_PROCESS, true, Some(hub)) => {
                hub.counting(|| hub.frame(self.get_process_delta_time() as f32))
            }
            (NodeNotification::PAUSED, true, Some(hub)) => hub.schedule_landing(),
            (NodeNotification::EXIT_TREE, true, Some(hub)) => hub.lose_driver(),
            (NodeNotification::PREDELETE, true, Some(hub)) => {
                self.set_world(None);
                hub.lose_driver();
            }
            (NodeNotification::ENTER_TREE, false, _) => _ = self.hub().inspect(|hub| hub.host(&mut self)),
            (NodeNotification::EXIT_TREE, false, Some(hub)) => hub.unhost(&mut self),
            _ => {}
        }
    }

    /// Puts a driver into the tree.
    pub fn join(self, viewport: InstanceId) {
        let (hub, node) = (self.known_hub(), self.to_node());
        match Gd::<Viewport>::try_from_instance_id(viewport).ok().filter(|viewport| viewport.is_inside_tree())
        {
            Some(mut viewport) => {
                // At the front it leaves the tree last, after the bodies.
                viewport.add_child_ex(&node).internal(InternalMode::FRONT).done();
                viewport.get_tree().connect("node_added", &node.callable("_note_node"));
                let bodies =
                    descendants(&viewport, if self.is_flat() { "PhysicsBody2D" } else { "PhysicsBody3D" });
                hub.inspect(|hub| bodies.iter_shared().for_each(|body| hub.note_node(&body)));
            }
            None => _ = hub.inspect(|hub| hub.lose_driver()),
        }
    }
}
