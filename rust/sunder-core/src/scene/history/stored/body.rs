//! Bodies as they are stored: each as its difference from its model, with what several share listed once.

use std::sync::Arc;

use glam::{Affine3, Vec3};
use serde::{Deserialize, Serialize};

use super::Models;
use crate::Map;
use crate::bytes::encoded;
use crate::checks::{Checked, ensure};
use crate::geometry::Tiling;
use crate::placement::{Placement, Scale};
use crate::scene::bodies::wear::StoredWear;
use crate::scene::hit::health::Harm;
use crate::scene::support::links::Links;
use crate::scene::{Body, BodyId, BodySpec, Support, Traits};
use crate::space::{Motion, is_usable};
use crate::voxels::{Allowance, CellBox, Grid, PackedGrid};

/// Far more than impacts ever make, and far from overflowing.
const MOST_GENERATIONS: u32 = 1 << 24;

/// What a body shares with its pieces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Kind {
    lineage: BodyId,
    group: u64,
    scale: Scale,
    traits: usize,
    /// The digest of its model.
    model: u64,
    /// Without, its voxels are all listed.
    needs_model: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Place {
    Resting(Placement),
    /// With the velocity of its pivot, and its spin.
    Moving(Placement, Vec3, Vec3),
    /// With the pose at which its contacts were found, if that is another.
    Standing(Affine3, Option<Affine3>),
}

