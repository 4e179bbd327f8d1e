use std::sync::Arc;

use glam::{Affine3, Vec3};
use godot::prelude::*;
use sunder_core::cut::Shape;
use sunder_core::scene::{BodyId, DamageKind, Hit, MAX_RADIUS};
use sunder_core::space::orientation;

use super::snapshot;
use crate::convert::{List, ToCore, ToEngine, choice, finite, within};
use crate::resources::FragSettings;
use crate::twin::AnyBody;

/// A [DestructionCaller]'s settings at one moment, as plain data that scripts may change.
#[derive(GodotClass, Clone)]
#[class(base = RefCounted, init, tool)]
pub struct DestructionRequest {
    /// Where the shape is. Its scale is ignored.
    #[var]
    #[init(val = Transform3D::IDENTITY)]
    pub transform: Transform3D,
    /// One of [DestructionCaller]'s `SHAPE_` constants.
    #[var]
    pub shape: i32,
    /// Of a sphere or a capsule, in meters.
    #[var]
    #[init(val = 0.5)]
    pub radius: f32,
    /// Of a box, in meters.
    #[var]
    #[init(val = Vector3::ONE)]
    pub size: Vector3,
    /// Of a capsule, from tip to tip along y, in meters.
    #[var]
    #[init(val = 2.0)]
    pub length: f32,
    /// What each voxel in the shape takes. It breaks when that adds up to its material's
    /// toughness. `INF` takes out every breakable voxel.
    #[var]
    #[init(val = f32::INFINITY)]
    pub damage: f32,
    /// The share of damage and impulse that is lost from the center to the edge.
    #[var]
    pub falloff: f32,
    /// Picks the world's multiplier: one of [DestructionCaller]'s `DAMAGE_` constants.
    #[var]
    pub damage_kind: i32,
    /// Whether what lies between the center and a voxel absorbs damage.
    #[var]
    pub shielding: bool,
    /// The push on each piece and rigid body that the hit reaches, in N·s.
    #[var]
    pub impulse: f32,
    /// The way of the push, in world space. Zero is outward.
    #[var]
    pub direction: Vector3,
    /// These win over the targets' own.
    #[var]
    pub frag_settings: Option<Gd<FragSettings>>,
    /// Zero takes the seed of the fragment settings, or else the world's next.
    #[var]
    pub seed: i64,
    /// Only bodies on these layers are hit.
    #[var]
    #[init(val = u32::MAX.into())]
    pub collision_mask: i64,
    /// The lineage ids of the only bodies that are hit. Empty allows all.
    #[var]
    pub whitelist: List,
    /// The lineage ids of bodies that are not hit.
    #[var]
    pub blacklist: List,
    /// Whether ground gets a crater in place of damage, as from [method DestructionWorld.blast].
    #[var]
    pub craters: bool,
    /// Whether it sets fire to what can burn. Fire damage always does.
    #[var]
    pub ignites: bool,
    /// Anything that the game wants its handlers to see.
    #[var]
    pub user_data: Variant,
}

#[godot_api]
impl DestructionRequest {
    /// As in [DestructionCaller].
    #[constant]
    const SHAPE_SPHERE: i32 = 0;
    /// As in [DestructionCaller].
    #[constant]
    const SHAPE_BOX: i32 = 1;
    /// As in [DestructionCaller].
    #[constant]
    const SHAPE_CAPSULE: i32 = 2;

    /// A copy with lists of its own. It shares `frag_settings` and `user_data`.
    #[func(rename = clone)]
    pub fn cloned(&self) -> Gd<Self> {
        let [whitelist, blacklist] =
            [&self.whitelist, &self.blacklist].map(|list| List(list.0.duplicate_shallow()));
        Gd::from_object(Self { whitelist, blacklist, ..self.clone() })
    }
}

