//! In the editor a body is drawn in the place of its `original`, and the two move as one.

use glam::Affine3;
use godot::classes::{GeometryInstance3D, RenderingServer};
use godot::prelude::*;
use sunder_core::Map;

use crate::convert::{ToCore, ToEngine};
use crate::meshes::{Thing, placement_of};
use crate::nodes::BodyNode;

#[derive(Default)]
pub struct Originals {
    /// Where each was last seen.
    placements: Map<InstanceId, Affine3>,
    /// With the render layers that they had. Only the server is told, so that nothing is saved.
    hidden: Map<InstanceId, u32>,
    /// The bodies whose original an earlier body has.
    pub latecomers: Vec<InstanceId>,
}

fn move_to(node: &mut Gd<Node3D>, placement: Affine3) {
    let moved = placement * placement_of(node).inverse() * node.get_global_transform().core();
    node.set_global_transform(moved.engine());
}

fn draw_on(visual: InstanceId, layers: impl FnOnce(u32) -> u32) {
    if let Ok(visual) = Gd::<GeometryInstance3D>::try_from_instance_id(visual) {
        RenderingServer::singleton()
            .instance_set_layer_mask(visual.get_instance(), layers(visual.get_layer_mask()));
    }
}

impl Originals {
    pub fn update(&mut self, bodies: &[BodyNode]) {
        let last = std::mem::take(self);
        for body in bodies {
            let Some(mut original) = body.bind().get_original().filter(|it| it.is_inside_tree()) else {
                continue;
            };
            let id = original.instance_id();
            if self.placements.contains_key(&id) {
                self.latecomers.push(body.instance_id());
                continue;
            }
            let mut body = body.clone().upcast::<Node3D>();
            let (own, others) = (placement_of(&body), placement_of(&original));
            let are_kin = original.is_ancestor_of(&body) || body.is_ancestor_of(&original);
            if !(are_kin || own.abs_diff_eq(others, 1e-3)) {
                match last.placements.get(&id) {
                    Some(was) if *was != others => move_to(&mut body, others),
                    _ => move_to(&mut original, own),
                }
            }
            self.placements.insert(id, placement_of(&original));
            let visuals = Thing::at(&original).into_iter().flat_map(|thing| thing.visuals);
            self.hidden.extend(visuals.map(|visual| (visual.instance_id(), visual.get_layer_mask())));
        }
        // Any call to the server makes the editor draw again.
        if self.hidden != last.hidden {
            last.hidden.keys().for_each(|&visual| draw_on(visual, |own| own));
            self.hidden.keys().for_each(|&visual| draw_on(visual, |_| 0));
        }
    }
}