/// What a fresh fragment has none of.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct History {
    support: Support,
    pivot: Vec3,
    tiling: Tiling,
    bounds: CellBox,
    full_count: u64,
    is_destroyed: bool,
    carrier: Option<BodyId>,
    riders: Vec<BodyId>,
    anchor_zone: PackedGrid,
    anchor_layer: Option<CellBox>,
    hanging: PackedGrid,
    links: Links,
    lost_health: f32,
    planned_pieces: Option<Vec<PackedGrid>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct StoredBody {
    id: BodyId,
    kind: usize,
    generation: u32,
    place: Place,
    voxels: PackedGrid,
    wear: Option<Box<StoredWear>>,
    history: Option<Box<History>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StoredBodies {
    traits: Vec<Arc<Traits>>,
    kinds: Vec<Kind>,
    bodies: Vec<StoredBody>,
}

impl History {
    fn of(body: &Body, model: &Grid) -> Option<Box<Self>> {
        let is_fresh = body.is_free
            && body.is_piece()
            && (body.support, body.full_count, body.is_destroyed)
                == (Support::None, body.grid().count(), false)
            && (body.pivot, body.tiling, body.bounds)
                == (body.center(), body.piece_tiling(), body.grid().bounds())
            && body.carrier.is_none()
            && body.riders.is_empty()
            && body.hanging.is_empty()
            && body.links.is_empty();
        let set = |cells| PackedGrid::of_set(cells, model);
        (!is_fresh).then(|| {
            Box::new(Self {
                support: body.support,
                pivot: body.pivot,
                tiling: body.tiling,
                bounds: body.bounds,
                full_count: body.full_count,
                is_destroyed: body.is_destroyed,
                carrier: body.carrier,
                riders: body.riders.clone(),
                anchor_zone: set(body.anchor_zone()),
                anchor_layer: body.anchor_layer,
                hanging: set(&body.hanging),
                links: body.links.clone(),
                lost_health: body.harm.lost,
                planned_pieces: body.harm.plan.as_ref().map(|plan| plan.iter().map(set).collect()),
            })
        })
    }

    fn give_to(&self, body: &mut Body, mut unpacked: impl FnMut(&PackedGrid) -> Checked<Grid>) -> Checked {
        // The layer of an empty body lies just outside the grid.
        let is_in_grid = |cells: CellBox| {
            [cells.min, cells.max].into_iter().all(|corner| CellBox::ALL.grown(2).contains(corner))
        };
        ensure!(self.pivot.is_finite(), "a pivot is not finite");
        ensure!(
            is_in_grid(self.bounds) && self.anchor_layer.is_none_or(is_in_grid),
            "a body's bounds are too wide"
        );
        ensure!(self.full_count >= body.grid().count(), "a body has more voxels than it ever had");
        ensure!(
            (0.0..=1.0).contains(&self.lost_health),
            "a body has lost {} of its health",
            self.lost_health
        );
        (body.support, body.pivot, body.tiling, body.bounds) =
            (self.support, self.pivot, self.tiling, self.bounds);
        (body.full_count, body.is_destroyed) = (self.full_count, self.is_destroyed);
        (body.carrier, body.riders, body.links) = (self.carrier, self.riders.clone(), self.links.clone());
        body.set_anchor_zone(unpacked(&self.anchor_zone)?);
        (body.anchor_layer, body.hanging) = (self.anchor_layer, unpacked(&self.hanging)?);
        let plan = self.planned_pieces.as_ref().map(|plan| plan.iter().map(unpacked).collect::<Checked<_>>());
        body.harm = Harm { lost: self.lost_health, plan: plan.transpose()?.map(Arc::new) };
        Ok(())
    }
}

impl Place {
    fn of(body: &Body) -> Self {
        let Motion { linear, angular, .. } = body.motion;
        if !body.is_free {
            Self::Standing(body.pose, Some(body.linked_pose).filter(|&linked| linked != body.pose))
        } else if linear == Vec3::ZERO && angular == Vec3::ZERO {
            Self::Resting(body.placement())
        } else {
            let placement = body.placement();
            Self::Moving(placement, body.motion.velocity_at(placement.position), angular)
        }
    }

    fn give_to(&self, body: &mut Body) -> Checked {
        (body.pose, body.is_free) = match self {
            Self::Resting(placement) | Self::Moving(placement, ..) => (body.pose_at(placement), true),
            Self::Standing(pose, _) => (*pose, false),
        };
        body.linked_pose = if let Self::Standing(_, Some(linked)) = self { *linked } else { body.pose };
        ensure!(is_usable(&body.pose) && is_usable(&body.linked_pose), "a body has no proper pose");
        // A replica's own script may have scaled it.
        if !body.scale.is_like(&Scale::of(&body.pose)) {
            body.scale = Scale::of(&body.pose);
        }
        if let Self::Moving(placement, linear, angular) = *self {
            ensure!(linear.is_finite() && angular.is_finite(), "a velocity is not finite");
            body.motion = Motion { center: placement.position, linear, angular };
        }
        Ok(())
    }
}

impl StoredBodies {
    /// `has_model` tells whether the reader will have a body's model.
    pub fn of<'a>(bodies: impl IntoIterator<Item = &'a Body>, has_model: impl Fn(&Body) -> bool) -> Self {
        let (mut stored, empty) = (Self::default(), Grid::default());
        let (mut traits_by_address, mut traits_by_bytes) = (Map::default(), Map::default());
        let mut kinds_by_lineage = Map::<BodyId, Vec<usize>>::default();
        for body in bodies {
            let traits = *traits_by_address.entry(Arc::as_ptr(&body.traits)).or_insert_with(|| {
                *traits_by_bytes.entry(encoded(&body.traits)).or_insert_with(|| {
                    stored.traits.push(body.traits.clone());
                    stored.traits.len() - 1
                })
            });
            let (Body { lineage, group, scale, .. }, needs_model) = (body, has_model(body));
            let kind = Kind {
                lineage: *lineage,
                group: *group,
                scale: *scale,
                traits,
                model: body.model.digest(),
                needs_model,
            };
            let known = kinds_by_lineage.entry(*lineage).or_default();
            let kind =
                known.iter().copied().rfind(|&known| stored.kinds[known] == kind).unwrap_or_else(|| {
                    known.push(stored.kinds.len());
                    stored.kinds.push(kind);
                    stored.kinds.len() - 1
                });
            let model = if needs_model { &*body.model } else { &empty };
            stored.bodies.push(StoredBody {
                id: body.id,
                kind,
                generation: body.generation,
                place: Place::of(body),
                voxels: PackedGrid::of(body.grid(), model),
                wear: StoredWear::of(body, model),
                history: History::of(body, model),
            });
        }
        stored
    }

    pub fn ids(&self) -> impl Iterator<Item = BodyId> {
        self.bodies.iter().map(|body| body.id)
    }

    /// Checks each body by itself, but not what it says of others.
    pub fn to_bodies(&self, models: &Models, allowance: &mut Allowance) -> Checked<Vec<Body>> {
        self.traits.iter().try_for_each(|traits| traits.check())?;
        let empty = Arc::new(Grid::default());
        let found_model = |kind: &Kind| {
            ensure!(kind.scale.is_sound(), "a body has no proper scale");
            let found = models(kind.lineage).filter(|model| model.digest() == kind.model);
            ensure!(found.is_some() || !kind.needs_model, "a body's model is missing");
            Ok(found.unwrap_or_else(|| empty.clone()))
        };
        let found_models = self.kinds.iter().map(found_model).collect::<Checked<Vec<_>>>()?;
        let to_body = |stored: &StoredBody| {
            let (kind, model) = self
                .kinds
                .get(stored.kind)
                .zip(found_models.get(stored.kind))
                .ok_or("a body is of no kind")?;
            let traits = self.traits.get(kind.traits).ok_or("a body has no traits")?.clone();
            let base = if kind.needs_model { model } else { &empty };
            let is_proper = |id: BodyId| id.0 > 0 && id.is_shared();
            ensure!(is_proper(stored.id) && is_proper(kind.lineage), "a body has no proper id");
            ensure!(stored.generation <= MOST_GENERATIONS, "a body has broken too often");
            let grid = stored.voxels.to_grid(base, allowance)?;
            let spec =
                BodySpec { grid, traits, group: kind.group, support: Support::None, ..BodySpec::default() };
            let mut body = Body::of_model(stored.id, spec, model.clone());
            (body.lineage, body.scale, body.generation) = (kind.lineage, kind.scale, stored.generation);
            (body.pivot, body.tiling) = (body.center(), body.piece_tiling());
            if let Some(history) = &stored.history {
                history.give_to(&mut body, |cells| cells.to_grid(base, allowance))?;
            }
            stored.place.give_to(&mut body)?;
            stored.wear.iter().try_for_each(|wear| wear.give_to(&mut body, base, allowance))?;
            body.check().map(|()| body)
        };
        self.bodies.iter().map(to_body).collect()
    }
}
