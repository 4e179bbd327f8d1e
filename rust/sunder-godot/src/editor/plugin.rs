//! Starts the editor's controls, and answers their questions.

use glam::Vec3;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{
    ArrayMesh, EditorInterface, EditorPlugin, GDExtensionManager, GDScript, IEditorPlugin, PhysicsServer3D,
    TriangleMesh,
};
use godot::prelude::*;
use sunder_core::Map;
use sunder_core::material::Material;
use sunder_core::preset::Preset;
use sunder_core::voxels::Grid;

use super::conversion::SunderConversion;
use super::outlines;
use super::survey::Survey;
use super::thumbnail::SunderThumbnailer;
use crate::convert::{ToCore, ToEngine};
use crate::nodes::{BodyNode, DestructionWorld};
use crate::resources::DestructibleModel;

#[derive(GodotClass)]
#[class(base = EditorPlugin, init, tool, internal)]
struct SunderEditorPlugin {
    survey: Survey,
    /// Previews are its children. It is in the edited scene's world, but not in that scene.
    stage: Option<Gd<Node>>,
    thumbnailer: Option<Gd<SunderThumbnailer>>,
    /// By model, revision and voxel size.
    click_meshes: Map<(InstanceId, u64, u32), Option<Gd<TriangleMesh>>>,
    base: Base<EditorPlugin>,
}

fn controls() -> Option<Gd<GDScript>> {
    let extensions = GDExtensionManager::singleton().get_loaded_extensions();
    let manifest = extensions.as_slice().iter().find(|path| path.get_file() == "sunder.gdextension")?;
    Some(load(&manifest.get_base_dir().path_join("editor/controls.gd")))
}

/// From a body's cell space to its own.
fn local(node: &BodyNode, points: Vec<Vec3>) -> PackedVector3Array {
    let frame = node.bind().frame_about(node.bind().pivot());
    points.into_iter().map(|point| frame.transform_point3(point).engine()).collect()
}

fn mesh_of(node: &BodyNode, voxels: &Grid) -> Option<Gd<ArrayMesh>> {
    let corners = Some(local(node, outlines::triangles(voxels))).filter(|corners| !corners.is_empty())?;
    let (mut mesh, mut arrays) = (ArrayMesh::new_gd(), varray![&corners]);
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    Some(mesh)
}

#[godot_api]
impl IEditorPlugin for SunderEditorPlugin {
    fn enter_tree(&mut self) {
        DestructionWorld::declare_defaults();
        let (mut stage, thumbnailer) = (Node::new_alloc(), SunderThumbnailer::new_gd());
        stage.set_name("Preview");
        self.base_mut().add_child(&stage);
        if let Some(mut previewer) = EditorInterface::singleton().get_resource_previewer() {
            previewer.add_preview_generator(&thumbnailer);
        }
        (self.stage, self.thumbnailer) = (Some(stage), Some(thumbnailer));
        if let Some(mut script) = controls() {
            self.base_mut().add_child(&script.instantiate(&[]).to::<Gd<Node>>());
        }
    }

    fn exit_tree(&mut self) {
        let previewer = EditorInterface::singleton().get_resource_previewer();
        if let Some((mut previewer, thumbnailer)) = previewer.zip(self.thumbnailer.take()) {
            previewer.remove_preview_generator(&thumbnailer);
        }
    }

    fn process(&mut self, _: f64) {
        if self.survey.is_due() {
            self.look(false);
        }
    }
}

#[godot_api]
impl SunderEditorPlugin {
    /// Anchors or connections may have changed.
    #[signal]
    fn drafted();

    /// Brings previews, gizmos and warnings up to date. Unless it is urgent, slow work may wait.
    #[func]
    fn look(&mut self, is_urgent: bool) {
        let Some(stage) = &mut self.stage else { return };
        // The stage holds no body, so it serves as an empty scene.
        let root = EditorInterface::singleton().get_edited_scene_root().unwrap_or_else(|| stage.clone());
        if self.survey.look(&root, stage, is_urgent) {
            let entries = self.survey.draft.iter().flat_map(|draft| &draft.reading.entries);
            let models: Vec<_> = entries.filter_map(|entry| entry.model).collect();
            self.click_meshes.retain(|&(model, revision, _), _| models.contains(&(model, revision)));
            self.signals().drafted().emit();
        }
    }

    /// Brings the next look forward.
    #[func]
    fn stir(&mut self) {
        self.survey.is_stirred = true;
    }

    #[func]
    fn get_warnings(&self, node: Gd<Node>) -> PackedStringArray {
        self.survey.warnings_of(node.instance_id())
    }

