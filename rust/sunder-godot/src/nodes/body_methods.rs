//! What scripts ask of a body and do to it.

use std::rc::Rc;
use std::sync::Arc;

use glam::Affine3;
use godot::classes::{PhysicsBody3D, RigidBody3D};
use godot::prelude::*;
use sunder_core::model::Model;
use sunder_core::scene::{Body, BodyId};
use sunder_core::voxels::{CellBox, Grid, MAX_EXTENT};

use super::{BodyNode, DestructibleVoxel, DestructionResult};
use crate::convert::{OrReport, ToCore, ToEngine, finite, palette_index};
use crate::hub::{self, Hub};
use crate::resources::{DestructibleModel, FragSettings};

fn home(node: &BodyNode) -> Option<(Rc<Hub>, BodyId)> {
    DestructibleVoxel::follow_model(node.clone());
    node.bind().home()
}

pub(super) fn required_home(node: &BodyNode) -> Result<(Rc<Hub>, BodyId), String> {
    home(node).ok_or_else(|| {
        "it is not in a running scene. Add it to the tree first, and call from the main thread".into()
    })
}

/// The body in its world, or as it was when it left one.
pub(super) fn snapshot(node: &BodyNode) -> Option<Arc<Body>> {
    match home(node) {
        Some((hub, id)) => hub.snapshot(id),
        None => node.bind().stash.as_ref().map(|stash| stash.body.clone()),
    }
}

fn with_voxels<R: Default>(node: &BodyNode, read: impl FnOnce(&Grid) -> R) -> R {
    match (snapshot(node), node.bind().model()) {
        (Some(body), _) => read(body.grid()),
        (None, Some(model)) => read(&model.bind().core().grid),
        (None, None) => R::default(),
    }
}

/// From cell space to world space.
fn pose(node: &BodyNode) -> Affine3 {
    if let Some((hub, id)) = home(node) {
        hub.read_pose(id);
    }
    snapshot(node).filter(|_| node.bind().place.is_some()).map(|body| body.pose).unwrap_or_else(|| {
        let pivot = node.bind().model().map(|model| model.bind().core().pivot).unwrap_or_default();
        let transform =
            if node.is_inside_tree() { node.get_global_transform() } else { node.get_transform() };
        transform.core() * node.bind().frame_about(pivot)
    })
}

#[godot_api(secondary)]
impl DestructibleVoxel {
    /// The body behind the collider of a ray or a contact, or `null` if it is not one.
    #[func]
    fn from_collider(object: Variant) -> Option<Gd<DestructibleVoxel>> {
        object.try_to().ok()
    }

    /// One of the `STATE_` constants.
    #[func(gd_self)]
    fn get_state(this: Gd<Self>) -> i32 {
        if let Some((hub, _)) = home(&this) {
            hub.catch_up();
        }
        snapshot(&this).map_or(sunder_core::scene::State::Disconnected, |body| body.state()) as i32
    }

    /// The voxels that it has now.
    #[func(gd_self)]
    fn get_voxel_count(this: Gd<Self>) -> i64 {
        with_voxels(&this, |grid| grid.count() as i64)
    }

    /// The triangles of its mesh as it last landed. Zero while nothing of it is drawn.
    #[func]
    fn get_triangle_count(&self) -> i64 {
        self.figure.try_borrow().map_or(0, |figure| figure.view.triangles() as i64)
    }

    /// The palette index in a cell, or zero. A piece keeps its source's cell coordinates.
    #[func(gd_self)]
    fn get_voxel(this: Gd<Self>, cell: Vector3i) -> i32 {
        with_voxels(&this, |grid| grid.get(cell.core()).into())
    }

    /// Fills a cell of this body alone, or empties it with zero. What has no support then falls.
    #[func(gd_self)]
    fn set_voxel(this: Gd<Self>, cell: Vector3i, index: i64) {
        let edit = || {
            if !CellBox::ALL.contains(cell.core()) {
                return Err(format!(
                    "the cell is {cell}, but must be from 0 to {} on each axis",
                    MAX_EXTENT - 1
                ));
            }
            let (hub, id) = required_home(&this)?;
            hub.ensure_own_say()?;
            hub.set_voxel(id, cell.core(), palette_index(index, 0)?);
            Ok(())
        };
        edit().or_report(&this);
    }

    /// The center of a cell, in world space.
    #[func(gd_self)]
    fn cell_to_world(this: Gd<Self>, cell: Vector3i) -> Vector3 {
        pose(&this).transform_point3(cell.core().as_vec3() + 0.5).engine()
    }

    /// The cell that holds a point in world space.
    #[func(gd_self)]
    fn world_to_cell(this: Gd<Self>, position: Vector3) -> Vector3i {
        let pose = pose(&this);
        (pose.matrix3.inverse() * (position.core() - pose.translation)).floor().as_ivec3().engine()
    }

    /// The first of its voxels between two points in world space, exactly: `position`, `normal`,
    /// `cell`, `index`, `material` and `body`. Empty on a miss.
    #[func(gd_self)]
    fn raycast(this: Gd<Self>, from: Vector3, to: Vector3) -> VarDictionary {
        let cast = || -> Result<_, String> {
            let (hub, id) = required_home(&this)?;
            hub.read_pose(id);
            let (from, to) = (finite("from", from)?, finite("to", to)?);
            Ok(hub.snapshot(id).and_then(|body| body.raycast(from, to)).map(|hit| hub.describe(&hit)))
        };
        cast().or_report(&this).flatten().unwrap_or_default()
    }

