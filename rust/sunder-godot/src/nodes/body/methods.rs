//! What scripts ask of a body and do to it.

use godot::prelude::*;
use sunder_core::model::Model;
use sunder_core::voxels::{CellBox, MAX_EXTENT};

use crate::convert::{OrReport, ToCore, ToEngine, finite, palette_index};
use crate::nodes::{
    DestructibleVoxel, DestructionResult, common_body_methods, physics_methods, pose, required_home,
    snapshot, with_voxels,
};
use crate::resources::DestructibleModel;

common_body_methods!(DestructibleVoxel, DestructionResult);
physics_methods!(DestructibleVoxel, RigidBody3D, Vector3, Vector3, std::convert::identity);

#[godot_api(secondary)]
impl DestructibleVoxel {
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

    /// The id of the [VoxelGroup] that it is in or came from. Zero if there is none.
    #[func(gd_self)]
    fn get_group_id(this: Gd<Self>) -> i64 {
        snapshot(&this).map_or(0, |body| body.group as i64)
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
}
