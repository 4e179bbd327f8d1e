//! A hub's driver lives in one viewport, which may go or show another world while bodies stay.

use godot::prelude::*;

use super::Hub;
use super::bodies::members;
use crate::twin::{AnyBody, AnyWorld};

/// Brings the hosts and bodies that are still in the tree into the world that they are in now.
fn rejoin(nodes: &[InstanceId]) {
    for &id in nodes {
        if let Some(mut body) = AnyBody::with_id(id).filter(|body| body.is_inside_tree()) {
            members::enter(&mut body);
        } else if let Some(mut host) =
            AnyWorld::with_id(id).filter(|it| it.is_inside_tree() && !it.has_world())
        {
            host.hub().iter().for_each(|hub| hub.host(&mut host));
        }
    }
}

impl Hub {
    /// Closes the hub. Returns the nodes that it had, the bodies with their damage.
    fn move_out(&self) -> Vec<InstanceId> {
        let mut hosts = self.hosts.take();
        hosts.iter_mut().for_each(|host| host.set_world(None));
        let mut bodies: Vec<_> = self.all_avatars().iter().filter_map(|it| it.landed_node()).collect();
        bodies.iter_mut().for_each(members::leave);
        self.close();
        hosts.iter().map(AnyWorld::instance_id).chain(bodies.iter().map(AnyBody::instance_id)).collect()
    }

    /// For when the driver goes. What is left may be about to go too, so it waits for the end of the step.
    pub fn lose_driver(&self) {
        let left = self.move_out();
        if !left.is_empty() {
            Callable::from_fn("rejoin", move |_| rejoin(&left)).call_deferred(&[]);
        }
    }

    /// Returns whether the hub goes on.
    pub fn follow_viewport(&self) -> bool {
        let shown = self.driver.get_viewport().and_then(|viewport| self.dimension.world_of(&viewport));
        let is_shown = shown.is_none_or(|(world, _)| world == self.key);
        if !is_shown {
            rejoin(&self.move_out());
        }
        is_shown
    }
}