    /// A number that no other body of its world has had. Zero before it enters the tree.
    #[func(gd_self)]
    fn get_id(this: Gd<Self>) -> i64 {
        snapshot(&this).map_or(0, |body| body.id.0 as i64)
    }

    /// The id of the body that it came from, shared with all other pieces of that body.
    #[func(gd_self)]
    pub(crate) fn get_lineage_id(this: Gd<Self>) -> i64 {
        snapshot(&this).map_or(0, |body| body.lineage.0 as i64)
    }

    /// The id of the [VoxelGroup] that it is in or came from. Zero if there is none.
    #[func(gd_self)]
    fn get_group_id(this: Gd<Self>) -> i64 {
        snapshot(&this).map_or(0, |body| body.group as i64)
    }

    /// From one, when whole, to zero.
    #[func(gd_self)]
    fn get_health(this: Gd<Self>) -> f32 {
        snapshot(&this).map_or(1.0, |body| body.health())
    }

    /// Whether it has been `destroyed`.
    #[func(gd_self)]
    fn is_destroyed(this: Gd<Self>) -> bool {
        snapshot(&this).is_some_and(|body| body.is_destroyed)
    }

    /// Breaks the whole body into fragments that together have its mass, momentum and spin. This
    /// node is left empty. With `null` for `settings`, its own `frag_settings` apply.
    #[func(gd_self)]
    fn fracture(this: Gd<Self>, settings: Option<Gd<FragSettings>>) -> Gd<DestructionResult> {
        DestructionResult::or_refusal(&this, || {
            let settings = settings.map(|settings| settings.bind().to_core()).transpose()?;
            let (hub, id) = required_home(&this)?;
            hub.fracture(id, settings)
        })
    }

    /// Parts it along a plane in world space, and loses no voxel. Each side stands or falls by its
    /// own support. The result names the bodies on the `positive` and `negative` sides.
    #[func(gd_self)]
    fn slice(this: Gd<Self>, plane: Plane) -> Gd<DestructionResult> {
        DestructionResult::or_refusal(&this, || {
            let (normal, length) = plane.normal.core().normalize_and_length();
            if length == 0.0 || !plane.d.is_finite() {
                return Err("the plane must have a finite distance and a normal".into());
            }
            let (hub, id) = required_home(&this)?;
            hub.slice(id, normal, plane.d / length)
        })
    }

    /// A new model of the voxels that it has now, in the same cells.
    #[func(gd_self)]
    fn to_model(this: Gd<Self>) -> Gd<DestructibleModel> {
        let source = this.bind().model();
        let mut model = source.as_ref().map_or_else(Model::default, |source| source.bind().core().clone());
        if let Some(body) = snapshot(&this) {
            let size = model.size.max(body.grid().bounds().max);
            model = Model {
                size,
                grid: body.grid().clone(),
                palette: *body.traits.palette,
                pivot: body.pivot,
                ..model
            };
        }
        let materials = source.map(|source| source.bind().material_entries().duplicate_shallow());
        let mut model = DestructibleModel::wrap(model);
        model.bind_mut().voxel_size = this.bind().voxel_size;
        DestructibleModel::with_materials(model, materials.unwrap_or_default())
    }

    /// Makes it whole, puts it back where it last stood, and takes back its pieces, with the
    /// followers and joints that went along.
    #[func(gd_self)]
    fn restore(mut this: Gd<Self>) {
        hub::restore(&mut this).or_report(&this);
    }

    /// Finds its anchors and contacts anew, after the static colliders around it have changed.
    #[func(gd_self)]
    fn refresh_support(mut this: Gd<Self>) {
        hub::refresh_support(&mut this);
    }

    /// Retires this piece and offers its node for reuse, with nothing left of its last life.
    #[func(gd_self)]
    fn return_to_pool(this: Gd<Self>) {
        hub::return_to_pool(&this).or_report(&this);
    }

    /// Lets a piece that has frozen as rubble move again. Call it before you push one.
    #[func(gd_self)]
    fn wake(this: Gd<Self>) {
        if let Some((hub, id)) = home(&this) {
            hub.thaw(id);
        }
    }

    /// As in [PhysicsBody3D], and it also reaches the further colliders that a large body has.
    #[func(gd_self)]
    fn add_collision_exception_with(this: Gd<Self>, body: Gd<PhysicsBody3D>) {
        this.clone().upcast::<RigidBody3D>().add_collision_exception_with(&body);
        this.bind().figure.borrow_mut().collider.proxies.set_exception(body.get_rid(), true);
    }

    /// Undoes `add_collision_exception_with()`.
    #[func(gd_self)]
    fn remove_collision_exception_with(this: Gd<Self>, body: Gd<PhysicsBody3D>) {
        this.clone().upcast::<RigidBody3D>().remove_collision_exception_with(&body);
        this.bind().figure.borrow_mut().collider.proxies.set_exception(body.get_rid(), false);
    }
}
