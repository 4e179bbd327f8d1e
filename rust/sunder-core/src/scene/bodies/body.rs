//! A body: its voxels, and the sums over them that every cut keeps up to date.

use std::sync::Arc;

use glam::{Affine3, IVec3, Vec3};

use crate::geometry::{Fit, TileJob, Tiling};
use crate::id::BodyId;
use crate::mass::{MassProperties, Moments};
use crate::material::{Behavior, Material};
use crate::placement::{Placement, Scale};
use crate::scene::hit::health::Harm;
use crate::scene::support::links::Links;
use crate::scene::{Support, Traits, Wear};
use crate::space::{Aabb, Motion};
use crate::voxels::{CellBox, Grid};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Anchored,
    Connected,
    Disconnected,
}

#[derive(Clone, Default)]
pub struct BodySpec {
    pub grid: Grid,
    /// The cell coordinates of the body's own origin.
    pub pivot: Vec3,
    /// From cell space to world space.
    pub pose: Affine3,
    pub support: Support,
    /// Zero outside any group.
    pub group: u64,
    pub traits: Arc<Traits>,
}

/// Kept only for bodies that have cables or decor.
#[derive(Clone, Debug)]
struct Layers {
    solid: Grid,
    cables: Grid,
    tangible: Grid,
}

/// What each step of a moving body reads comes first, and so in few lines of the cache.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Body {
    pub id: BodyId,
    /// Moves as a rigid body, alone or in a whole.
    pub is_free: bool,
    pub pose: Affine3,
    pub motion: Motion,
    pub(crate) bounds: CellBox,
    pub scale: Scale,
    pub pivot: Vec3,
    pub group: u64,
    /// The authored body that this one came from.
    pub lineage: BodyId,
    /// The voxels that the authored body entered with.
    pub model: Arc<Grid>,
    pub traits: Arc<Traits>,
    pub support: Support,
    pub tiling: Tiling,
    /// In a whole, the member that moves all the others.
    pub carrier: Option<BodyId>,
    /// The other members of the whole that this body carries.
    pub riders: Vec<BodyId>,
    pub is_destroyed: bool,
    /// How many impacts have broken it, or what it came from.
    pub generation: u32,
    /// The wear of voxels that have been taken out stays here until they become a piece or dust.
    pub(crate) wear: Wear,
    pub(crate) harm: Harm,
    grid: Grid,
    layers: Option<Box<Layers>>,
    moments: Moments,
    pub(crate) full_count: u64,
    /// The cells in which a voxel is an anchor. Cuts leave it alone, so a refilled cell holds again.
    anchor_zone: Grid,
    anchor_count: u64,
    /// Where the lowest layer was, if that is what holds the body. Voxels added there hold it too.
    pub(crate) anchor_layer: Option<CellBox>,
    /// Voxels that were drawn with no face to stand on, and hang on by edges and corners.
    pub(crate) hanging: Grid,
    pub(crate) links: Links,
    /// The pose at which the links were found.
    pub(crate) linked_pose: Affine3,
}

/// Up to this many chunks an authored body is one tile, and up to eight times as many a piece is.
const SINGLE_TILE_CHUNKS: usize = 8;
/// Larger bodies keep their old bounds after a cut, as finding new ones would cost more than the hit.
const TIGHT_BOUNDS_CHUNKS: usize = 64;

impl Body {
    pub(crate) fn new(id: BodyId, spec: BodySpec) -> Self {
        let model = Arc::new(spec.grid.clone());
        Self::of_model(id, spec, model)
    }

    pub(crate) fn of_model(id: BodyId, spec: BodySpec, model: Arc<Grid>) -> Self {
        let mut body = Self {
            id,
            lineage: id,
            model,
            scale: Scale::of(&spec.pose),
            group: spec.group,
            tiling: spec.traits.tiling(spec.grid.chunk_count() <= SINGLE_TILE_CHUNKS),
            traits: spec.traits,
            support: spec.support,
            pivot: spec.pivot,
            pose: spec.pose,
            motion: Motion::default(),
            is_free: spec.support == Support::None,
            carrier: None,
            riders: Vec::new(),
            is_destroyed: false,
            generation: 0,
            wear: Wear::default(),
            harm: Harm::default(),
            layers: None,
            bounds: spec.grid.bounds(),
            moments: Moments::ZERO,
            full_count: spec.grid.count(),
            grid: spec.grid,
            anchor_zone: Grid::default(),
            anchor_count: 0,
            anchor_layer: None,
            hanging: Grid::default(),
            links: Links::default(),
            linked_pose: spec.pose,
        };
        body.apply_materials();
        body
    }