/// The lineage that an entry of a list names. A freed node names one that no body has.
pub fn lineage_in(entry: &Variant) -> i64 {
    let of_node = || Some(snapshot(&AnyBody::cast(entry.try_to::<Gd<Object>>().ok()?)?)?.lineage.0 as i64);
    entry.try_to().ok().or_else(of_node).unwrap_or(0)
}

impl DestructionRequest {
    pub fn of_hit(hit: &Hit) -> Gd<Self> {
        let (Shape { half_size, radius }, mut request) = (hit.shape, Self::new_gd());
        let mut fields = request.bind_mut();
        match (half_size == Vec3::ZERO, radius > 0.0) {
            (true, _) => fields.radius = radius,
            (false, false) => (fields.shape, fields.size) = (Self::SHAPE_BOX, (half_size * 2.0).engine()),
            (false, true) => {
                (fields.shape, fields.radius, fields.length) =
                    (Self::SHAPE_CAPSULE, radius, 2.0 * (half_size.y + radius))
            }
        }
        (fields.transform, fields.impulse, fields.direction) =
            (hit.transform.engine(), hit.impulse, hit.direction.engine());
        (fields.damage, fields.falloff, fields.damage_kind) = (hit.damage, hit.falloff, hit.kind as i32);
        (fields.shielding, fields.craters, fields.ignites) = (hit.shielding, hit.craters, hit.ignites);
        (fields.seed, fields.frag_settings) = (hit.seed as i64, hit.frag.as_deref().map(FragSettings::of));
        drop(fields);
        request
    }

    pub fn to_core(&self) -> Result<Hit, String> {
        const SHAPES: [i32; 3] = [
            DestructionRequest::SHAPE_SPHERE,
            DestructionRequest::SHAPE_BOX,
            DestructionRequest::SHAPE_CAPSULE,
        ];
        let shape = match choice(&SHAPES, "shape", self.shape)? {
            Self::SHAPE_SPHERE => Shape::sphere(self.radius),
            Self::SHAPE_BOX => Shape::cuboid(self.size.core()),
            _ => {
                let length = within(0.0..=2.0 * MAX_RADIUS, "length", self.length)?;
                Shape::capsule(self.radius, (length - 2.0 * self.radius).max(0.0))
            }
        };
        let position = finite("position", self.transform.origin)?;
        self.transform.basis.rows.iter().try_for_each(|&row| finite("transform", row).map(drop))?;
        let frag = self.frag_settings.as_ref().map(|settings| settings.bind().to_core()).transpose();
        let hit = Hit {
            shape,
            transform: Affine3::from_mat3_translation(orientation(&self.transform.core()), position),
            impulse: self.impulse,
            direction: finite("direction", self.direction)?.normalize_or_zero(),
            frag: frag.map_err(|cause| format!("in `frag_settings`, {cause}"))?.map(Arc::new),
            seed: self.seed as u64,
            damage: self.damage,
            falloff: self.falloff,
            kind: choice(&DamageKind::ALL, "damage_kind", self.damage_kind)?,
            shielding: self.shielding,
            craters: self.craters,
            ignites: self.ignites,
        };
        hit.check().map(|()| hit)
    }

    /// Of the whitelist, and of the blacklist.
    pub fn listed_lineages(&self) -> [Vec<i64>; 2] {
        [&self.whitelist, &self.blacklist]
            .map(|list| list.0.iter_shared().map(|entry| lineage_in(&entry)).collect())
    }

    /// A body on no layer, such as debris that blocks nothing, is left out by no mask but a narrowed one.
    pub fn reaches_layer(&self, layer: u32) -> bool {
        let mask = self.collision_mask as u32;
        mask == u32::MAX || layer & mask != 0
    }

    /// Whether the lists let a lineage be hit.
    pub fn lists(&self) -> impl Fn(BodyId) -> bool + use<> {
        let [white, black] = self.listed_lineages();
        move |lineage| {
            (white.is_empty() || white.contains(&(lineage.0 as i64))) && !black.contains(&(lineage.0 as i64))
        }
    }
}

super::damage_constants!(DestructionRequest);
