use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use godot::classes::file_access::ModeFlags;
use godot::classes::{FileAccess, Image, ImageTexture, Mesh};
use godot::global::Error;
use godot::prelude::*;
use sunder_core::geometry::Fit;
use sunder_core::material::Material;
use sunder_core::model::{Finishes, MAX_STORED_CHUNKS, Model, Palette};
use sunder_core::vox::{self, VoxError};
use sunder_core::voxels::CellBox;

use super::DestructibleMaterial;
use super::material::MaterialUses;
use crate::convert::{OrReport, ToCore, ToEngine, palette_index, within};
use crate::figure::Tiles;
use crate::meshes::{SHADES, bare_mesh, terrain};
use crate::nodes::BodyNode;

pub const DEFAULT_VOXEL_SIZE: f32 = 0.1;
pub const VOXEL_SIZES: RangeInclusive<f32> = 0.001..=1000.0;

thread_local! {
    static LOAD_ERROR: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Voxels as authored: a grid of palette indices, and the palette. Hits never change it.
///
/// Cells run from zero to `get_size()`. A cell holds 0 (empty) or a palette index, 1 to 255.
/// Importing a `.vox` file gives one.
#[derive(GodotClass)]
#[class(base = Resource, init, tool)]
pub struct DestructibleModel {
    pub(super) model: Model,
    shared_palette: Option<(Arc<Palette>, Arc<Finishes>)>,
    pub(super) palette_texture: Option<Gd<ImageTexture>>,
    material_uses: Option<MaterialUses>,
    /// Counts its changes.
    pub(crate) revision: u64,
    /// The meshes and colliders that intact bodies share.
    shared_tiles: Vec<(Fit, Tiles)>,
    /// The bodies that follow `changed`. A connection for each would take 400 bytes.
    watchers: BTreeSet<InstanceId>,

    /// The voxels and the palette, as they are stored.
    #[var(get = get_data, set = set_data, usage_flags = [STORAGE, INTERNAL])]
    _data: PhantomVar<PackedByteArray>,
    /// Where the node's origin is, in cells. Zero for a created model, the bottom center for a `.vox`.
    #[export]
    #[var(get, set)]
    pivot: PhantomVar<Vector3>,
    /// The side of a voxel in the bodies that show it, unless they have a `voxel_size` of their own.
    #[export(range = (0.001, 2.0, 0.001, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = DEFAULT_VOXEL_SIZE)]
    pub(crate) voxel_size: f32,
    /// The [DestructibleMaterial] of each palette index that has one.
    #[var(get = get_materials, set = set_materials, usage_flags = [STORAGE, INTERNAL])]
    materials: VarDictionary,
    base: Base<Resource>,
}

fn loaded(result: Result<Model, String>) -> Option<Gd<DestructibleModel>> {
    LOAD_ERROR.set(result.as_ref().err().cloned().unwrap_or_default());
    result.ok().map(DestructibleModel::wrap)
}

fn created(result: Result<Model, impl std::fmt::Display>) -> Option<Gd<DestructibleModel>> {
    loaded(
        result
            .map_err(|cause| cause.to_string())
            .inspect_err(|cause| godot_error!("DestructibleModel: {cause}")),
    )
}

/// Parses the bytes of a file. An error names the file.
pub fn read_vox<T>(path: &GString, parse: impl FnOnce(&[u8]) -> Result<T, VoxError>) -> Result<T, String> {
    let Some(mut file) = FileAccess::open(path, ModeFlags::READ) else {
        let cause = godot::global::error_string(FileAccess::get_open_error().ord().into());
        return Err(format!("{path}: cannot open the file ({cause})"));
    };
    let length = file.get_length();
    let parsed = if length > vox::MAX_FILE_BYTES as u64 {
        Err(VoxError::FileTooLarge)
    } else {
        parse(file.get_buffer(length as i64).as_slice())
    };
    parsed.map_err(|cause| format!("{path}: {cause}"))
}

pub fn report_warnings(source: impl std::fmt::Display, warnings: &[String]) {
    warnings.iter().for_each(|warning| godot_warn!("{source}: {warning}"));
}

fn reported(source: impl std::fmt::Display, loaded: vox::Loaded) -> Model {
    report_warnings(source, &loaded.warnings);
    loaded.model
}

#[godot_api]
impl DestructibleModel {
    #[func(gd_self)]
    fn _tell_watchers(this: Gd<Self>) {
        let watchers = this.bind().watchers.clone();
        for mut body in watchers.into_iter().flat_map(BodyNode::try_from_instance_id) {
            body.bind_mut().note_model_change();
        }
    }

    /// Reads a MagicaVoxel file: every visible part of its first frame, placed, merged and cropped.
    /// A bad file gives `null`, and `get_load_error()` says why.
    #[func]
    pub fn load_vox(path: GString) -> Option<Gd<Self>> {
        loaded(read_vox(&path, vox::load).map(|file| reported(&path, file)))
    }

    /// Like `load_vox()`, for a file that is in memory.
    #[func]
    fn from_vox_bytes(bytes: PackedByteArray) -> Option<Gd<Self>> {
        const SOURCE: &str = ".vox data";
        let file = vox::load(bytes.as_slice()).map_err(|cause| format!("{SOURCE}: {cause}"));
        loaded(file.map(|file| reported(SOURCE, file)))
    }

    /// Why this thread's last load gave `null`. Empty after a load that worked.
    #[func]
    pub fn get_load_error() -> GString {
        LOAD_ERROR.with_borrow(|error| error.into())
    }

    /// An empty model with MagicaVoxel's default palette. A side may have up to 16,384 cells.
    #[func]
    fn create(size: Vector3i) -> Option<Gd<Self>> {
        created(Model::new(size.core()))
    }

    /// A model from a palette index for each cell: x fastest, then y, then z.
    #[func]
    fn from_data(size: Vector3i, cells: PackedByteArray) -> Option<Gd<Self>> {
        created(Model::from_cells(size.core(), cells.as_slice()))
    }

    /// The voxels of a mesh, in the colors of its materials, textures and vertices. A closed mesh
    /// gives a solid, an open or thin one a shell. In a body, the voxels lie where the mesh did.
    #[func]
    fn from_mesh(mesh: Option<Gd<Mesh>>, voxel_size: f32) -> Option<Gd<Self>> {
        let mut model = created(
            mesh.ok_or_else(|| "the mesh is null".into())
                .and_then(|mesh| bare_mesh(&mesh)?.voxelize(voxel_size)),
        )?;
        model.bind_mut().voxel_size = voxel_size.clamp(*VOXEL_SIZES.start(), *VOXEL_SIZES.end());
        Some(model)
    }

    /// Terrain of soil for `SUPPORT_DEEP`, with a column for each pixel: from one cell high where
    /// the image's red is zero, to `height` cells where it is one.
    #[func]
    fn from_heightmap(image: Option<Gd<Image>>, height: i32) -> Option<Gd<Self>> {
        let model = created(
            image.ok_or_else(|| "the image is null".into()).and_then(|image| terrain(&image, height)),
        )?;
        let soil = Material { inside_color: Some([104, 78, 54, 255]), ..Material::preset("soil")? };
        let soil = DestructibleMaterial::named("soil", soil).to_variant();
        Some(Self::with_materials(
            model,
            (1..=i64::from(SHADES)).map(|index| (index.to_variant(), soil.clone())).collect(),
        ))
    }

    /// Writes a MagicaVoxel file of its voxels, colors, glass, metal and emission.
    #[func]
    fn save_vox(&self, path: GString) -> Error {
        if vox::check_savable(&self.model).or_report(&self.to_gd()).is_none() {
            return Error::ERR_INVALID_DATA;
        }
        let Some(mut file) = FileAccess::open(&path, ModeFlags::WRITE) else {
            return FileAccess::get_open_error();
        };
        if file.store_buffer(&vox::save(&self.model).into()) { Error::OK } else { Error::ERR_FILE_CANT_WRITE }
    }

    /// The number of cells along each axis.
    #[func]
    fn get_size(&self) -> Vector3i {
        self.model.size.engine()
    }

    /// The number of filled cells.
    #[func]
    fn get_voxel_count(&self) -> i64 {
        self.model.grid.count() as i64
    }

    /// The palette index in a cell. Zero for an empty cell, and outside the model.
    #[func]
    fn get_voxel(&self, cell: Vector3i) -> i32 {
        self.model.grid.get(cell.core()).into()
    }

    /// Fills a cell with a palette index, or empties it with zero. Bodies that show the model and
    /// have not been hit follow.
    #[func]
    fn set_voxel(&mut self, cell: Vector3i, index: i64) {
        let outside = || format!("the cell {cell} is outside its size of {}", self.get_size());
        if self
            .model
            .cell_box()
            .contains(cell.core())
            .then_some(())
            .ok_or_else(outside)
            .or_report(&self.to_gd())
            .is_some()
        {
            self.fill_box(cell, Vector3i::ONE, index);
        }
    }

    /// Fills the part of a box that lies in the model, or empties it with index zero.
    #[func]
    fn fill_box(&mut self, from: Vector3i, size: Vector3i, index: i64) {
        let cells = CellBox::new(from.core(), from.core().saturating_add(size.core()))
            .intersection(self.model.cell_box());
        let checked = palette_index(index, 0).and_then(|index| match index {
            _ if size.core().min_element() < 0 => {
                Err(format!("the size of the box is {size}, but must not be negative"))
            }
            1.. if !self.model.has_room_for(cells) => Err(format!("the box takes it over the limit of {MAX_STORED_CHUNKS} chunks of 16³ cells. Use several models")),
            _ => Ok(index),
        });
        if let Some(index) = checked.or_report(&self.to_gd()) {
            self.model.grid.fill(cells, index);
            self.note_change();
        }
    }

    /// The material of a palette index, or `null` if the body's own applies.
    #[func]
    pub fn get_material(&self, index: i64) -> Option<Gd<DestructibleMaterial>> {
        self.materials.get(index)?.try_to().ok()
    }

    /// Sets the material of a palette index, or clears it with `null`.
    #[func]
    fn set_material(&mut self, index: i64, material: Option<Gd<DestructibleMaterial>>) {
        if palette_index(index, 1).or_report(&self.to_gd()).is_some() {
            // A duplicate of the resource shares the dictionary.
            self.materials = self.materials.duplicate_shallow();
            match material {
                Some(material) => self.materials.set(index, &material),
                None => _ = self.materials.remove(index),
            }
            self.note_change();
        }
    }

    #[func]
    fn get_pivot(&self) -> Vector3 {
        self.model.pivot.engine()
    }

    #[func]
    fn set_pivot(&mut self, pivot: Vector3) {
        if let Some(pivot) = sunder_core::checks::pivot("pivot", pivot.core()).or_report(&self.to_gd()) {
            self.model.pivot = pivot;
            self.note_change();
        }
    }

    #[func]
    fn set_voxel_size(&mut self, size: f32) {
        if let Some(size) = within(VOXEL_SIZES, "voxel_size", size).or_report(&self.to_gd()) {
            self.voxel_size = size;
            self.note_change();
        }
    }

    #[func(rename = _get_materials)]
    fn get_materials(&self) -> VarDictionary {
        self.materials.clone()
    }

    #[func(rename = _set_materials)]
    fn set_materials(&mut self, materials: VarDictionary) {
        self.materials = materials;
        self.note_change();
    }

    #[func(rename = _get_data)]
    fn get_data(&self) -> PackedByteArray {
        // The editor asks this of an instance that nothing refers to, which `to_gd()` would free.
        if self.model.grid.chunk_count() > MAX_STORED_CHUNKS {
            godot_error!(
                "DestructibleModel: it is over the limit of {MAX_STORED_CHUNKS} chunks, and will not load again."
            );
        }
        self.model.to_bytes().into()
    }

    #[func(rename = _set_data)]
    fn set_data(&mut self, data: PackedByteArray) {
        if let Some(model) = Model::from_bytes(data.as_slice()).or_report(&self.to_gd()) {
            self.model = model;
            self.note_change();
        }
    }
}

impl DestructibleModel {
    pub fn wrap(model: Model) -> Gd<Self> {
        let mut resource = Self::new_gd();
        resource.bind_mut().model = model;
        resource
    }

    pub fn core(&self) -> &Model {
        &self.model
    }

    pub fn material_entries(&self) -> &VarDictionary {
        &self.materials
    }

    pub fn material_uses(&mut self) -> Result<MaterialUses, String> {
        let uses =
            self.material_uses.take().map_or_else(|| DestructibleMaterial::uses_in(&self.materials), Ok)?;
        Ok(self.material_uses.insert(uses).clone())
    }

    pub fn with_materials(mut resource: Gd<Self>, materials: VarDictionary) -> Gd<Self> {
        resource.bind_mut().materials = materials;
        resource
    }

    pub fn palette(&mut self) -> (Arc<Palette>, Arc<Finishes>) {
        let Model { palette, finishes, .. } = &self.model;
        self.shared_palette.get_or_insert_with(|| (Arc::new(*palette), Arc::new(finishes.clone()))).clone()
    }

    pub fn shared_tiles(&mut self, fit: Fit, build: impl FnOnce() -> Tiles) -> Tiles {
        if let Some((_, tiles)) = self.shared_tiles.iter().find(|(known, _)| *known == fit) {
            return tiles.clone();
        }
        let tiles = build();
        self.shared_tiles.push((fit, tiles.clone()));
        tiles
    }

    pub(super) fn note_change(&mut self) {
        if let Some(mut texture) = self.palette_texture.clone() {
            texture.update(self.palette_image().as_ref());
        }
        (self.shared_palette, self.material_uses) = (None, None);
        self.shared_tiles.clear();
        self.revision += 1;
        crate::busy::outlast(self.to_gd().upcast(), || self.base_mut().emit_changed());
    }
}

impl DestructibleModel {
    pub(crate) fn set_watcher(mut this: Gd<Self>, body: &BodyNode, is_watching: bool) {
        if !is_watching {
            this.bind_mut().watchers.remove(&body.instance_id());
            return;
        }
        this.bind_mut().watchers.insert(body.instance_id());
        let callable = this.callable("_tell_watchers");
        if !this.is_connected("changed", &callable) {
            this.connect("changed", &callable);
        }
    }
}