    /// A free piece made of voxels that have left this body. Its origin is its center of mass.
    pub(crate) fn piece(&self, id: BodyId, grid: Grid) -> Self {
        let Self { pivot, pose, group, .. } = *self;
        let spec = BodySpec { grid, pivot, pose, group, support: Support::None, traits: self.traits.clone() };
        let mut piece = Self {
            lineage: self.lineage,
            motion: self.motion,
            generation: self.generation,
            scale: self.scale,
            ..Self::of_model(id, spec, self.model.clone())
        };
        (piece.pivot, piece.tiling) = (piece.center(), piece.piece_tiling());
        piece
    }

    /// Its center of mass, in cell space.
    pub(crate) fn center(&self) -> Vec3 {
        if self.moments.weight() > 0.0 { self.moments.center() } else { self.bounds.center() }
    }

    pub(crate) fn piece_tiling(&self) -> Tiling {
        self.traits.tiling(self.grid.chunk_count() <= 8 * SINGLE_TILE_CHUNKS)
    }

    pub(crate) fn apply_materials(&mut self) {
        let materials = &self.traits.materials;
        self.moments = Moments::of(&self.grid, materials);
        self.wear.look.inside_colors = materials
            .any(|material| material.inside_color.is_some())
            .then(|| Arc::new(std::array::from_fn(|index| materials.of(index as u8).inside_color)));
        self.layers = materials
            .any(|material| matches!(material.behavior, Behavior::Tension | Behavior::Decor))
            .then(|| {
                Box::new(Layers {
                    solid: Grid::default(),
                    cables: Grid::default(),
                    tangible: Grid::default(),
                })
            });
        self.add_to_layers(&self.grid.clone());
    }

    fn add_to_layers(&mut self, voxels: &Grid) {
        let (Some(layers), materials) = (&mut self.layers, &self.traits.materials) else { return };
        let tangible = materials.select(voxels, |material| material.behavior != Behavior::Decor);
        layers
            .solid
            .paint_all(&materials.select(&tangible, |material| material.behavior != Behavior::Tension));
        layers
            .cables
            .paint_all(&materials.select(&tangible, |material| material.behavior == Behavior::Tension));
        layers.tangible.paint_all(&tangible);
    }

    /// Takes out the voxels in `cells`, and returns them. Links are the caller's to mend.
    pub(crate) fn take(&mut self, cells: &Grid) -> Grid {
        self.anchor_count -= self.anchors_among(&self.solid().among(cells));
        if self.wear.look.inside_colors.is_some() {
            self.wear.look.intact.get_or_insert_with(|| Arc::new(self.grid.clone()));
        }
        let taken = self.grid.take_all(cells);
        self.hanging.take_all(cells);
        if let Some(layers) = &mut self.layers {
            for layer in [&mut layers.solid, &mut layers.cables, &mut layers.tangible] {
                layer.take_all(cells);
            }
        }
        let is_weightless = self.tangible().is_empty();
        self.moments = if is_weightless {
            Moments::ZERO
        } else {
            self.moments - Moments::of(&taken, &self.traits.materials)
        };
        if self.grid.chunk_count() <= TIGHT_BOUNDS_CHUNKS {
            self.bounds = self.grid.bounds();
        }
        taken
    }

    /// Adds voxels in cells that are empty.
    pub(crate) fn put(&mut self, voxels: &Grid) {
        self.grid.paint_all(voxels);
        if let Some(intact) = &mut self.wear.look.intact {
            Arc::make_mut(intact).paint_all(voxels);
        }
        self.add_to_layers(voxels);
        self.moments = self.moments + Moments::of(voxels, &self.traits.materials);
        self.bounds = self.bounds.union(voxels.bounds());
        self.full_count = self.full_count.max(self.grid.count());
        self.anchor_count += self.anchors_among(&self.solid().among(voxels));
        if self.grid.chunk_count() > 8 * SINGLE_TILE_CHUNKS {
            self.tiling = self.traits.tiling(false);
        }
    }

    pub(crate) fn anchors_among(&self, cells: &Grid) -> u64 {
        cells
            .chunks()
            .map(|(key, chunk)| u64::from((chunk.mask() & self.anchor_zone.mask(key)).count()))
            .sum()
    }

    pub(crate) fn set_anchor_zone(&mut self, zone: Grid) {
        self.anchor_zone = zone;
        self.anchor_count = self.anchors_among(self.solid());
    }

