//! The bake settings of a `NavigationMesh`.

use glam::Vec3;
use godot::prelude::*;
use sunder_core::navigation::Layout;
use sunder_core::space;

use crate::convert::{ToCore, within};

/// These mean the same at any scale.
const UNSCALED: [&str; 8] = [
    "sample_partition_type",
    "vertices_per_polygon",
    "detail_sample_distance",
    "detail_sample_max_error",
    "edge_max_error",
    "filter_low_hanging_obstacles",
    "filter_ledge_spans",
    "filter_walkable_low_height_spans",
];
const OTHERS: [&str; 16] = [
    "geometry_parsed_geometry_type",
    "geometry_collision_mask",
    "geometry_source_geometry_mode",
    "geometry_source_group_name",
    "cell_size",
    "cell_height",
    "border_size",
    "agent_height",
    "agent_radius",
    "agent_max_climb",
    "agent_max_slope",
    "region_min_size",
    "region_merge_size",
    "edge_max_length",
    "filter_baking_aabb",
    "filter_baking_aabb_offset",
];

/// Recast counts an agent's radius in half cells, in a byte.
const MOST_RADIUS: f32 = 127.0;
/// In cells. A smaller tile is mostly border, and a larger one takes seconds.
const TILE_SIZES: (f32, f32) = (16.0, 1024.0);

fn names() -> impl Iterator<Item = &'static str> {
    UNSCALED.into_iter().chain(OTHERS)
}

/// In an engine array, where a NaN equals itself.
#[derive(Clone, PartialEq)]
pub struct Settings(VarArray);

/// The settings as a worker needs them. Tiles are baked in cells of size one, where nothing rounds.
#[derive(Clone)]
pub struct Recipe {
    /// In meters.
    pub cell: Vec3,
    pub layout: Layout,
    pub properties: Vec<(&'static str, f64)>,
}

impl Settings {
    pub fn of(mesh: &Gd<Resource>) -> Self {
        Self(names().map(|name| mesh.get(name)).collect())
    }

    pub fn new_mesh(&self) -> Gd<Resource> {
        let mut mesh = super::instantiate::<Resource>("NavigationMesh");
        names().zip(self.0.iter_shared()).for_each(|(name, value)| mesh.set(name, &value));
        mesh
    }

    pub fn get<T: FromGodot + Default>(&self, name: &str) -> T {
        let value = names().position(|known| known == name).and_then(|index| self.0.get(index));
        value.and_then(|value| value.try_to_relaxed().ok()).unwrap_or_default()
    }

    /// Rounds as Godot's own bake does.
    pub fn recipe(&self, tile_size: f32) -> Result<Recipe, String> {
        let number = |name| within(0.0..=f32::MAX, name, self.get(name));
        let side = |name| within(0.001..=f32::MAX, name, self.get(name));
        let cell = Vec3::new(side("cell_size")?, side("cell_height")?, side("cell_size")?);
        let radius = within(0.0..=MOST_RADIUS * cell.x, "agent_radius", self.get("agent_radius"))?;
        let agent_radius = (radius / cell.x).ceil();
        let tile_size = within(0.0..=f32::MAX, "tile_size", tile_size)?;
        let margin = Some((number("border_size")? / cell.x).ceil()).filter(|&border| border > 0.0);
        let layout = Layout {
            tile_size: (tile_size / cell.x).round().clamp(TILE_SIZES.0, TILE_SIZES.1),
            agent_radius,
            agent_height: (number("agent_height")? / cell.y).ceil(),
            agent_climb: (number("agent_max_climb")? / cell.y).floor(),
            area: self.area(cell, margin.unwrap_or(agent_radius)),
        };
        let slope = number("agent_max_slope")?.min(89.99).to_radians().tan() * cell.x / cell.y;
        // Godot warns unless the square is a whole number.
        let region_side = |name| number(name).map(|side| ((side * side).floor() * 1.000_002).sqrt());
        let scaled = [
            ("cell_size", 1.0),
            ("cell_height", 1.0),
            ("border_size", layout.border()),
            ("agent_radius", layout.agent_radius),
            ("agent_height", layout.agent_height),
            ("agent_max_climb", layout.agent_climb),
            ("agent_max_slope", slope.atan().to_degrees()),
            ("edge_max_length", (number("edge_max_length")? / cell.x).floor()),
            ("region_min_size", region_side("region_min_size")?),
            ("region_merge_size", region_side("region_merge_size")?),
        ];
        let properties = UNSCALED.map(|name| (name, self.get::<f64>(name)));
        let scaled = scaled.map(|(name, value)| (name, f64::from(value)));
        Ok(Recipe { cell, layout, properties: properties.into_iter().chain(scaled).collect() })
    }

    fn area(&self, cell: Vec3, margin: f32) -> space::Aabb {
        let (bounds, offset): (Aabb, Vector3) =
            (self.get("filter_baking_aabb"), self.get("filter_baking_aabb_offset"));
        if !bounds.has_volume() {
            return Layout::EVERYWHERE;
        }
        let space::Aabb { min, max } = Aabb::new(bounds.position + offset, bounds.size).core();
        let margin = Vec3::new(margin, 0.0, margin);
        space::Aabb {
            min: ((min / cell).round() + margin).max(Layout::EVERYWHERE.min),
            max: ((max / cell).round() - margin).min(Layout::EVERYWHERE.max),
        }
    }
}