    /// The triangles by which a body is picked.
    #[func]
    fn get_click_mesh(&mut self, node: BodyNode) -> Option<Gd<TriangleMesh>> {
        let (model, size) = (node.bind().model()?, node.bind().frame_about(Vec3::ZERO).x_axis.x);
        let build = || mesh_of(&node, &model.bind().core().grid)?.generate_triangle_mesh();
        let key = (model.instance_id(), model.bind().revision, size.to_bits());
        self.click_meshes.entry(key).or_insert_with(build).clone()
    }

    /// The pairs of points of a body's "bounds", "grid", "connections" or "colliders".
    #[func]
    fn get_lines(&self, node: BodyNode, part: String) -> PackedVector3Array {
        let lines = self.survey.draft.as_ref().and_then(|draft| {
            let body = draft.body_of(&node).filter(|body| !body.grid().is_empty())?;
            match &*part {
                "bounds" => Some(outlines::bounds(body)),
                "grid" => Some(outlines::grid(body)),
                "connections" => Some(outlines::connections(body, &draft.scene)),
                "colliders" => Some(outlines::colliders(body, node.bind().collider())),
                _ => None,
            }
        });
        local(&node, lines.unwrap_or_default())
    }

    /// The voxels of a body's "anchors" or "connections".
    #[func]
    fn get_voxels(&self, node: BodyNode, part: String) -> Option<Gd<ArrayMesh>> {
        let (body, mut voxels) = (self.survey.draft.as_ref()?.body_of(&node)?, Grid::default());
        match &*part {
            "anchors" => voxels = body.solid().among(body.anchor_zone()),
            "connections" => body.contact_voxels().values().for_each(|contact| voxels.paint_all(contact)),
            _ => {}
        }
        mesh_of(&node, &voxels)
    }

    /// The voxels of a body that have a palette index.
    #[func]
    fn get_voxels_of_index(&self, node: BodyNode, index: u8) -> Option<Gd<ArrayMesh>> {
        let voxels = node.bind().model()?.bind().core().grid.of_index(index);
        mesh_of(&node, &voxels)
    }

    /// How many voxels each palette index has.
    #[func]
    fn count_indices(&self, model: Gd<DestructibleModel>) -> PackedInt64Array {
        model.bind().core().grid.index_counts().iter().map(|&count| count as i64).collect()
    }

    #[func]
    fn get_material_names(&self) -> PackedStringArray {
        Material::PRESETS.iter().map(|(name, _)| GString::from(*name)).collect()
    }

    #[func]
    fn get_preset_names(&self) -> PackedStringArray {
        Preset::ALL.iter().map(|preset| GString::from(preset.name)).collect()
    }

    /// Where a ray first meets a voxel, or else its end.
    #[func]
    fn trace(&self, from: Vector3, to: Vector3) -> Vector3 {
        let hit =
            self.survey.draft.as_ref().and_then(|it| it.scene.raycast(from.core(), to.core(), |_| true));
        hit.map_or(to, |hit| hit.position.engine())
    }

    /// A preset with no such name is guessed for each object.
    #[func]
    fn convert(
        &self,
        root: Gd<Node>,
        nodes: Array<Gd<Node>>,
        preset: String,
        size: f32,
    ) -> Gd<SunderConversion> {
        Gd::from_object(SunderConversion::of(&root, &nodes, Preset::named(&preset).ok(), size))
    }

    /// Lets a world run in `viewport` and hides the scene's bodies, or with null shows them again.
    #[func]
    fn rehearse_in(&mut self, viewport: Option<Gd<Node>>) {
        self.survey.is_rehearsing = viewport.is_some();
        viewport.into_iter().for_each(|mut it| it.set_meta(crate::tree::REHEARSAL, &true.to_variant()));
        self.look(true);
    }

    /// Of all bodies, in world space.
    #[func]
    fn get_bounds(&self) -> Aabb {
        self.survey.draft.as_ref().map(|draft| draft.bounds().engine()).unwrap_or_default()
    }

    /// Copies the static colliders around the bodies into a space. The caller frees the copies.
    #[func]
    fn copy_ground(&self, space: Rid) -> Array<Rid> {
        let ground = self.survey.draft.as_ref().and_then(|draft| Some(draft.ground(&draft.space()?).0));
        let mut server = PhysicsServer3D::singleton();
        let copy = |source: &crate::physics::Foreign| {
            let (copy, shape) = (server.body_create(), server.body_get_shape(source.rid, source.shape));
            let place = server.body_get_shape_transform(source.rid, source.shape);
            let transform = server.body_get_state(source.rid, BodyState::TRANSFORM);
            let layer = server.body_get_collision_layer(source.rid);
            server.body_set_mode(copy, BodyMode::STATIC);
            server.body_add_shape_ex(copy, shape).transform(place).done();
            server.body_set_state(copy, BodyState::TRANSFORM, &transform);
            server.body_set_collision_layer(copy, layer);
            server.body_set_space(copy, space);
            copy
        };
        ground.iter().flatten().map(copy).collect()
    }
}