    /// Makes anchors of cells that have none.
    pub(crate) fn add_anchors(&mut self, cells: &Grid) {
        let solid = self.solid().among(cells);
        self.anchor_count += solid.count() - self.anchors_among(&solid);
        cells.chunks().for_each(|(key, chunk)| self.anchor_zone.mark(key, chunk.mask()));
    }

    pub fn anchor_zone(&self) -> &Grid {
        &self.anchor_zone
    }

    pub(crate) fn anchor_count(&self) -> u64 {
        self.anchor_count
    }

    /// All voxels.
    #[inline]
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The voxels that hold and are held: all but cables and decor.
    #[inline]
    pub fn solid(&self) -> &Grid {
        self.layers.as_ref().map_or(&self.grid, |layers| &layers.solid)
    }

    /// The voxels that collide: all but decor.
    pub fn tangible(&self) -> &Grid {
        self.layers.as_ref().map_or(&self.grid, |layers| &layers.tangible)
    }

    pub(crate) fn cables(&self) -> Option<&Grid> {
        self.layers.as_ref().map(|layers| &layers.cables).filter(|cables| !cables.is_empty())
    }

    pub(crate) fn is_all_solid(&self) -> bool {
        self.solid().count() == self.grid.count()
    }

    /// Holds every voxel, and may hold more.
    pub fn bounds(&self) -> CellBox {
        self.bounds
    }

    pub fn world_bounds(&self) -> Aabb {
        self.bounds_of(self.bounds)
    }

    /// Cells of this body, in world space.
    pub fn bounds_of(&self, cells: CellBox) -> Aabb {
        Aabb::from(cells).transformed(&self.pose)
    }

    pub fn cell_size(&self) -> Vec3 {
        self.scale.cell_size
    }

    pub fn placement(&self) -> Placement {
        Placement::of(&self.pose, self.pivot)
    }

    pub fn pose_at(&self, placement: &Placement) -> Affine3 {
        placement.to_pose(&self.scale, self.pivot)
    }

    /// The longest side of some cells, in meters.
    pub fn length_of(&self, cells: CellBox) -> f32 {
        (cells.size().as_vec3() * self.cell_size()).max_element()
    }

    /// The center of a cell, in world space.
    pub fn center_of(&self, cell: IVec3) -> Vec3 {
        self.pose.transform_point3(cell.as_vec3() + 0.5)
    }

    /// A point in world space, in cell space.
    pub(crate) fn in_cells(&self, point: Vec3) -> Vec3 {
        self.pose.inverse().transform_point3(point)
    }

    pub fn wear(&self) -> &Wear {
        &self.wear
    }

    pub(crate) fn breakable_among(&self, voxels: &Grid) -> Grid {
        self.traits.materials.select(voxels, |material| !material.unbreakable)
    }

    /// The solid voxels whose material makes them anchors.
    pub(crate) fn anchored_by_material(&self) -> Grid {
        self.traits.materials.select(self.solid(), |material| material.behavior == Behavior::Anchored)
    }

    /// Takes out of some voxels those that make no fragments, and returns them.
    pub(crate) fn take_soft(&self, voxels: &mut Grid) -> Grid {
        let is_soft =
            |material: &Material| !matches!(material.behavior, Behavior::Solid | Behavior::Anchored);
        voxels.take_all(&self.traits.materials.select(voxels, is_soft))
    }

    pub fn moments(&self) -> &Moments {
        &self.moments
    }

    pub fn mass_properties(&self) -> MassProperties {
        let mass = (self.moments.weight() * self.scale.volume()) as f32;
        MassProperties { mass, ..self.moments.properties(&self.pose) }
    }

    pub fn is_piece(&self) -> bool {
        self.lineage != self.id
    }

    pub fn state(&self) -> State {
        if self.is_free || self.grid.is_empty() {
            State::Disconnected
        } else if self.anchor_count > 0 {
            State::Anchored
        } else {
            State::Connected
        }
    }

    /// The share of its voxels that the body still has.
    pub fn voxel_share(&self) -> f32 {
        if self.full_count == 0 { 1.0 } else { (self.grid.count() as f64 / self.full_count as f64) as f32 }
    }

    pub fn tile_job(&self, fit: Fit) -> TileJob {
        let palette = self.traits.palette.clone();
        TileJob {
            shown: self.grid.clone(),
            solid: self.tangible().clone(),
            palette,
            finishes: self.traits.finishes.clone(),
            look: self.wear.look.clone(),
            tiling: self.tiling,
            fit,
        }
    }
}
