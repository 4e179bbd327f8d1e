//! `show_preview`: draws what the callers' hits would leave, on nodes outside the edited scene.

use glam::{Affine3, Vec3};
use godot::classes::StandardMaterial3D;
use godot::prelude::*;
use sunder_core::Set;
use sunder_core::geometry::Fit;
use sunder_core::scene::{Body, BodyId, Hit, Scene};

use super::draft::Draft;
use crate::figure::{Figure, Look, Tile};
use crate::nodes::{BodyNode, DestructionCaller};

/// Fragments are drawn this much smaller, which opens the cracks between them.
const FRAGMENT_SCALE: f32 = 0.86;
const ISLAND_COLOR: Color = Color::from_rgb(1.0, 0.25, 0.15);

/// A caller's hit, and the authored bodies that it may strike.
#[derive(Debug)]
pub struct Aim {
    hit: Hit,
    allowed: Vec<BodyId>,
}

impl Aim {
    /// `None` for a caller with a wrong setting, which its warning names.
    pub fn of(caller: &Gd<DestructionCaller>, draft: &Draft) -> Option<Self> {
        let id_in = |entry: &Variant| draft.id_of(&entry.try_to().ok()?);
        let request = caller.bind().request(|entry| id_in(entry).map_or(0, |id| id.0 as i64));
        let (request, is_listed) = (request.bind(), request.bind().lists());
        let allows = |(id, node): &(BodyId, BodyNode)| {
            is_listed(*id) && request.reaches_layer(node.get_collision_layer())
        };
        let allowed = draft.nodes().filter(allows).map(|(id, _)| id).collect();
        Some(Self { hit: request.to_core().ok()?, allowed })
    }

    fn targets_in(&self, scene: &Scene) -> Vec<BodyId> {
        let is_target = |body: &Body| body.traits.breakable && self.allowed.contains(&body.lineage);
        let mut targets = scene.bodies_in(&self.hit);
        targets.retain(|&id| scene.body(id).is_some_and(is_target));
        targets
    }
}

/// From green to violet, as red is for islands. The golden ratio keeps neighbors apart.
fn fragment_color(id: BodyId) -> Color {
    Color::from_hsv(0.14 + 0.66 * (id.0 as f64 * 0.618_034).fract(), 0.65, 1.0)
}

fn painted(look: Look, color: Color) -> Look {
    let mut material = StandardMaterial3D::new_gd();
    material.set_albedo(color);
    let material = Some(material.upcast());
    Look { glass_material: material.clone(), material, ..look }
}

fn draw(parent: &mut Gd<Node>, name: &str, body: &Body, frame: Affine3, look: &Look, scene: &Scene) {
    let (job, keys) = (body.tile_job(Fit::None), body.tiling.tiles_of(body.grid()));
    let tiles = keys.iter().zip(scene.workers.map(&keys, 8, |&key| job.build(key)));
    let (mut node, mut figure) = (Node3D::new_alloc().upcast::<Node>(), Figure::default());
    node.set_name(&format!("{name}{}", body.id.0));
    node.set_meta("voxels", &(body.grid().count() as i64).to_variant());
    figure.set_frame(frame);
    figure.set_tiles(&mut node, tiles.map(|(&key, geometry)| Tile::new(key, geometry, None)).collect(), look);
    parent.add_child(&node);
}

/// Replaces the children of `parent` by what the hits change, one after the other. Returns the
/// bodies that they stand in for.
pub fn show(parent: &mut Gd<Node>, draft: &Draft, aims: &[Aim]) -> Set<InstanceId> {
    parent.get_children().iter_shared().for_each(Gd::free);
    let (mut after, mut fragments, mut changed) = (None, Set::default(), Set::default());
    for aim in aims {
        let before = after.as_ref().unwrap_or(&draft.scene);
        let outcome = before.preview(&aim.hit, &aim.targets_in(before));
        fragments.extend(outcome.report.fragments);
        changed.extend(outcome.report.damaged);
        after = Some(outcome.after);
    }
    let Some(after) = after else { return Set::default() };
    let bodies: Vec<_> = after.body_ids().into_iter().filter_map(|id| after.body(id)).collect();
    let falls = |body: &Body| body.is_free && draft.scene.body(body.id).is_none_or(|was| !was.is_free);
    let has_shrunk =
        |body: &Body| draft.scene.body(body.id).is_some_and(|was| was.grid().count() != body.grid().count());
    changed.extend(bodies.iter().filter(|body| falls(body) || has_shrunk(body)).map(|body| body.id));

    for body in bodies.into_iter().filter(|body| changed.contains(&body.id) && !body.grid().is_empty()) {
        let Some(source) = draft.node(body.lineage).filter(|node| node.is_visible_in_tree()) else {
            continue;
        };
        let look = source.bind().look();
        if fragments.contains(&body.id) {
            let (scale, center) = (Vec3::splat(FRAGMENT_SCALE), body.bounds().center());
            let shrink = Affine3::from_translation(center * (1.0 - scale)) * Affine3::from_scale(scale);
            draw(
                parent,
                "Fragment",
                body,
                body.pose * shrink,
                &painted(look, fragment_color(body.id)),
                &after,
            );
        } else if falls(body) {
            draw(parent, "Island", body, body.pose, &painted(look, ISLAND_COLOR), &after);
        } else {
            draw(parent, "Remains", body, body.pose, &look, &after);
        }
    }
    changed.into_iter().filter_map(|id| draft.node(id)).map(|node| node.instance_id()).collect()
}
