//! The request and the result of a hit in 2D.

use godot::prelude::*;
use sunder_core::scene::{Hit, MAX_RADIUS};

use super::DestructibleSprite;
use crate::convert::{List, within};
use crate::nodes::{DestructionRequest, result_class};
use crate::resources::FragSettings;
use crate::units::{InMeters, InPixels, PIXELS_PER_METER, heading_in_space, heading_on_canvas};

/// In meters. It need only hold the centers of the cells, which lie in the plane.
const BOX_DEPTH: f32 = 0.01;

result_class!(DestructionResult2D, DestructionRequest2D, DestructibleSprite);

/// A [DestructionCaller2D]'s settings at one moment, as plain data that scripts may change.
#[derive(GodotClass)]
#[class(base = RefCounted, init, tool)]
pub struct DestructionRequest2D {
    /// Where the shape is. Its scale and skew are ignored.
    #[var]
    #[init(val = Transform2D::IDENTITY)]
    pub transform: Transform2D,
    /// One of [DestructionCaller2D]'s `SHAPE_` constants.
    #[var]
    pub shape: i32,
    /// Of a circle or a capsule, in pixels.
    #[var]
    #[init(val = 20.0)]
    pub radius: f32,
    /// Of a rectangle, in pixels.
    #[var]
    #[init(val = Vector2::splat(40.0))]
    pub size: Vector2,
    /// Of a capsule, from tip to tip along y, in pixels.
    #[var]
    #[init(val = 80.0)]
    pub length: f32,
    /// As in [member DestructionCaller2D.damage].
    #[var]
    #[init(val = f32::INFINITY)]
    pub damage: f32,
    /// As in [member DestructionCaller2D.falloff].
    #[var]
    pub falloff: f32,
    /// As in [member DestructionCaller2D.damage_kind].
    #[var]
    pub damage_kind: i32,
    /// As in [member DestructionCaller2D.shielding].
    #[var]
    pub shielding: bool,
    /// As in [member DestructionCaller2D.impulse].
    #[var]
    pub impulse: f32,
    /// As in [member DestructionCaller2D.direction].
    #[var]
    pub direction: Vector2,
    /// As in [member DestructionCaller2D.frag_settings].
    #[var]
    pub frag_settings: Option<Gd<FragSettings>>,
    /// As in [member DestructionCaller2D.seed].
    #[var]
    pub seed: i64,
    /// As in [member DestructionCaller2D.collision_mask].
    #[var]
    #[init(val = u32::MAX.into())]
    pub collision_mask: i64,
    /// The lineage ids of the only sprites that are hit. Empty allows all.
    #[var]
    pub whitelist: List,
    /// The lineage ids of sprites that are not hit.
    #[var]
    pub blacklist: List,
    /// Anything that the game wants its handlers to see.
    #[var]
    pub user_data: Variant,
}

#[godot_api]
impl DestructionRequest2D {
    /// As in [DestructionCaller2D].
    #[constant]
    const SHAPE_CIRCLE: i32 = 0;
    /// As in [DestructionCaller2D].
    #[constant]
    const SHAPE_RECTANGLE: i32 = 1;
    /// As in [DestructionCaller2D].
    #[constant]
    const SHAPE_CAPSULE: i32 = 2;

    /// A copy with lists of its own. It shares `frag_settings` and `user_data`.
    #[func(rename = clone)]
    fn cloned(&self) -> Gd<Self> {
        let [whitelist, blacklist] =
            [&self.whitelist, &self.blacklist].map(|list| List(list.0.duplicate_shallow()));
        let (frag_settings, user_data) = (self.frag_settings.clone(), self.user_data.clone());
        Gd::from_object(Self { whitelist, blacklist, frag_settings, user_data, ..*self })
    }
}

pub(super) fn finite(property: &str, point: Vector2) -> Result<Vector2, String> {
    if point.is_finite() { Ok(point) } else { Err(format!("`{property}` is {point}, but must be finite")) }
}

/// A request of the `$class`, with the fields that have no unit taken from `$from`.
macro_rules! request_like {
    ($from:ident, $class:ident { $($own:tt)* }) => {
        $class {
            shape: $from.shape,
            damage: $from.damage,
            falloff: $from.falloff,
            damage_kind: $from.damage_kind,
            shielding: $from.shielding,
            frag_settings: $from.frag_settings.clone(),
            seed: $from.seed,
            collision_mask: $from.collision_mask,
            $($own)*
        }
    };
}
pub(super) use request_like;

impl DestructionRequest2D {
    pub fn of(solid: &DestructionRequest) -> Gd<Self> {
        Gd::from_object(request_like!(
            solid,
            Self {
                transform: solid.transform.in_pixels(),
                radius: solid.radius * PIXELS_PER_METER,
                size: solid.size.in_pixels().abs(),
                length: solid.length * PIXELS_PER_METER,
                impulse: solid.impulse * PIXELS_PER_METER,
                direction: heading_on_canvas(solid.direction),
                whitelist: solid.whitelist.clone(),
                blacklist: solid.blacklist.clone(),
                user_data: solid.user_data.clone(),
            }
        ))
    }

    pub fn in_meters(&self) -> DestructionRequest {
        let size = self.size / PIXELS_PER_METER;
        request_like!(
            self,
            DestructionRequest {
                transform: self.transform.in_meters(),
                radius: self.radius / PIXELS_PER_METER,
                size: Vector3::new(size.x, size.y, BOX_DEPTH),
                length: self.length / PIXELS_PER_METER,
                impulse: self.impulse / PIXELS_PER_METER,
                direction: heading_in_space(self.direction),
                whitelist: self.whitelist.clone(),
                blacklist: self.blacklist.clone(),
                user_data: self.user_data.clone(),
                craters: false,
                ignites: false,
            }
        )
    }

    pub fn to_core(&self) -> Result<Hit, String> {
        self.in_meters().to_core().map_err(|cause| self.fault_in_pixels().err().unwrap_or(cause))
    }

    /// Words an error as the script would.
    fn fault_in_pixels(&self) -> Result<(), String> {
        let farthest = MAX_RADIUS * PIXELS_PER_METER;
        finite("position", self.transform.origin)?;
        finite("direction", self.direction)?;
        within(0.0..=farthest, "radius", self.radius)?;
        let sides = [("size.x", self.size.x), ("size.y", self.size.y), ("length", self.length)];
        sides
            .into_iter()
            .try_for_each(|(property, side)| within(0.0..=2.0 * farthest, property, side).map(drop))
    }
}

crate::nodes::damage_constants!(DestructionRequest2D);
