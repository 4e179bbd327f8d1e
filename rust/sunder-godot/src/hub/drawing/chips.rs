//! Moves and draws a world's chips.

use glam::Vec3;
use godot::classes::geometry_instance_3d::GiMode;
use godot::classes::node::InternalMode;
use godot::classes::{BoxMesh, GeometryInstance3D};
use godot::prelude::*;
use sunder_core::Map;
use sunder_core::chips::Chips;
use sunder_core::scene::BodyId;

use crate::effects::Instances;
use crate::effects::flat_chips::FlatChips;
use crate::figure::Look;
use crate::hub::Hub;
use crate::twin::Twin;

const FLOOR_DEPTH: f32 = 200.0;
/// Bursts that follow each other share a floor within so many meters.
const SAME_FLOOR: f32 = 1.0;

/// The chips of one look, in one draw call.
struct Batch {
    look: Look,
    holder: Gd<Node>,
    instances: Instances,
    /// Only a shader reads a chip's finish from its alpha. Other materials would fade the chip.
    is_shader: bool,
}

#[derive(Default)]
pub struct ChipView {
    batches: Vec<Batch>,
    /// The look of each lineage that has chips, which may outlive its node.
    looks: Map<BodyId, Look>,
    /// What 2D has in place of `batches`.
    squares: Option<FlatChips>,
    /// The latest places that were asked about, each with the ground under it.
    floors: Vec<(Vec3, Option<f32>)>,
}

impl Batch {
    fn new(parent: &mut Gd<Node>, look: Look) -> Self {
        let (mut holder, material) = (Node::new_alloc(), look.opaque_material());
        parent.add_child_ex(&holder).internal(InternalMode::BACK).done();
        let is_shader = material.is_class("ShaderMaterial");
        let instances = Instances::new(&mut holder, BoxMesh::new_gd().upcast(), material, look.cast_shadow);
        for child in holder.get_children_ex().include_internal(true).done().iter_shared() {
            look.replace_settings(&Look::default(), &mut child.cast::<GeometryInstance3D>());
        }
        Self { look, holder, instances, is_shader }
    }
}

impl ChipView {
    fn is_empty(&self) -> bool {
        self.looks.is_empty() && self.squares.as_ref().is_none_or(|squares| squares.shown() == 0)
    }

    fn show(&mut self, chips: &Chips) {
        if let [Batch { instances, is_shader: true, .. }] = &mut self.batches[..] {
            return instances.show(chips.count(), |buffer| chips.write_instances(buffer));
        }
        let mut all = vec![[0.0; 16]; chips.count()];
        let bounds = chips.write_instances(&mut all);
        for batch in &mut self.batches {
            let (mut rest, mut own) = (&all[..], Vec::new());
            for (lineage, count) in chips.swarms() {
                let swarm = rest.split_off(..count).filter(|_| self.looks.get(&lineage) == Some(&batch.look));
                own.extend_from_slice(swarm.unwrap_or_default());
            }
            if !batch.is_shader {
                own.iter_mut().for_each(|[.., alpha]| *alpha = 1.0);
            }
            batch.instances.show(own.len(), |buffer| {
                buffer[..own.len()].copy_from_slice(&own);
                bounds
            });
        }
    }
}

impl Hub {
    pub(in crate::hub) fn find_chip_floors(&self) {
        let places = self.scene.borrow().chips.places_without_floor();
        let mut known = std::mem::take(&mut self.chips.borrow_mut().floors);
        let floor_of = |place: Vec3| {
            let is_near = |(other, floor): &&(Vec3, Option<f32>)| {
                other.distance(place) < SAME_FLOOR && floor.is_none_or(|floor| floor < place.y)
            };
            known.iter().find(is_near).map(|(_, floor)| *floor).unwrap_or_else(|| {
                known.push((place, self.floor_under(place, FLOOR_DEPTH)));
                known[known.len() - 1].1
            })
        };
        let floors: Vec<_> = places.into_iter().map(floor_of).collect();
        known.drain(..known.len().saturating_sub(if floors.is_empty() { 0 } else { 16 }));
        self.chips.borrow_mut().floors = known;
        self.scene.borrow_mut().chips.set_floors(floors);
    }

    /// Leaves out what means nothing for things that are small, scattered and soon gone.
    fn chip_look(&self, lineage: BodyId) -> Look {
        let node = self.avatar(lineage).and_then(|avatar| avatar.voxel_node());
        let Look { material, layers, cast_shadow, .. } =
            node.map(|node| node.bind().look()).unwrap_or_default();
        Look { material, layers, cast_shadow, gi_mode: GiMode::DISABLED, ..Look::default() }
    }

    pub(in crate::hub) fn show_chips(&self, seconds: f32) {
        if self.scene.borrow().chips.count() == 0 && self.chips.borrow().is_empty() {
            return;
        }
        let gravity = self.scene.borrow().stress.settings.gravity;
        self.scene.borrow_mut().step_chips(seconds, gravity);
        if let Twin::Flat(host) = self.node() {
            let mut squares =
                self.chips.take().squares.unwrap_or_else(|| FlatChips::new(&mut self.driver.clone()));
            squares.show(&self.scene.borrow().chips, host.bind().chip_z_index);
            self.chips.borrow_mut().squares = Some(squares);
            return;
        }
        let lineages: Vec<_> = self.scene.borrow().chips.swarms().map(|(lineage, _)| lineage).collect();
        let mut view = self.chips.take();
        view.looks.retain(|known, _| lineages.contains(known));
        for lineage in lineages {
            let look = view.looks.entry(lineage).or_insert_with(|| self.chip_look(lineage));
            if view.batches.iter().all(|batch| batch.look != *look) {
                view.batches.push(Batch::new(&mut self.driver.to_node(), look.clone()));
            }
        }
        // The last batch stays for the next hit.
        while let Some(idle) =
            view.batches.iter().position(|batch| view.looks.values().all(|look| *look != batch.look))
            && view.batches.len() > 1
        {
            Some(view.batches.swap_remove(idle).holder)
                .filter(Gd::is_instance_valid)
                .into_iter()
                .for_each(Gd::free);
        }
        view.show(&self.scene.borrow().chips);
        self.chips.replace(view);
    }
}
