//! Bakes on threads of its own, so that it neither waits behind the stress solver nor holds up a hit.
//! The only engine objects that these threads touch are those that no script has been shown.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::{Affine3, Vec3};
use godot::prelude::*;
use sunder_core::navigation::{Atlas, Polygons, Surface, TileSource, TooManyTiles};
use sunder_core::workers::{Task, TaskFailed, Workers};

use super::scenery::Parsed;
use super::settings::Recipe;
use super::survey::Changes;
use crate::convert::{ToCore, ToEngine};

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub tiles: usize,
    pub polygons: usize,
    pub baked_tiles: usize,
}

/// What the next mesh must show.
#[derive(Default)]
pub struct Order {
    pub scenery: Option<Parsed>,
    pub obstacles: Changes,
    /// A mesh that nobody needs any more. Freeing its polygons takes time too.
    pub spent: Option<Gd<Resource>>,
}

/// Passes to each job, and comes back with its result.
struct Bench {
    recipe: Recipe,
    atlas: Atlas,
    counts: Counts,
}

/// Tells whether the job has filled its mesh.
type Outcome = Result<(Bench, bool), TooManyTiles>;

struct Job {
    task: Task<Outcome>,
    mesh: Gd<Resource>,
    _spent: Option<Gd<Resource>>,
}

pub struct Baker {
    // Dropped first: that waits for the job, which uses its meshes.
    workers: Arc<Workers>,
    is_cancelled: Arc<AtomicBool>,
    bench: Option<Bench>,
    job: Option<Job>,
    pub counts: Counts,
}

impl Drop for Baker {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }
}

fn bake_tile(recipe: &Recipe, TileSource { bounds, geometry }: TileSource) -> Surface {
    let (mut mesh, mut data) = (
        super::instantiate::<Resource>("NavigationMesh"),
        super::instantiate::<Resource>("NavigationMeshSourceGeometryData3D"),
    );
    recipe.properties.iter().for_each(|&(name, value)| mesh.set(name, &value.to_variant()));
    // Far from the origin the baker's own arithmetic would be too coarse.
    let origin = bounds.min;
    mesh.set("filter_baking_aabb", &Aabb::new(Vector3::ZERO, bounds.size().engine()).to_variant());
    let points: Vec<_> = geometry.triangles.as_flattened().iter().map(|point| point - origin).collect();
    let indices: Vec<_> = (0..points.len() as i32).collect();
    data.call("set_vertices", vslice![PackedFloat32Array::from(bytemuck::cast_slice(&points))]);
    data.call("set_indices", vslice![PackedInt32Array::from(indices)]);
    for obstruction in geometry.obstructions {
        let outline: PackedVector3Array =
            obstruction.outline.iter().map(|it| (it - origin).engine()).collect();
        let elevation = outline.get(0).unwrap_or_default().y;
        data.call(
            "add_projected_obstruction",
            vslice![outline, elevation, obstruction.height, obstruction.carves],
        );
    }
    super::server().map(|mut server| server.call("bake_from_source_geometry_data", vslice![mesh, data]));

    let (vertices, polygons): (PackedVector3Array, VarArray) =
        (mesh.get("vertices").to(), mesh.get("polygons").to());
    let fan = |polygon: Variant| {
        let corners = polygon.to::<PackedInt32Array>().to_vec();
        (2..corners.len()).map(move |last| [0, last - 1, last].map(|corner| corners[corner] as u32))
    };
    Surface {
        vertices: vertices.as_slice().iter().map(|vertex| vertex.core() + origin).collect(),
        triangles: polygons.iter_shared().flat_map(fan).collect(),
    }
}

fn fill(mesh: InstanceId, polygons: &Polygons, cell: Vec3) {
    let Ok(mut mesh) = Gd::<Resource>::try_from_instance_id(mesh) else { return };
    let vertices: PackedVector3Array =
        polygons.vertices.iter().map(|vertex| (vertex * cell).engine()).collect();
    let polygon = |corners: &Vec<u32>| PackedInt32Array::from(bytemuck::cast_slice(corners)).to_variant();
    mesh.set("vertices", &vertices.to_variant());
    mesh.set("polygons", &polygons.corners.iter().map(polygon).collect::<VarArray>().to_variant());
}

impl Baker {
    pub fn new(recipe: Recipe, threads: usize) -> Self {
        let bench = Bench { atlas: Atlas::new(recipe.layout), recipe, counts: Counts::default() };
        Self {
            workers: Workers::new(threads),
            is_cancelled: Arc::default(),
            bench: Some(bench),
            job: None,
            counts: Counts::default(),
        }
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// Begins to fill a new mesh, unless the baker is busy.
    pub fn start(&mut self, order: Order, mesh: Gd<Resource>) {
        let Some(mut bench) = self.bench.take() else { return };
        let Order { scenery, obstacles, spent } = order;
        let (mesh_id, spent_id) = (mesh.instance_id(), spent.as_ref().map(Gd::instance_id));
        // Without threads a frame bakes one tile.
        let most = if self.workers.count() == 0 { 1 } else { usize::MAX };
        let is_cancelled = self.is_cancelled.clone();
        let task = self.workers.spawn_urgent(move || {
            let Bench { recipe, atlas, counts } = &mut bench;
            spent_id.inspect(|&spent| fill(spent, &Polygons::default(), recipe.cell));
            if let Some(scenery) = scenery {
                atlas.set_scenery(scenery.in_cells(recipe.cell))?;
            }
            for (id, mut obstacle) in obstacles {
                obstacle
                    .iter_mut()
                    .for_each(|it| it.pose = Affine3::from_scale(recipe.cell.recip()) * it.pose);
                atlas.set_obstacle(id, obstacle)?;
            }
            let is_wanted = || !is_cancelled.load(Ordering::Relaxed);
            counts.baked_tiles += atlas.bake(most, is_wanted, |source| bake_tile(recipe, source));
            let news = atlas.take_news().filter(|_| is_wanted());
            if let Some(polygons) = &news {
                fill(mesh_id, polygons, recipe.cell);
                (counts.tiles, counts.polygons) = (atlas.tile_count(), polygons.corners.len());
            }
            Ok((bench, news.is_some()))
        });
        self.job = Some(Job { task, mesh, _spent: spent });
    }

    /// The mesh, once it is filled. A bake that changes nothing gives none. An error is for good.
    pub fn advance(&mut self) -> Result<Option<Gd<Resource>>, String> {
        let result = self.job.as_ref().and_then(|job| job.task.poll());
        result.map_or(Ok(None), |result| self.conclude(result))
    }

    /// The same, but waits.
    pub fn finish(&mut self) -> Result<Option<Gd<Resource>>, String> {
        let mut mesh = None;
        while let Some(job) = &self.job {
            mesh = self.conclude(job.task.wait())?;
        }
        Ok(mesh)
    }

    fn conclude(&mut self, result: Result<Outcome, TaskFailed>) -> Result<Option<Gd<Resource>>, String> {
        let mesh = self.job.take().map(|job| job.mesh);
        let (bench, is_filled) = result.map_err(|cause| cause.to_string())?.map_err(|cause| {
            format!("{cause}. Set the NavigationMesh's `filter_baking_aabb`, or raise `tile_size`")
        })?;
        let is_unfinished = bench.atlas.stale_count() > 0;
        (self.counts, self.bench) = (bench.counts, Some(bench));
        match mesh {
            Some(mesh) if is_unfinished => self.start(Order::default(), mesh),
            mesh => return Ok(mesh.filter(|_| is_filled)),
        }
        Ok(None)
    }
}
